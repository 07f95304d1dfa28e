package table

import (
	"cmp"
	"math"
	"slices"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/internal/sparse"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// A Series holds a number for each row or close of a run of them. NaN is one that is not known.
type Series struct {
	First  int
	Values []float64
}

// At returns the number at a row or close, or NaN outside the run.
func (s Series) At(at int) float64 {
	if at < s.First || at >= s.First+len(s.Values) {
		return math.NaN()
	}
	return s.Values[at-s.First]
}

// Set puts a number at a row or close, and lengthens the run if need be.
func (s *Series) Set(at int, value float64) {
	if s.Values == nil {
		s.First = at
	} else if at < s.First {
		s.First, s.Values = at, append(slices.Repeat([]float64{math.NaN()}, s.First-at), s.Values...)
	}
	for s.First+len(s.Values) <= at {
		s.Values = append(s.Values, math.NaN())
	}
	s.Values[at-s.First] = value
}

// absorb takes over the known numbers of another series, each to the place that to gives for its row, unless that is -1.
// The places keep the order of the rows.
func (s *Series) absorb(other Series, to []int32) {
	first, last := other.First, min(other.First+len(other.Values), len(to))-1
	isLost := func(row int) bool { return to[row] < 0 || math.IsNaN(other.At(row)) }
	for first <= last && isLost(first) {
		first++
	}
	for first <= last && isLost(last) {
		last--
	}
	if s.Values == nil && first <= last && int(to[last]-to[first]) == last-first { // they only shift, and need no copy
		*s = Series{int(to[first]), other.Values[first-other.First : last+1-other.First]}
		return
	}
	for row := first; row <= last; row++ {
		if !isLost(row) {
			s.Set(int(to[row]), other.At(row))
		}
	}
}

// Beside is what a file gives beside an asset's values.
type Beside struct {
	// Quotes are unadjusted prices, and Yields are dividends divided by those prices.
	Quotes, Yields, Traded Series
	Events                 []Event
	// Rescale means that the prices were adjusted here, and so are at no level in particular.
	Rescale bool
	Trading
}

// An Event is a listing or a delisting that a file states, as opposed to one that its gaps suggest.
type Event struct {
	Row   int
	Lists bool
	// Relative is the move at a delisting that the row's own value lacks.
	Relative float64
}

func (b *Beside) absorb(other Beside, to []int32) {
	b.Quotes.absorb(other.Quotes, to)
	b.Yields.absorb(other.Yields, to)
	b.Traded.absorb(other.Traded, to)
	for _, e := range other.Events {
		if e.Row >= 0 && e.Row < len(to) && to[e.Row] >= 0 {
			b.Events = append(b.Events, Event{int(to[e.Row]), e.Lists, e.Relative})
		}
	}
	b.Rescale = b.Rescale || other.Rescale
	if b.Doubt == nil && (other.Rule != "" || other.Doubt != nil) {
		b.Trading = other.Trading
	}
}

// MoveBeside renumbers the rows of what is beside the values. It drops those that go to -1.
func (g *Grid) MoveBeside(to []int32) {
	for asset, old := range g.Beside {
		g.Beside[asset] = Beside{}
		g.Beside[asset].absorb(old, to)
	}
}

// Adjust reinvests the dividends. It then scales each series that dividends or a factor have adjusted, so that its
// last price is the quoted one.
func (g *Grid) Adjust() {
	spans := g.Spans()
	for asset, b := range g.Beside {
		shares, scale := 1.0, 1.0
		for row := spans[asset].First; row < spans[asset].End && b.Rescale; row++ {
			if yield := b.Yields.At(row); yield > 0 {
				shares *= 1 + yield
			}
			price := g.Cell(row, asset)
			*price *= shares
			if quote := b.Quotes.At(row); quote > 0 && *price > 0 {
				scale = quote / *price
			}
		}
		for row := spans[asset].First; row < spans[asset].End && scale != 1; row++ {
			*g.Cell(row, asset) *= scale
		}
	}
}

// collect computes a number from each record of the columns whose series have something to give.
func (f *file) collect(has func(*layout.Series) bool, number func(s *layout.Series, record int) float64) []Series {
	all := make([]Series, len(f.Assets))
	for column := range all {
		if has(f.seriesOf(column)) {
			span := f.spanOf(column)
			all[column] = Series{span.First, slices.Repeat([]float64{math.NaN()}, span.End-span.First)}
		}
	}
	for i := range f.l.Series {
		s := &f.l.Series[i]
		for record := 0; record < f.r.Len() && has(s); record++ {
			column := f.columnAt(s, record)
			if column < 0 {
				continue
			}
			if value := number(s, record); !math.IsNaN(value) {
				all[column].Values[int(f.rows[record])-all[column].First] = value
			}
		}
	}
	return all
}

func (f *file) spanOf(column int) sparse.Span {
	if f.spans == nil {
		return sparse.Span{End: f.rowCount}
	}
	return f.spans[column]
}

// readBeside takes the quotes, dividends and money traded from the records, before the prices in them are adjusted.
func (f *file) readBeside() error {
	adjusts := func(s *layout.Series) bool { return cmp.Or(s.Dividends, s.Splits, s.TotalReturn) != nil }
	hasMore := func(s layout.Series) bool {
		return adjusts(&s) || cmp.Or(s.Quoted, s.Delisting, s.DelistingCode) != nil || s.Traded != nil || s.TradedDoubt != nil
	}
	if !slices.ContainsFunc(f.l.Series, hasMore) && !f.Vendor.HasStatusCodes {
		return nil
	}
	quotes := f.collect(func(s *layout.Series) bool { return s.Quoted != nil }, func(s *layout.Series, record int) float64 {
		quote := math.Abs(*f.r.Cell(record, s.Quoted))
		if s.Unit != nil && *f.r.Cell(record, s.Unit) > 0 {
			quote /= *f.r.Cell(record, s.Unit)
		}
		return quote
	})
	var doubt error
	yields := f.collect(func(s *layout.Series) bool { return s.Dividends != nil }, func(s *layout.Series, record int) float64 {
		dividend, price := *f.r.Cell(record, s.Dividends), math.Abs(*f.r.Cell(record, s.Value))
		switch {
		case !(dividend > 0) || doubt != nil || !f.counts(record):
		case f.l.Options.Dividends == layout.AutoDividends:
			doubt = option.Errorf("%s: %s may not include this dividend; "+
				"give {Dividends} add to reinvest the dividends, or {Dividends} included to take it as it is",
				s.Dividends.Place(f.r.Line(record)), text.Quote(s.Value.Label()))
		case !(price > 0):
			doubt = option.Errorf("%s: the dividend has no price beside it; move it to the row of its ex-date",
				s.Dividends.Place(f.r.Line(record)))
		default:
			return dividend / price
		}
		return math.NaN()
	})
	f.Beside = make([]Beside, len(f.Assets))
	for column := range f.Beside {
		s := f.seriesOf(column)
		f.Beside[column] = Beside{Quotes: quotes[column], Yields: yields[column], Rescale: adjusts(s)}
		if s.TradedDoubt != nil {
			f.Beside[column].Doubt = source.InFile(f.Path, s.TradedDoubt)
		}
		f.HasDividends = f.HasDividends || s.Dividends != nil
	}
	f.readTraded()
	return doubt
}
