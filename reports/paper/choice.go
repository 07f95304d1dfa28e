package paper

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/backtest/engine"
	"example.com/backtest/reports/chart"
)

// drawn reports which strategies a figure has: those that the user wants, the benchmark, bcrp, and the best of the
// rest until there are five. A noisy figure has two, and no bcrp.
func drawn(all []chart.Strategy, noisy bool) []bool {
	room := 5
	if noisy {
		room = 2
	}
	kept := make([]bool, len(all))
	for i, s := range all {
		switch {
		case s.Priority == chart.Never:
		case s.Benchmark:
			kept[i] = true
		case s.Priority == chart.Always || s.Priority == chart.UnlessNoisy && !noisy:
			kept[i] = true
			room--
		case s.Hindsight:
			kept[i] = !noisy && s.Label == engine.BCRPLabel
		}
	}
	for _, i := range byRank(all) {
		if s := all[i]; !kept[i] && !s.Hindsight && s.Priority != chart.Never && (room > 0 || s.Rank == 0) {
			kept[i] = true
			room--
		}
	}
	return kept
}

func byRank(all []chart.Strategy) (order []int) {
	for i := range all {
		order = append(order, i)
	}
	slices.SortStableFunc(order, func(a, b int) int { return all[a].Rank - all[b].Rank })
	return order
}

// keepDrawn drops the lines of the other strategies, and puts the best first.
func (f *Figure) keepDrawn() {
	all, kept := f.set.Strategies, drawn(f.set.Strategies, f.chart.Noisy)
	lines := slices.DeleteFunc(slices.Clone(f.view.Lines), func(l chart.Line) bool { return l.Guide })
	guides := f.view.Lines[len(lines):] // which come last
	if slices.ContainsFunc(lines, func(l chart.Line) bool { return !kept[l.Strategy] && !all[l.Strategy].Hindsight }) {
		f.note += " Not every strategy of the run is drawn."
	}
	slices.SortFunc(lines, func(a, b chart.Line) int { return all[a.Strategy].Rank - all[b.Strategy].Rank })
	f.view.Lines = append(slices.DeleteFunc(lines, func(l chart.Line) bool { return !kept[l.Strategy] }), guides...)
}

// look returns that of the line at some place in the figure. A strategy has one look in all the figures of a set.
func (f Figure) look(line chart.Line, place int) look {
	if line.Guide {
		return look{draw.LineStyle{Color: color.Gray{0x90}, Width: 0.8, Dashes: nthDashes(place)}, nil}
	}
	if line.Strategy == chart.NoStrategy || !f.view.Switched {
		return nthLook(place)
	}
	all := f.set.Strategies
	own, usual, noisy := all[line.Strategy], drawn(all, false), drawn(all, true)
	place = 0
	for i, s := range all {
		if (usual[i] || noisy[i]) && s.Rank < own.Rank && s.Benchmark == own.Benchmark && s.Hindsight == own.Hindsight {
			place++
		}
	}
	switch {
	case own.Benchmark:
		return look{draw.LineStyle{Color: color.Gray{0x70}, Width: 0.6, Dashes: nthDashes(place)}, draw.RingGlyph{}}
	case own.Hindsight:
		return look{draw.LineStyle{Color: color.Black, Width: 0.6, Dashes: nthDashes(place + 1)}, nil}
	}
	return nthLook(place)
}

// nthLook goes through seven colours and six symbols, so no two of the first 42 looks have both in common.
func nthLook(n int) look {
	colours := []uint32{0x003f73, 0xe69f00, 0x009e73, 0xb23a00, 0x56b4e9, 0xcc79a7, 0x5d3a9b}
	symbols := []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.PlusGlyph{},
	}
	line := draw.LineStyle{Color: rgb(colours[n%len(colours)]), Width: 0.6, Dashes: nthDashes(n / len(symbols))}
	return look{line, symbols[n%len(symbols)]}
}

func nthDashes(n int) []vg.Length {
	dashes := [][]vg.Length{nil, {3, 1.5}, {1.2, 1.2}, {4, 1.2, 1, 1.2}}
	return dashes[n%len(dashes)]
}
