package main

import "fmt"

// AVX-512 keeps to the registers of AVX2, so that its narrower steps are the same instructions.
var (
	avx2   = instructionSet{"avx2", 4, 16, x86Integers, x86Leave, x86{}}
	avx512 = instructionSet{"avx512", 8, 16, x86Integers, x86Leave, x86{}}
)

const (
	x86Integers = "AX BX CX DX SI DI R8 R9 R10 R11 R12 R13 R14"
	x86Leave    = "VZEROUPPER\n\tRET"
)

type x86 struct{}

var x86Mnemonics = map[operation]string{
	add: "VADDPD", sub: "VSUBPD", mul: "VMULPD", div: "VDIVPD",
	maximum: "VMAXPD", minimum: "VMINPD", clipBelow: "VMAXPD", clipAbove: "VMINPD",
	greater: "VCMPPD $0x1e,", greaterOrEqual: "VCMPPD $0x1d,",
	and: "VANDPD", or: "VORPD", xor: "VXORPD", addInt: "VPADDQ", subInt: "VPSUBQ", greaterInt: "VPCMPGTQ",
	addProduct: "VFMADD231PD", subProduct: "VFNMADD231PD", productMinus: "VFMSUB231PD",
}

// sized names as much of a register as holds the current lanes.
func sized(v vector) string {
	return map[int]string{1: "X", 2: "X", 4: "Y", 8: "Z"}[f.lanes] + string(v)
}

func (x86) compute(op operation, dst, x, y vector) {
	switch {
	case op == or && x == y:
		emit("VMOVAPD %s, %s", sized(x), sized(dst))
	case op == sqrt:
		emit("VSQRTPD %s, %s", sized(x), sized(dst))
	case op == toExponent:
		emit("VPSLLQ $52, %s, %s", sized(x), sized(dst))
	case f.lanes == 8 && (op == greater || op == greaterOrEqual || op == greaterInt):
		emit("%s %s, %s, K1", x86Mnemonics[op], sized(y), sized(x))
		emit("VPMOVM2Q K1, %s", sized(dst))
	default:
		emit("%s %s, %s, %s", x86Mnemonics[op], sized(y), sized(x), sized(dst))
	}
}

func (x86) move() string {
	if f.lanes == 1 {
		return "VMOVSD"
	}
	return "VMOVUPD"
}

func (e x86) load(dst vector, memory string) { emit("%s %s, %s", e.move(), memory, sized(dst)) }
func (e x86) store(memory string, v vector)  { emit("%s %s, %s", e.move(), sized(v), memory) }
func (e x86) spread(dst, v vector)           { e.broadcast(dst, "X"+string(v)) }
func (x86) prefetch(memory string)           { emit("PREFETCHT0 %s", memory) }

func (x86) broadcast(dst vector, memory string) {
	if f.lanes <= 2 {
		emit("VMOVDDUP %s, %s", memory, sized(dst))
		return
	}
	emit("VBROADCASTSD %s, %s", memory, sized(dst))
}

func (x86) upperHalf(dst, v vector) {
	byLanes := map[int]string{8: "VEXTRACTF64X4 $1, Z%s, Y%s", 4: "VEXTRACTF128 $1, Y%s, X%s", 2: "VUNPCKHPD X%[1]s, X%[1]s, X%s"}
	emit(byLanes[f.lanes], v, dst)
}

func (x86) memory(base, index integer, offset int) string {
	if index == "" {
		return fmt.Sprintf("%d(%s)", 8*offset, base)
	}
	return fmt.Sprintf("%d(%s)(%s*8)", 8*offset, base, index)
}

func (x86) update(op integerOperation, dst, x integer) {
	emit("%s %s, %s", [...]string{set: "MOVQ", plus: "ADDQ", times: "IMULQ"}[op], x, dst)
}

func (x86) address(dst, base, index integer) { emit("LEAQ (%s)(%s*8), %s", base, index, dst) }

func (x86) jumpIf(x integer, c condition, y integer, label string) {
	emit("CMPQ %s, %s", x, y)
	emit("J%s %s", c, label)
}

func (x86) jumpUnlessOver(x, y vector, label string) {
	emit("VUCOMISD X%s, X%s", y, x)
	emit("JLS %s", label)
}
