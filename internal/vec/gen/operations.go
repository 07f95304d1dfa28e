package main

import "math"

// An instructionSet is all that differs between processors.
type instructionSet struct {
	name string
	// width is the lanes in a vector, vectors the number of their registers, and integers the names of the others.
	width, vectors int
	integers       string
	leave          string
	encoder
}

// An encoder writes instructions, on the function's current number of lanes.
type encoder interface {
	// compute sets dst = x op y.
	compute(op operation, dst, x, y vector)
	load(dst vector, memory string)
	store(memory string, v vector)
	// broadcast copies a word of memory to every lane, and spread a vector's first lane.
	broadcast(dst vector, memory string)
	spread(dst, v vector)
	// upperHalf moves the upper half of the lanes to the lower.
	upperHalf(dst, v vector)
	prefetch(memory string)
	// memory names the element index + offset of an array. The index may be empty.
	memory(base, index integer, offset int) string

	// update sets dst = dst op x, where x may also be a word of memory.
	update(op integerOperation, dst, x integer)
	// address sets dst to the address of an array's element.
	address(dst, base, index integer)
	jumpIf(x integer, c condition, y integer, label string)
	// jumpUnlessOver compares first lanes.
	jumpUnlessOver(x, y vector, label string)
}

type operation int

const (
	add operation = iota
	sub
	mul
	div
	maximum // a NaN in x gives y, which must not be one
	minimum
	clipBelow // maximum, where y may be NaN and then gives it
	clipAbove
	greater // all bits set where x > y
	greaterOrEqual
	and
	or
	xor
	addInt // the lanes as integers
	subInt
	greaterInt
	addProduct   // dst + x y
	subProduct   // dst - x y
	productMinus // x y - dst
	sqrt         // of x alone
	toExponent   // x << 52
)

// of returns a new vector that holds x op y.
func (op operation) of(x, y vector) vector { return op.into(newVector(), x, y) }

func (op operation) into(dst, x, y vector) vector {
	f.compute(op, dst, x, y)
	return dst
}

// A copy is x | x, which each encoder writes as a move.
func copyTo(dst, v vector)  { or.into(dst, v, v) }
func clone(v vector) vector { return or.of(v, v) }

func zero() vector {
	v := newVector()
	return xor.into(v, v, v)
}

const signBit = 1 << 63

func abs(v vector) vector  { return and.of(v, preload(constant(signBit-1))) }
func sign(v vector) vector { return and.of(v, preload(constant(signBit))) }

// toFloat converts integers under 2^52, by making them the low bits of 2^52.
func toFloat(v vector) vector { return sub.of(or.of(v, number(1<<52)), number(1<<52)) }

func constant(bits uint64) string {
	f.constants[bits] = true
	return symbol(bits)
}

// number and scalar hold a register for as long as they are used. loadNumber loads anew.
func number(value float64) vector     { return preload(constant(math.Float64bits(value))) }
func scalar(name string) vector       { return preload(argument(name)) }
func loadNumber(value float64) vector { return broadcast(constant(math.Float64bits(value))) }

func load(memory string) vector {
	v := newVector()
	f.load(v, memory)
	return v
}

func broadcast(memory string) vector {
	v := newVector()
	f.broadcast(v, memory)
	return v
}

// spread copies a first lane to the full width.
func spread(first vector) vector {
	v := newVector()
	f.lanes = f.width
	f.spread(v, first)
	return v
}

// give returns first lanes as the kernel's results.
func give(results ...vector) {
	f.lanes = 1
	for i, name := range names(f.results) {
		f.store(argument(name), results[i])
	}
}

type integerOperation int

const (
	set integerOperation = iota
	plus
	times
)

// read returns a new register with the value of another, a literal, or a word of memory.
func read[T integer | string](from T) integer {
	r := newInteger()
	f.update(set, r, integer(from))
	return r
}

func offset(x integer, by int) integer {
	r := read(x)
	f.update(plus, r, literal(by))
	return r
}

// A condition on signed integers is named by its suffix in a jump, which both assemblers share.
type condition string

const (
	under   condition = "LT"
	atMost  condition = "LE"
	over    condition = "GT"
	atLeast condition = "GE"
)

var opposite = map[condition]condition{under: atLeast, atMost: over, over: atMost, atLeast: under}

func jump(label string) { emit("JMP %s", label) }

// loop repeats body while at least step elements lie between index and bound, advancing index.
func loop(index, bound integer, step int, body func()) {
	last, top, done := offset(bound, -step), newLabel(), newLabel()
	f.jumpIf(index, over, last, done)
	place(top)
	body()
	f.update(plus, index, literal(step))
	f.jumpIf(index, atMost, last, top)
	place(done)
}
