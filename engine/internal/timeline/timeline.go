// Package timeline lays a market out for strategies to play, and follows its assets as they list, halt and delist.
package timeline

import (
	"iter"
	"math"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/internal/listing"
	"example.com/backtest/internal/pages"
	"example.com/backtest/internal/parallel"
)

// Never stands for a close that does not come.
const Never = math.MaxInt

// A Timeline is a market laid out once for any number of strategies to play: only the listed assets, side
// by side, with the halted ones marked.
type Timeline struct {
	Market *data.Market
	First  *Epoch
	Widest int // the most assets of any epoch
	// FirstEmpty is the first close at which no asset is listed, or Never.
	FirstEmpty int
	// The assets halted at close t are halts[haltsFrom[t]:haltsFrom[t+1]]. Both are nil without halts.
	halts     []int32
	haltsFrom []int
}

// New lays out a market whose assets have these absences.
func New(m *data.Market, absences []data.Absence) *Timeline {
	t, n, periods := &Timeline{Market: m, FirstEmpty: Never}, len(m.Assets), m.Periods()
	status := listing.New(n, absences)
	if len(absences) == 0 {
		return Fixed(m, status.Listed)
	}
	status.Advance(0)
	var changed []int
	opening := slices.Clone(status.Listed)
	if status.Count == 0 { // one asset stands in, halted, until the first are listed
		opening[0], changed = true, []int{0}
	}
	t.First, t.haltsFrom = firstEpoch(opening), make([]int, 1, periods+2)
	for now, current := 0, t.First; now <= periods; now++ {
		if now > 0 && status.Advance(now) {
			// The last assets to go stay on, halted, so that a strategy always has some.
			changed = append(changed, status.Changed...)
			if status.Count > 0 {
				slices.Sort(changed)
				current.Next = current.following(now, slices.Compact(changed), status.Listed)
				current, changed = current.Next, changed[:0]
			}
		}
		if status.Count == 0 {
			t.FirstEmpty = min(t.FirstEmpty, now)
		}
		current.End = now + 1
		t.markHalts(status, current.Columns)
	}
	t.fillRows()
	return t
}

// Fixed lays out the chosen columns as if they always had a price.
func Fixed(m *data.Market, chosen []bool) *Timeline {
	t := &Timeline{Market: m, FirstEmpty: Never, First: firstEpoch(chosen)}
	t.First.End = m.Periods() + 1
	t.fillRows()
	return t
}

func (t *Timeline) markHalts(status *listing.Status, columns []int32) {
	if status.Count == 0 {
		for i := range columns {
			t.halts = append(t.halts, int32(i))
		}
	} else {
		for _, column := range status.Halted {
			i, _ := slices.BinarySearch(columns, int32(column))
			t.halts = append(t.halts, int32(i))
		}
	}
	t.haltsFrom = append(t.haltsFrom, len(t.halts))
}

// fillRows shares the market's rows where all its assets are listed, and gathers the others.
func (t *Timeline) fillRows() {
	var partial []*Epoch
	n, periods, cells := len(t.Market.Assets), t.Market.Periods(), 0
	for e := t.First; e != nil; e = e.Next {
		t.Widest = max(t.Widest, e.Size)
		if end := min(e.End, periods); e.Size == n && t.Market.Relatives != nil {
			e.Rows = t.Market.Relatives[e.Start*n : end*n]
		} else if end > e.Start && e.Size > 0 {
			partial, cells = append(partial, e), cells+(end-e.Start)*e.Size
		}
	}
	if cells == 0 {
		return
	}
	parallel.Parts(cells, func(_, from, to int) {
		var free []float64
		for _, e := range partial[from*len(partial)/cells : to*len(partial)/cells] {
			const slab = 1 << 20 // one array for all would seldom fit in the memory that loading has freed
			size := (min(e.End, periods) - e.Start) * e.Size
			if size > len(free) {
				free = pages.Make[float64](max(size, min(to-from, slab)))
			}
			e.Rows, free = free[:size:size], free[size:]
			for now := e.Start; now < min(e.End, periods); now++ {
				t.Market.Gather(e.Row(now), now+1, e.Columns)
			}
		}
	})
}

// Periods yields each close from one on at which a period starts, with its epoch.
func (t *Timeline) Periods(from int) iter.Seq2[int, *Epoch] {
	return func(yield func(int, *Epoch) bool) {
		for now, e, end := from, t.First, t.Market.Periods(); now < end; now++ {
			for now >= e.End {
				e = e.Next
			}
			if !yield(now, e) {
				return
			}
		}
	}
}

// Cells returns the number of relatives of listed assets.
func (t *Timeline) Cells() (count int) {
	for e := t.First; e != nil; e = e.Next {
		count += len(e.Rows)
	}
	return count
}

// IsWhole reports that every asset is always listed.
func (t *Timeline) IsWhole() bool { return t.First.Next == nil && t.First.Size == len(t.Market.Assets) }

// Halted returns the listed assets that have no price at a close.
func (t *Timeline) Halted(now int) []int32 {
	if t.haltsFrom == nil {
		return nil
	}
	return t.halts[t.haltsFrom[now]:t.haltsFrom[now+1]]
}

// HasHalts reports whether any asset is halted at a close before the last.
func (t *Timeline) HasHalts() bool { return t.haltsFrom != nil && t.haltsFrom[t.Market.Periods()] > 0 }

// MayHalt is false for a market in which no asset is ever absent.
func (t *Timeline) MayHalt() bool { return t.haltsFrom != nil }
