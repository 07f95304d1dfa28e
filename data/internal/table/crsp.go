package table

import (
	"cmp"
	"math"
	"slices"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/sparse"
	"example.com/backtest/option"
)

// readEvents reads the vendor's codes, and notes the listings and delistings that the records show. A delisting
// return is folded into a return, but not into a price.
func (f *file) readEvents(s *layout.Series) error {
	var blanks []int
	if f.l.Vendor.HasStatusCodes {
		blanks = f.readStatusCodes(s)
	}
	if len(blanks) == 0 && cmp.Or(s.Delisting, s.DelistingCode) == nil {
		return nil
	}
	lives := spansOf(f.r, f.rows, s.Value)
	// An asset's first price is in the row before its first return, in the CIZ format and in files that have lost the code C.
	before := slices.Repeat([]int{-1}, len(lives))
	for _, i := range blanks {
		asset := f.r.AssetOf(i)
		if int(f.rows[i]) < lives[asset].First && (before[asset] < 0 || f.rows[i] > f.rows[before[asset]]) {
			before[asset] = i
		}
	}
	for _, record := range before {
		if record >= 0 {
			f.addEvent(s, record, Event{Lists: true})
		}
	}
	if cmp.Or(s.Delisting, s.DelistingCode) == nil {
		return nil
	}
	return f.readDelistings(s, lives)
}

func (f *file) addEvent(s *layout.Series, record int, e Event) {
	if column := f.columnAt(s, record); column >= 0 {
		e.Row = int(f.rows[record])
		f.Beside[column].Events = append(f.Beside[column].Events, e)
	}
}

// readStatusCodes reads a price of 0 as none and a negative one as lying between bid and ask. Among returns, it
// empties the codes for none, and returns the records that are left without one.
func (f *file) readStatusCodes(s *layout.Series) []int {
	isPrice, r := s.Value.Field.IsPrice(), f.r
	firstPrices, blanks := make([][]int, parallel.Workers()), make([][]int, parallel.Workers())
	parallel.Parts(r.Len(), func(part, from, to int) {
		values, width := r.Cells[s.Value.Slot:], len(r.Values)
		for i := from; i < to; i++ {
			switch v := &values[i*width]; {
			case isPrice && *v == 0:
				*v = math.NaN()
			case isPrice:
				*v = math.Abs(*v)
			case *v >= -1:
			case f.isNoReturn(*v):
				if *v == layout.FirstPriceCode {
					firstPrices[part] = append(firstPrices[part], i)
				}
				*v, blanks[part] = math.NaN(), append(blanks[part], i)
			}
		}
	})
	for _, record := range slices.Concat(firstPrices...) {
		f.addEvent(s, record, Event{Lists: true})
	}
	return slices.Concat(blanks...)
}

func (f *file) isNoReturn(value float64) bool {
	return math.IsNaN(value) || value < -1 && slices.Contains(f.l.Vendor.Missing, value)
}

// isForCause reports the codes of a stock that its exchange dropped, as for bankruptcy or a low price (Shumway, 1997).
func isForCause(code float64) bool { return code == 500 || code >= 520 && code < 600 }

// readDelistings finds the rows with a delisting return, or with a code that calls for one.
func (f *file) readDelistings(s *layout.Series, lives []sparse.Span) error {
	r := f.r
	cell := func(record int, c *layout.Column) float64 {
		if c == nil {
			return math.NaN()
		}
		return *r.Cell(record, c)
	}
	isFlag := s.Delisting != nil && s.Delisting.Field == layout.DelistingFlagField
	// Where an asset trades on after a return of 0, the column's empty cells were filled with zeros.
	zerosFill := false
	for i := 0; i < r.Len() && !zerosFill && !isFlag; i++ {
		zerosFill = cell(i, s.Delisting) == 0 && int(f.rows[i])+1 < lives[r.AssetOf(i)].End
	}
	for i := range r.Len() {
		final, code := cell(i, s.Delisting), cell(i, s.DelistingCode)
		if math.IsNaN(final) && !isForCause(code) {
			continue
		}
		value := r.Cell(i, s.Value)
		hasNone := f.isNoReturn(final) || final == 0 && zerosFill
		// A code may be repeated in all of an asset's rows, and then speaks of the last.
		isLast := int(f.rows[i])+1 >= lives[r.AssetOf(i)].End
		lacksReturn := !isFlag && hasNone && isLast || isFlag && final == 0 && math.IsNaN(*value)
		if isForCause(code) && lacksReturn && f.counts(i) {
			if f.l.Options.DelistingReturn == nil {
				return option.Errorf(
					"%s: the asset is delisted for cause, without a delisting return; give {DelistingReturn} -30%% as is usual, or another",
					s.DelistingCode.Place(r.Line(i)))
			}
			final, lives[r.AssetOf(i)].End = *f.l.Options.DelistingReturn, math.MaxInt32
		} else if hasNone {
			continue
		}
		e := Event{Relative: 1 + final}
		if !s.Value.Field.IsPrice() {
			e.Relative = 1
			if math.IsNaN(*value) {
				*value = 0
			}
			*value += final * (1 + *value)
		}
		f.addEvent(s, i, e)
	}
	return nil
}
