package main

const prices = " price of each column over its last price, times a and at most Ceiling. " +
	"The prices are 1 and the running products of the rows, each as long as dst."

var matrix = []kernel{{
	name: "MeanPrice", doc: "sets dst to the summed" + prices,
	slices: "dst, rows", scalars: "a",
	body: func() { priceRatio(add) },
}, {
	name: "PeakPrice", doc: "sets dst to the highest" + prices,
	slices: "dst, rows", scalars: "a",
	body: func() { priceRatio(maximum) },
}, {
	name: "Combine", doc: "adds weights[j] times row j to dst, where rows start stride apart.",
	slices: "dst, weights, rows", ints: "stride",
	body: func() { combine(inTurn) },
}, {
	name: "CombinePicked", doc: "adds weights[j] times row picks[j] to dst, where rows start stride apart.",
	slices: "dst, weights, rows", indices: "picks", ints: "stride",
	body: func() { combine(picked) },
}, {
	name:   "CombineByColumn",
	doc:    "sets dst to the sum of weights[j stride] times row j, for every such weight, where rows start stride apart.",
	slices: "dst, weights, rows", ints: "stride",
	body: func() { combine(byColumn) },
}, {
	name: "Dots", doc: "sets dst[j] to x·row j, where rows start stride apart.",
	slices: "dst, x, rows", ints: "stride",
	body: func() { perRow(fold.takeProduct) },
}, {
	name: "Distances", doc: "sets dst[j] to |x - row j|², where rows start stride apart.",
	slices: "dst, x, rows", ints: "stride",
	body: func() {
		perRow(func(a fold, x, y vector) {
			d := sub.of(y, x)
			a.takeProduct(d, d)
		})
	},
}}

func priceRatio(op operation) {
	l := openSlices("dst")
	rows, size := read(argument("rows_base")), read(argument("rows_len"))
	l.interleavedPass(4, func(parts []lanes) {
		prices, folds := make([]vector, len(parts)), make([]fold, len(parts))
		for i := range parts {
			prices[i], folds[i] = clone(number(1)), fold{op, clone(number(1))}
		}
		row, last, top, test := read(parts[0].index), offset(size, -len(parts)*f.lanes), newLabel(), newLabel()
		jump(test)
		place(top)
		for i, part := range parts {
			folds[i].take(mul.into(prices[i], prices[i], load(f.memory(rows, row, part.offset))))
		}
		f.update(plus, row, l.length)
		place(test)
		f.jumpIf(row, atMost, last, top)
		for i, part := range parts {
			part.store("dst", minimum.of(div.of(mul.of(folds[i].total, scalar("a")), prices[i]), number(1e100)))
		}
	})
}

// openRows loads a matrix of count rows, and checks that it is long enough.
// A count that is strided is one more than where the last row starts.
func openRows(count, width integer, strided bool) (base, stride integer) {
	stride, needed := read(argument("stride")), offset(count, -1)
	require(stride, over, literal(0))
	require(count, over, literal(0))
	if !strided {
		f.update(times, needed, stride)
	}
	f.update(plus, needed, width)
	require(read(argument("rows_len")), atLeast, needed)
	return read(argument("rows_base")), stride
}

// openPicks is openRows for the rows that the first count picks name. It also returns the picks, and the last element at
// which a row may start. The first tile checks every pick against that before anything is stored.
func openPicks(count, width integer) (base, stride, picks, lastStart integer) {
	stride, picks, lastStart = read(argument("stride")), read(argument("picks_base")), read(literal(-1))
	require(count, over, literal(0))
	require(read(argument("picks_len")), atLeast, count)
	require(stride, over, literal(0))
	f.update(times, lastStart, width)
	f.update(plus, lastStart, read(argument("rows_len")))
	return read(argument("rows_base")), stride, picks, lastStart
}

// A pairing is how combine finds each weight and its row.
type pairing int

const (
	inTurn pairing = iota
	byColumn
	picked
)

// combine keeps a tile of dst in registers while it walks down the rows. A tile's last vector is
// pulled back to end with dst, so there is no tail.
func combine(how pairing) {
	const widest, usual = 12, 8 // vectors in a tile
	l := openSlices("dst")
	require(l.length, atLeast, literal(f.width))
	dst, weights, count := l.bases["dst"], read(argument("weights_base")), read(argument("weights_len"))
	var rows, stride, picks, lastStart integer
	if how == picked {
		rows, stride, picks, lastStart = openPicks(count, l.length)
	} else {
		rows, stride = openRows(count, l.length, how == byColumn)
	}
	bound := newInteger()
	f.address(bound, weights, count)

	tile := func(vectors int, final bool) {
		at := func(base integer, v int) string {
			if final && v == vectors-1 {
				return f.memory(base, l.length, -f.width)
			}
			return f.memory(base, "", v*f.width)
		}
		totals := make([]vector, vectors)
		for v := range totals {
			if how == byColumn {
				totals[v] = zero()
			} else {
				totals[v] = load(at(dst, v))
			}
		}
		row, next, top := read(rows), read(weights), newLabel()
		var pick integer
		if how == picked {
			pick = read(picks)
		}
		place(top)
		if how == picked {
			f.update(set, row, integer(f.memory(pick, "", 0)))
			f.update(times, row, stride)
			f.jumpIf(row, under, literal(0), "not_"+f.instructionSet.name)
			f.jumpIf(row, over, lastStart, "not_"+f.instructionSet.name)
			f.address(row, rows, row)
		}
		weight := broadcast(f.memory(next, "", 0))
		for v, total := range totals {
			addProduct.into(total, weight, load(at(row, v)))
		}
		if how == picked {
			f.update(plus, pick, literal(8))
		} else {
			f.address(row, row, stride)
		}
		if how == byColumn {
			f.address(next, next, stride)
		} else {
			f.update(plus, next, literal(8))
		}
		f.jumpIf(next, under, bound, top)
		for v, total := range totals {
			f.store(at(dst, v), total)
		}
	}

	next, final, done := newLabel(), newLabel(), newLabel()
	place(next)
	f.jumpIf(l.length, atMost, literal(widest*f.width), final)
	tile(usual, false)
	f.update(plus, dst, literal(8*usual*f.width))
	f.update(plus, rows, literal(8*usual*f.width))
	f.update(plus, l.length, literal(-usual*f.width))
	jump(next)
	place(final)
	for vectors := widest; vectors > 0; vectors-- {
		narrower := newLabel()
		f.jumpIf(l.length, atMost, literal((vectors-1)*f.width), narrower)
		tile(vectors, true)
		jump(done)
		place(narrower)
	}
	place(done)
}

// perRow sums a term over x and each row, four rows at a time. Every row's terms are added in the
// same order wherever it stands, so equal rows give equal results.
func perRow(term func(a fold, x, y vector)) {
	l := openSlices("x")
	dst, count := read(argument("dst_base")), read(argument("dst_len"))
	next, stride := openRows(count, l.length, false)
	j := read(literal(0))
	for _, sums := range [][]operation{{add, add, add, add}, {add}} {
		loop(j, count, len(sums), func() {
			starts := []integer{next}
			for r := range len(sums) - 1 {
				starts = append(starts, newInteger())
				f.address(starts[r+1], starts[r], stride)
			}
			for r, total := range l.pass(1, func(l lanes) {
				x := l.load("x")
				for r, start := range starts {
					term(l.folds[r], x, load(l.at(start)))
				}
			}, sums...) {
				f.store(f.memory(dst, j, r), total)
			}
			f.address(next, starts[len(starts)-1], stride)
		})
	}
}
