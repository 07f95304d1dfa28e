package simplex

import (
	"math"
	"slices"

	"example.com/backtest/internal/sparse"
	"example.com/backtest/internal/vec"
)

// A screen saves the solver most of its passes over a large table, by bounding the gradient. It keeps the gradient at
// some reference gains. Let d be the change in 1/gain since then, x an asset's relatives, and c each row's centre. The
// asset's gradient has changed by Σ c d + Σ (x - c) d, and by the Cauchy-Schwarz inequality the last sum is at most |x
// - c| |d|. That bound shows that most assets should have no weight, so only the other assets' columns are read.
type screen struct {
	// By row.
	inverses           []float64 // 1/gain
	reference, centres []float64
	change, energy     []float64 // d, and Σ d² before each row
	// By asset.
	gradient, squares []float64
	spans             []sparse.Span
	excess            [][]float64 // x - c over the span, as far as it has been needed

	values   int
	spent    int // the work on doubtful columns since the reference was set
	doubtful []int
	all      []int32
	row, own []float64
}

// screenValues is the size of table from which a screen pays.
var screenValues = 1 << 22

// A table of one section is quick to read. It is screened only when rows are added to it, and only if it has at least
// wide assets, or has screenValues values and at least narrow assets.
const wide, narrow = 200, 32

func (s *Solver) screens(known int) bool {
	t := &s.table
	pays := t.rows*t.assets >= screenValues
	if len(t.sections) <= 1 {
		pays = t.history == nil && known >= block && (t.assets >= wide || pays && t.assets >= narrow)
	}
	return s.screen != nil || pays && s.Limits == nil && s.Ridge == 0
}

// screenGradient is differentiate with a screen. While the weights stay, new rows add to the bounds as they do to the gradient.
func (s *Solver) screenGradient(known int) {
	if s.screen == nil {
		n := s.table.assets
		s.screen = &screen{
			gradient: make([]float64, n), squares: make([]float64, n), spans: make([]sparse.Span, n), excess: make([][]float64, n),
		}
	} else if known > 0 {
		s.differentiateInto(s.gradient, known)
		s.screen.doubt(s.gradient, s.set.assets, s.count())
		if len(s.screen.doubtful) == 0 {
			return
		}
	}
	s.boundGradient()
}

// boundGradient sets the gradient where that may be positive or the working set needs it, and elsewhere a negative upper bound.
func (s *Solver) boundGradient() {
	f := s.screen
	rows := s.count()
	k := len(s.set.assets)
	known := len(f.reference)
	f.measure(&s.table, known)
	f.inverses, f.own = vec.Resize(f.inverses, rows), vec.Resize(f.own, k)
	clear(f.own)
	for from := 0; from < rows; from += block {
		copy(f.inverses[from:], s.set.addGradient(f.own, s.partial[:k], from))
	}
	f.reference = append(f.reference, f.inverses[known:]...)
	s.differentiateInto(f.gradient, known)
	if !f.bound(s.gradient, &s.table, s.set.assets) {
		copy(f.reference, f.inverses)
		s.differentiateInto(f.gradient, 0)
		copy(s.gradient, f.gradient)
		f.spent = 0
	}
	for j, asset := range s.set.assets {
		s.gradient[asset] = f.own[j]
	}
}

// doubt lists the assets outside a set whose bounds are not clearly negative.
func (f *screen) doubt(bounds []float64, set []int, rows int) {
	f.doubtful = f.doubtful[:0]
	for asset, bound := range bounds {
		if !(bound < -1e-9*float64(rows)) && !slices.Contains(set, asset) {
			f.doubtful = append(f.doubtful, asset)
		}
	}
}

// measure adds the rows from a given row on to the screen.
func (f *screen) measure(t *Table, from int) {
	f.centres = append(f.centres, make([]float64, t.rows-from)...)
	for s, centres := range t.parts(f.centres[from:], from) {
		present := s.present
		copy(centres, s.means)
		if present == nil {
			present = f.measureWhole(centres, s.relatives, t.assets)
		}
		for row := 0; s.present != nil && row < len(centres); row++ {
			for i, x := range s.relatives[row*len(present):][:len(present)] {
				f.squares[present[i]] += (x - centres[row]) * (x - centres[row])
			}
		}
		for _, asset := range present {
			f.spans[asset].Include(from, from+len(centres))
		}
		from, f.values = from+len(centres), f.values+len(centres)*len(present)
	}
}

// measureWhole takes in rows that have every asset, and returns those.
func (f *screen) measureWhole(centres, relatives []float64, n int) []int32 {
	for len(f.all) < n {
		f.all = append(f.all, int32(len(f.all)))
	}
	f.row = vec.Resize(f.row, n)
	Center(f.row)
	vec.Dots(centres, f.row, relatives, n)
	for row, centre := range centres {
		vec.Fill(f.row, centre)
		vec.Deviate(f.row, f.squares, relatives[row*n:], f.row)
	}
	return f.all
}

// bound writes the gradient or its bound for the assets outside a set. It reports false if a pass over the
// table, which makes these gains the reference, would cost less.
func (f *screen) bound(gradient []float64, t *Table, set []int) bool {
	f.change = vec.Resize(f.change, t.rows)
	vec.AddScaled(f.change, f.inverses, f.reference, -1, 0)
	whole, total := len(t.sections) == 1, vec.Dot(f.change, f.change)
	if !(total < float64(t.rows)) { // some gain has been next to nothing
		return false
	}
	f.energy = append(f.energy[:0], 0)
	for row := 0; !whole && row < t.rows; row++ {
		f.energy = append(f.energy, f.energy[row]+f.change[row]*f.change[row])
	}
	common := vec.Dot(f.centres, f.change)
	for asset, span := range f.spans {
		energy := total
		if !whole {
			energy = f.energy[span.End]*(1+1e-12) - f.energy[span.First]
		}
		gradient[asset] = f.gradient[asset] + common + math.Sqrt(f.squares[asset]*energy)
	}
	f.doubt(gradient, set, t.rows)
	work := 0
	for _, asset := range f.doubtful {
		length := f.spans[asset].End - f.spans[asset].First
		work += length + columnCost*(length-len(f.excess[asset]))
	}
	limit := max(f.values, screenValues)
	if whole { // a pass is cheap, and is due once the columns have cost a part of one
		f.spent += len(f.doubtful) * t.rows
		work, limit = f.spent, f.values/2
	}
	if work > limit {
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
