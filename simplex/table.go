package simplex

import (
	"iter"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"example.com/backtest/internal/sparse"
	"example.com/backtest/internal/vec"
)

// A Table holds rows of price relatives for assets that may come and go. An absent asset's relative is
// the mean of those present, and is not stored.
type Table struct {
	assets, rows int
	sections     []section
	equal        []float64 // scratch for Append
	// A table whose rows are picked from a history has no sections.
	history []float64
	picks   []int
	// Nor has a table whose assets are the parts of a [Split].
	signed *SignedTable
}

// A section is a run of rows with the same assets present.
type section struct {
	first     int
	present   []int32 // ascending, or nil for all
	relatives []float64
	means     []float64 // of each row, if some assets are absent
}

// NewTable returns a table of some assets, with no rows yet.
func NewTable(assets int) Table { return Table{assets: assets} }

// Pick returns the table of some rows of a history, counted from 0. The history has rows of n relatives. Neither is copied.
func Pick(history []float64, n int, picks []int) Table {
	return Table{assets: n, rows: len(picks), history: history, picks: picks}
}

// Append returns the table with more rows. present lists the assets in those rows in ascending order, or is nil for
// all assets. Like the built-in append, the result may share storage with t. It keeps the slices.
func (t Table) Append(present []int32, relatives []float64) Table {
	s, width := section{first: t.rows, relatives: relatives}, t.assets
	if present != nil && len(present) < t.assets {
		width = len(present)
		s.present, s.means = present, make([]float64, len(relatives)/width)
		t.equal = vec.Resize(t.equal, width)
		Center(t.equal)
		vec.Dots(s.means, t.equal, relatives, width)
	}
	if len(relatives) > 0 {
		t.sections, t.rows = append(t.sections, s), t.rows+len(relatives)/width
	}
	return t
}

// Head returns the first rows.
func (t Table) Head(rows int) Table {
	t.sections, t.rows = slices.Clip(t.sections[:t.sectionOf(rows-1)+1]), rows
	return t
}

// Rows returns the number of rows.
func (t Table) Rows() int { return t.rows }

// Row writes every asset's relative in a row, counted from 0.
func (t Table) Row(dst []float64, row int) {
	for s := range t.parts(dst[:1], row) {
		if s.present == nil {
			copy(dst, s.relatives)
			return
		}
		vec.Fill(dst, s.means[0])
		for i, asset := range s.present {
			dst[asset] = s.relatives[i]
		}
	}
}

// LogWealth returns Σ log(row·weights).
func (t Table) LogWealth(weights []float64) (logWealth float64) {
	var buffer [block]float64
	scratch := make([]float64, t.assets)
	for from := 0; from < t.rows; from += block {
		gains := buffer[:min(block, t.rows-from)]
		t.dots(gains, scratch, weights, from)
		logWealth += vec.LogProduct(gains)
	}
	return logWealth
}

func (t *Table) sectionOf(row int) int {
	return sort.Search(len(t.sections), func(i int) bool { return t.sections[i].first > row }) - 1
}

// parts takes a value for each row from a given row on, and cuts the values by section. Each section is cut to the
// same rows.
func (t *Table) parts(values []float64, from int) iter.Seq2[section, []float64] {
	return func(yield func(section, []float64) bool) {
		for i := t.sectionOf(from); len(values) > 0; i++ {
			s, count := t.sections[i], len(values)
			if i+1 < len(t.sections) {
				count = min(count, t.sections[i+1].first-from)
			}
			if s.present == nil {
				s.relatives = s.relatives[(from-s.first)*t.assets:]
			} else {
				s.relatives, s.means = s.relatives[(from-s.first)*len(s.present):], s.means[from-s.first:]
			}
			if !yield(s, values[:count]) {
				return
			}
			values, from = values[count:], from+count
		}
	}
}

// columnCost is the cost of a value that is read down a column, over that of one that is read along a row.
const columnCost = 64

// dots writes row·weights for at most a block of rows from one on, given weights that sum to 1 or a signed table.
func (t *Table) dots(dst, scratch, weights []float64, from int) {
	if t.signed != nil || columnCost*floats.Count(func(w float64) bool { return w != 0 }, weights) < t.assets {
		t.dotsByColumn(dst, weights, from)
		return
	}
	if t.history != nil {
		for j, pick := range t.picks[from:][:len(dst)] {
			dst[j] = vec.Dot(weights, t.history[pick*t.assets:])
		}
		return
	}
	for s, dst := range t.parts(dst, from) {
		if s.present == nil {
			vec.Dots(dst, weights, s.relatives, t.assets)
			continue
		}
		own, absent := scratch[:len(s.present)], 1.0
		for i, asset := range s.present {
			own[i] = weights[asset]
			absent -= own[i]
		}
		vec.Dots(dst, own, s.relatives, len(own))
		vec.AddScaled(dst, dst, s.means, max(absent, 0), 0)
	}
}

// dotsByColumn is dots for weights that are mostly 0.
func (t *Table) dotsByColumn(dst, weights []float64, from int) {
	var buffer [block]float64
	clear(dst)
	for asset, weight := range weights {
		if weight != 0 {
			t.column(buffer[:len(dst)], asset, from)
			vec.AddMultiple(dst, weight, buffer[:])
		}
	}
}

// combine adds Σ factor × row to dst, over the rows from one on.
func (t *Table) combine(dst, scratch, factors []float64, from int) {
	if t.signed != nil {
		t.signed.combine(dst, scratch, factors, from)
		return
	}
	if t.history != nil {
		vec.CombinePicked(dst, factors, t.history, t.picks[from:], t.assets)
		return
	}
	common := 0.0 // what the absent assets get is added to all, once
	for s, factors := range t.parts(factors, from) {
		if s.present == nil {
			vec.Combine(dst, factors, s.relatives, t.assets)
			continue
		}
		own, mean := scratch[:len(s.present)], vec.Dot(factors, s.means)
		vec.Fill(own, -mean)
		vec.Combine(own, factors, s.relatives, len(own))
		for i, asset := range s.present {
			dst[asset] += own[i]
		}
		common += mean
	}
	for i := 0; common != 0 && i < len(dst); i++ {
		dst[i] += common
	}
}

// column writes an asset's relatives in the rows from one on.
func (t *Table) column(dst []float64, asset, from int) {
	if t.signed != nil {
		t.signed.column(dst, asset, from)
		return
	}
	if t.history != nil {
		column, width := t.history[asset:], t.assets
		for j, pick := range t.picks[from:][:len(dst)] {
			dst[j] = column[pick*width]
		}
		return
	}
	near := 0
	for s, dst := range t.parts(dst, from) {
		at, width, present := asset, t.assets, true
		if s.present != nil {
			near, present = sparse.SearchNear(s.present, int32(asset), near)
			at, width = near, len(s.present)
		}
		if !present {
			copy(dst, s.means)
			continue
		}
		for row := range dst {
			dst[row] = s.relatives[at+row*width]
		}
	}
}
