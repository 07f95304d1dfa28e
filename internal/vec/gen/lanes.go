package main

import "math"

// A fold reduces the elements to one number, by add, addInt, minimum or maximum.
type fold struct {
	op    operation
	total vector
}

func newFold(op operation) fold {
	switch op {
	case minimum:
		return fold{op, loadNumber(math.Inf(1))}
	case maximum:
		return fold{op, loadNumber(math.Inf(-1))}
	}
	return fold{op, zero()}
}

func (a fold) take(v vector)           { a.op.into(a.total, v, a.total) }
func (a fold) takeProduct(x, y vector) { addProduct.into(a.total, x, y) }

// lanes is what a kernel's body works on: one vector's worth of slices of one length.
type lanes struct {
	bases         map[string]integer
	length, index integer
	offset        int
	folds         []fold
}

// openSlices loads the named slices, and checks that none is shorter than the first.
func openSlices(list string) lanes {
	all := names(list)
	l := lanes{bases: map[string]integer{}, length: read(argument(all[0] + "_len"))}
	for _, name := range all[1:] {
		require(read(argument(name+"_len")), atLeast, l.length)
	}
	for _, name := range all {
		l.bases[name] = read(argument(name + "_base"))
	}
	return l
}

func (l lanes) at(base integer) string      { return f.memory(base, l.index, l.offset) }
func (l lanes) load(name string) vector     { return load(l.at(l.bases[name])) }
func (l lanes) store(name string, v vector) { f.store(l.at(l.bases[name]), v) }

// centered returns a slice less the scalar origin.
func (l lanes) centered(name string) vector { return sub.of(l.load(name), scalar("origin")) }

// prefetchNextRow asks for the memory a slice's length further on, so that it arrives while a strategy
// thinks. A prefetch cannot fault.
func (l lanes) prefetchNextRow(name string) {
	const cacheLine = 8
	if l.offset%cacheLine == 0 && f.lanes == f.width {
		next := newInteger()
		f.address(next, l.bases[name], l.length)
		f.prefetch(l.at(next))
	}
}

// elementwise returns the body of a kernel that is one pass, whose folds are its results.
func elementwise(unroll int, body func(lanes), folds ...operation) func() {
	return func() { give(openSlices(f.slices).pass(unroll, body, folds...)...) }
}

// pass runs body over every element, and returns vectors with the folds in their first lanes.
func (l lanes) pass(unroll int, body func(lanes), folds ...operation) []vector {
	return l.interleavedPass(unroll, func(parts []lanes) {
		for _, part := range parts {
			body(part)
		}
	}, folds...)
}

// interleavedPass gives body unroll vectors at once, then one, and for the tail half of one, and so on down to a
// single lane. The folds are halved in step.
func (l lanes) interleavedPass(unroll int, body func([]lanes), folds ...operation) (totals []vector) {
	f.lanes = f.width
	l.index = read(literal(0))
	parts := make([]lanes, unroll)
	for u := range parts {
		parts[u] = l
		parts[u].offset = u * f.width
		for _, op := range folds {
			parts[u].folds = append(parts[u].folds, newFold(op))
		}
	}
	if unroll > 1 {
		loop(l.index, l.length, unroll*f.width, func() { body(parts) })
	}
	step := func() { loop(l.index, l.length, f.lanes, func() { body(parts[:1]) }) }
	step()
	for i, a := range parts[0].folds {
		for u := unroll - 1; u > 0; u-- {
			parts[u/2].folds[i].take(parts[u].folds[i].total)
		}
		totals = append(totals, a.total)
	}
	for f.lanes > 1 {
		halve(parts[0].folds)
		step()
	}
	return totals
}

func halve(folds []fold) {
	uppers := make([]vector, len(folds))
	for i, a := range folds {
		uppers[i] = newVector()
		f.upperHalf(uppers[i], a.total)
	}
	f.lanes /= 2
	for i, a := range folds {
		a.take(uppers[i])
	}
}

// divide divides a slice by a vector's first lane.
func (l lanes) divide(name string, by vector) {
	factor := spread(div.of(loadNumber(1), by))
	l.pass(2, func(l lanes) { l.store(name, mul.of(l.load(name), factor)) })
}
