package engine

import (
	"iter"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/internal/listing"
	"example.com/backtest/internal/pages"
	"example.com/backtest/internal/parallel"
)

// A timeline is a market laid out once for any number of strategies to play: only the listed assets, side
// by side, with the halted ones marked.
type timeline struct {
	market *data.Market
	first  *epoch
	widest int // the most assets of any epoch
	// firstEmpty is the first close at which no asset is listed, or never.
	firstEmpty int
	// The assets halted at close t are halts[haltsFrom[t]:haltsFrom[t+1]]. Both are nil without halts.
	halts     []int32
	haltsFrom []int
}

func newTimeline(m *data.Market, absences []data.Absence) *timeline {
	t, n, periods := &timeline{market: m, firstEmpty: never}, len(m.Assets), m.Periods()
	status := listing.New(n, absences)
	if len(absences) == 0 {
		return newFixedTimeline(m, status.Listed)
	}
	status.Advance(0)
	var changed []int
	opening := slices.Clone(status.Listed)
	if status.Count == 0 { // one asset stands in, halted, until the first are listed
		opening[0], changed = true, []int{0}
	}
	t.first, t.haltsFrom = firstEpoch(opening), make([]int, 1, periods+2)
	for now, current := 0, t.first; now <= periods; now++ {
		if now > 0 && status.Advance(now) {
			// The last assets to go stay on, halted, so that a strategy always has some.
			if changed = append(changed, status.Changed...); status.Count > 0 {
				slices.Sort(changed)
				current.next = current.following(now, slices.Compact(changed), status.Listed)
				current, changed = current.next, changed[:0]
			}
		}
		if status.Count == 0 {
			t.firstEmpty = min(t.firstEmpty, now)
		}
		current.end = now + 1
		t.markHalts(status, current.columns)
	}
	t.fillRows()
	return t
}

// newFixedTimeline lays out the chosen columns as if they always had a price.
func newFixedTimeline(m *data.Market, chosen []bool) *timeline {
	t := &timeline{market: m, firstEmpty: never, first: firstEpoch(chosen)}
	t.first.end = m.Periods() + 1
	t.fillRows()
	return t
}

func (t *timeline) markHalts(status *listing.Status, columns []int32) {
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
func (t *timeline) fillRows() {
	var partial []*epoch
	n, periods, cells := len(t.market.Assets), t.market.Periods(), 0
	for e := t.first; e != nil; e = e.next {
		t.widest = max(t.widest, e.size)
		if end := min(e.end, periods); e.size == n && t.market.Relatives != nil {
			e.rows = t.market.Relatives[e.start*n : end*n]
		} else if end > e.start && e.size > 0 {
			partial, cells = append(partial, e), cells+(end-e.start)*e.size
		}
	}
	if cells == 0 {
		return
	}
	parallel.Parts(cells, func(_, from, to int) {
		var free []float64
		for _, e := range partial[from*len(partial)/cells : to*len(partial)/cells] {
			const slab = 1 << 20 // one array for all would seldom fit in the memory that loading has freed
			size := (min(e.end, periods) - e.start) * e.size
			if size > len(free) {
				free = pages.Make[float64](max(size, min(to-from, slab)))
			}
			e.rows, free = free[:size:size], free[size:]
			for now := e.start; now < min(e.end, periods); now++ {
				t.market.Gather(e.row(now), now+1, e.columns)
			}
		}
	})
}

// periods yields each close from one on at which a period starts, with its epoch.
func (t *timeline) periods(from int) iter.Seq2[int, *epoch] {
	return func(yield func(int, *epoch) bool) {
		for now, e, end := from, t.first, t.market.Periods(); now < end; now++ {
			for now >= e.end {
				e = e.next
			}
			if !yield(now, e) {
				return
			}
		}
	}
}

// cells returns the number of relatives of listed assets.
func (t *timeline) cells() (count int) {
	for e := t.first; e != nil; e = e.next {
		count += len(e.rows)
	}
	return count
}

// isWhole reports that every asset is always listed.
func (t *timeline) isWhole() bool { return t.first.next == nil && t.first.size == len(t.market.Assets) }

// halted returns the listed assets that have no price at a close.
func (t *timeline) halted(now int) []int32 {
	if t.haltsFrom == nil {
		return nil
	}
	return t.halts[t.haltsFrom[now]:t.haltsFrom[now+1]]
}
