package simplex

import (
	"math"
	"slices"

	"example.com/backtest/internal/sparse"
	"example.com/backtest/internal/vec"
)

// A screen spares the solver most of its passes over a large table of assets that come and go. It keeps the
// gradient at some reference gains. With d the change in 1/gain since, and c each row's centre, an asset's
// gradient has changed by Σ c d + Σ (x - c) d, and by Cauchy and Schwarz the last sum is at most |x - c| |d|
// over the asset's rows. That shows most assets to want no weight, and only the others' columns are read.
type screen struct {
	// By row.
	reference, centres []float64
	change, energy     []float64 // d, and Σ d² before each row
	// By asset.
	gradient, squares []float64
	spans             []sparse.Span
	excess            [][]float64 // x - c over the span, as far as it has been needed

	cells    int
	doubtful []int
}

// screenCells is the size of table from which a screen pays.
var screenCells = 1 << 22

func (s *Solver) screens() bool {
	return len(s.table.sections) > 1 && s.table.rows*s.table.assets >= screenCells && s.Limits == nil && s.Ridge == 0
}

// boundGradient sets the gradient where that may be positive or the working set needs it, and elsewhere a negative upper bound.
func (s *Solver) boundGradient() {
	if s.screen == nil {
		n := s.table.assets
		s.screen = &screen{gradient: make([]float64, n), squares: make([]float64, n), spans: make([]sparse.Span, n), excess: make([][]float64, n)}
	}
	f, rows := s.screen, s.count()
	known := len(f.reference)
	f.measure(&s.table, known)
	f.change = f.change[:0]
	for from := 0; from < rows; from += block {
		f.change = append(f.change, s.set.gains(s.set.weights, from)...)
	}
	invert(f.change)
	f.reference = append(f.reference, f.change[known:]...)
	s.differentiateInto(f.gradient, known)
	if !f.bound(s.gradient, &s.table, s.set.assets) {
		for from := 0; from < rows; from += block {
			copy(f.reference[from:], s.set.gains(s.set.weights, from))
		}
		invert(f.reference)
		s.differentiateInto(f.gradient, 0)
		copy(s.gradient, f.gradient)
	}
}

// measure takes in the rows from one on.
func (f *screen) measure(t *Table, from int) {
	f.centres = append(f.centres, make([]float64, t.rows-from)...)
	for s, centres := range t.parts(f.centres[from:], from) {
		present := s.present
		if vec.Fill(centres, 1); present != nil {
			copy(centres, s.means)
		}
		for asset := 0; s.present == nil && asset < t.assets; asset++ {
			present = append(present, int32(asset))
		}
		for row, centre := range centres {
			for i, x := range s.relatives[row*len(present):][:len(present)] {
				f.squares[present[i]] += (x - centre) * (x - centre)
			}
		}
		for _, asset := range present {
			f.spans[asset].Include(from, from+len(centres))
		}
		from, f.cells = from+len(centres), f.cells+len(centres)*len(present)
	}
}

// bound turns change from 1/gain into d, and writes the gradient or its bound. It reports false if a pass
// over the table, which makes these gains the reference, would cost less.
func (f *screen) bound(gradient []float64, t *Table, needed []int) bool {
	f.energy = append(f.energy[:0], 0)
	for row, reference := range f.reference {
		f.change[row] -= reference
		f.energy = append(f.energy, f.energy[row]+f.change[row]*f.change[row])
	}
	if !(f.energy[t.rows] < float64(t.rows)) { // some gain has been next to nothing
		return false
	}
	common, margin := vec.Dot(f.centres, f.change), 1e-9*float64(t.rows)
	f.doubtful = append(f.doubtful[:0], needed...)
	for asset, span := range f.spans {
		energy := f.energy[span.End]*(1+1e-12) - f.energy[span.First]
		if gradient[asset] = f.gradient[asset] + common + math.Sqrt(f.squares[asset]*energy); !(gradient[asset] < -margin) {
			f.doubtful = append(f.doubtful, asset)
		}
	}
	const columnCost = 64 // of a value that is read down a column, over one that is read along a row
	work := 0
	for _, asset := range f.doubtful {
		length := f.spans[asset].End - f.spans[asset].First
		work += length + columnCost*(length-len(f.excess[asset]))
	}
	if work > max(f.cells, screenCells) {
		return false
	}
	for _, asset := range f.doubtful {
		span, have := f.spans[asset], len(f.excess[asset])
		excess := slices.Grow(f.excess[asset], span.End-span.First-have)[:span.End-span.First]
		if have < len(excess) {
			t.column(excess[have:], asset, span.First+have)
			vec.AddScaled(excess[have:], excess[have:], f.centres[span.First+have:span.End], -1, 0)
		}
		f.excess[asset], gradient[asset] = excess, f.gradient[asset]+common+vec.Dot(excess, f.change[span.First:span.End])
	}
	return true
}
