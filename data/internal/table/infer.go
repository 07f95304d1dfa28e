package table

import (
	"math"
	"slices"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/option"
)

// ErrWhichReturns means that the values are returns, but does not say in which unit.
var ErrWhichReturns = option.Errorf(
	"the values look like returns, which can be of three sorts; give {Kind} returns (0.02 for 2%%), percent (2) or log-returns")

// A profile sums up a stretch of one column, in logarithms of its positive values.
type profile struct {
	values, negative int
	// high counts values over 3, low those under 1/3, and falls those of at most 1.
	positive, high, low, falls int
	// size sums |log value|: the moves, if these are relatives. change sums |log value - log previous|:
	// the moves, if these are prices.
	size, change float64
	// centre is the mean log value, and scatter the mean distance from it.
	centre, scatter float64
	startsAtOne     bool
}

func profileOf(v *Grid, asset int) (p profile) {
	const enough = 300
	previous, levels := 0.0, make([]float64, 0, enough)
	for row, rows := 0, v.Rows(); row < rows && p.values < enough; row++ {
		value := v.At(row, asset)
		if value < 0 {
			p.values++
			p.negative++
		}
		if !(value > 0) || value > math.MaxFloat64 {
			continue
		}
		level := math.Log(value)
		if p.positive > 0 {
			p.change += math.Abs(level - previous)
		} else {
			p.startsAtOne = value == 1
		}
		p.size, previous = p.size+math.Abs(level), level
		levels, p.centre = append(levels, level), p.centre+level
		p.values++
		p.positive++
		if value > 3 {
			p.high++
		} else if value <= 1 {
			p.falls++
		}
		if value < 1.0/3 {
			p.low++
		}
	}
	p.centre /= float64(max(p.positive, 1))
	for _, level := range levels {
		p.scatter += math.Abs(level-p.centre) / float64(p.positive)
	}
	return p
}

// drifts reports values that could be relatives with a steady gain: they scatter about a level a
// little off 1 and do not wander from it.
func (p profile) drifts() bool {
	return p.centre > -0.05 && p.centre < 0.25 && p.meanChange() > p.scatter
}

// jumps reports small values that change as no price does, like returns that happen to be gains.
func (p profile) jumps() bool {
	return 2*p.low > p.positive && p.meanChange() > 0.2 && p.falls == p.positive
}

func (p profile) meanSize() float64   { return p.size / float64(p.positive) }
func (p profile) meanChange() float64 { return p.change / float64(max(p.positive-1, 1)) }

// farFromOne reports a level at which no relative stays.
func (p profile) farFromOne() bool {
	return 4*p.high >= 3*p.positive || p.falls == 0 && p.meanSize() > math.Ln2+1e-9 ||
		4*p.low >= 3*p.positive && p.positive > 1 && p.meanChange() < 0.2
}

// InferKind tells prices from relatives. Relatives scatter about 1, so one differs from the next by
// about √2 times its distance from 1. Prices wander, so they differ from the next by much less.
func InferKind(v Grid) (layout.Kind, error) {
	const sampled = 24
	var columns []profile
	values, negative := 0, 0
	for k := range len(v.Assets) {
		if len(columns) == sampled {
			break
		}
		if p := profileOf(&v, lists.Spread(k, len(v.Assets), sampled)); p.values > 0 {
			values, negative = values+p.values, negative+p.negative
			columns = append(columns, p)
		}
	}
	if values == 0 {
		return layout.Prices, nil // which reports that there are none
	}
	kind := pricesOrRelatives(columns)
	switch {
	case negative > 0 && (kind == layout.Auto || negative > 1 && 5*negative > values): // more than a slip or two
		return layout.Auto, ErrWhichReturns
	case kind == layout.Auto:
		return layout.Auto, option.Errorf("cannot tell prices from price relatives (1.02 for a rise of 2%%) in these values: " +
			"give {Kind} prices, relatives, returns, percent or log-returns")
	}
	return kind, nil
}

// InferKind infers the kind from the values and the headings. Returns that are all gains look like prices, so a
// heading that speaks of returns decides, unless the values are at the level of a total return index.
func (t *Table) InferKind() (layout.Kind, error) {
	kind, err := InferKind(t.Grid)
	if kind == layout.Prices && t.namesReturns && !slices.ContainsFunc(t.Cells, func(v float64) bool { return v >= 100 }) {
		return layout.Auto, option.Errorf("%w, or {Kind} prices", ErrWhichReturns)
	}
	return kind, err
}

func pricesOrRelatives(columns []profile) layout.Kind {
	// wandering and scattered count the columns that are, on their own, surely prices and surely relatives.
	var far, wandering, scattered, voters, rows int
	var evidence float64
	jumping := 0
	// A fixed rate of interest, or a collapse, is no peg.
	mayBePegged := !slices.ContainsFunc(columns, func(p profile) bool { return p.change == 0 && p.centre > 0 || p.low > 0 })
	for _, p := range columns {
		switch {
		case p.positive == 0:
			continue
		case p.jumps():
			jumping++
			continue
		case p.farFromOne():
			far++
			continue
		case p.positive < 5 || p.change == 0:
			continue
		}
		// The ratio is about 1.4 for relatives, and shrinks with the length for prices. The thresholds
		// below come from simulated markets of both kinds.
		score := math.Log(p.meanChange() / p.meanSize() / 0.8)
		if score < 0 && p.meanSize() < 0.005 && p.positive > 20 && p.meanChange() < 0.0005 {
			continue // the relatives of cash, or the price of something pegged
		}
		if score > 0 && p.meanChange() < 0.0025 && mayBePegged {
			continue // too calm for a risky asset, so perhaps a stablecoin's price
		}
		if score < 0 && p.drifts() {
			if p.positive > 20 {
				scattered++
			}
			continue
		}
		if sure := score * math.Sqrt(float64(p.positive)); sure < -8 && p.meanSize() > 0.02 {
			wandering++
		} else if sure > 2 && p.meanSize() > 0.003 {
			scattered++
		}
		evidence += max(score, -2.5)
		voters, rows = voters+1, rows+p.positive
	}
	if 3*jumping >= len(columns) && !slices.ContainsFunc(columns, func(p profile) bool { return p.high > 0 }) {
		return layout.Auto
	}
	if far > 0 {
		if scattered > far+wandering {
			return layout.Auto
		}
		return layout.Prices
	}
	if voters == 0 {
		return layout.Auto
	}
	// Assets are correlated, so each further asset adds little evidence.
	evidence *= math.Sqrt(float64(rows)/float64(voters)*min(math.Sqrt(float64(voters)), 2)) / float64(voters)
	if !slices.ContainsFunc(columns, func(p profile) bool { return !p.startsAtOne }) {
		evidence -= 1.5 // as prices rebased to 1 do, but also relatives whose first row was filled in
	}
	switch {
	case evidence > 2 && wandering == 0 && rows >= 8*voters:
		return layout.Relatives
	case evidence < -3 && 3*scattered <= wandering:
		return layout.Prices
	}
	return layout.Auto
}
