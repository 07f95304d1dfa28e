package main

import "fmt"

var neon = instructionSet{"neon", 2, 32, "R0 R1 R2 R3 R4 R5 R6 R7 R8 R9 R10 R11 R12 R13 R14 R15", "RET", arm{}}

type arm struct{}

// Go's assembler lacks most of NEON's floating point, so arithmetic is written as words. These are the
// encodings for two lanes of 64 bits, less the registers.
var (
	armMnemonics = map[operation]string{
		add: "FADD", sub: "FSUB", mul: "FMUL", div: "FDIV", maximum: "FMAXNM", minimum: "FMINNM",
		greater: "FCMGT", greaterOrEqual: "FCMGE", and: "AND", or: "ORR", xor: "EOR",
		addInt: "ADD", subInt: "SUB", greaterInt: "CMGT", addProduct: "FMLA", subProduct: "FMLS",
	}
	armWords = map[string]uint32{
		"FADD": 0x4e60d400, "FSUB": 0x4ee0d400, "FMUL": 0x6e60dc00, "FDIV": 0x6e60fc00,
		"FMAXNM": 0x4e60c400, "FMINNM": 0x4ee0c400, "FMAX": 0x4e60f400, "FMIN": 0x4ee0f400,
		"FCMGT": 0x6ee0e400, "FCMGE": 0x6e60e400, "AND": 0x4e201c00, "ORR": 0x4ea01c00, "EOR": 0x6e201c00,
		"ADD": 0x4ee08400, "SUB": 0x6ee08400, "CMGT": 0x4ee03400, "FMLA": 0x4e60cc00, "FMLS": 0x4ee0cc00,
		"FSQRT": 0x6ee1f800, "FNEG": 0x6ee0f800,
	}
)

// word writes an instruction. With one source, y is register 0.
func word(mnemonic string, dst, x, y vector) {
	emit("WORD $(%#x | %s<<16 | %s<<5 | %s) // %s", armWords[mnemonic], y, x, dst, mnemonic)
}

func (arm) compute(op operation, dst, x, y vector) {
	switch op {
	case clipBelow:
		word("FMAX", dst, maximum.of(x, y), y)
	case clipAbove:
		word("FMIN", dst, minimum.of(x, y), y)
	case productMinus:
		word("FNEG", dst, dst, "0")
		word("FMLA", dst, x, y)
	case sqrt:
		word("FSQRT", dst, x, "0")
	case toExponent:
		emit("VSHL $52, V%s.D2, V%s.D2", x, dst)
	default:
		word(armMnemonics[op], dst, x, y)
	}
}

func (arm) move() string { return map[int]string{1: "FMOVD", 2: "FMOVQ"}[f.lanes] }

func (e arm) load(dst vector, memory string) { emit("%s %s, F%s", e.move(), memory, dst) }
func (e arm) store(memory string, v vector)  { emit("%s F%s, %s", e.move(), v, memory) }
func (arm) spread(dst, v vector)             { emit("VDUP V%s.D[0], V%s.D2", v, dst) }
func (arm) upperHalf(dst, v vector)          { emit("VDUP V%s.D[1], V%s.D2", v, dst) }
func (arm) prefetch(memory string)           { emit("PRFM %s, PLDL1KEEP", memory) }

func (e arm) broadcast(dst vector, memory string) {
	emit("FMOVD %s, F%s", memory, dst)
	e.spread(dst, dst)
}

func (e arm) memory(base, index integer, offset int) string {
	start := base
	if index != "" {
		start = newInteger()
		e.address(start, base, index)
	}
	return fmt.Sprintf("%d(%s)", 8*offset, start)
}

func (arm) update(op integerOperation, dst, x integer) {
	emit("%s %s, %s", [...]string{set: "MOVD", plus: "ADD", times: "MUL"}[op], x, dst)
}

func (arm) address(dst, base, index integer) { emit("ADD %s<<3, %s, %s", index, base, dst) }

func (arm) jumpIf(x integer, c condition, y integer, label string) {
	emit("CMP %s, %s", y, x)
	emit("B%s %s", c, label)
}

func (arm) jumpUnlessOver(x, y vector, label string) {
	emit("FCMPD F%s, F%s", y, x)
	emit("BLE %s", label)
}
