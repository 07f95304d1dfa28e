package engine

import (
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/internal/listing"
)

// A timeline is a market laid out once for any number of strategies to play: only the listed assets, side
// by side, with the halted ones marked.
type timeline struct {
	market *data.Market
	first  *epoch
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
		return newFixedTimeline(m, status.Listed, n)
	}
	var current *epoch
	was := make([]bool, n)
	t.haltsFrom = make([]int, 1, periods+2)
	for now := 0; now <= periods; now++ {
		// The last assets to go stay on, halted, so that a strategy always has some.
		if status.Advance(now) && status.Count > 0 || now == 0 {
			next := newEpoch(now, was, status.Listed, status.Count)
			if now == 0 {
				t.first = next
			} else {
				current.next = next
			}
			current = next
			copy(was, status.Listed)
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

// newFixedTimeline lays out a count of chosen columns as if they always had a price.
func newFixedTimeline(m *data.Market, chosen []bool, count int) *timeline {
	t := &timeline{market: m, firstEmpty: never, first: newEpoch(0, make([]bool, len(chosen)), chosen, count)}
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

func (t *timeline) fillRows() {
	n := len(t.market.Assets)
	for e := t.first; e != nil; e = e.next {
		end := min(e.end, t.market.Periods())
		if e.size == n && t.market.Relatives != nil {
			e.rows = t.market.Relatives[e.start*n : end*n]
			continue
		}
		e.rows = make([]float64, (end-e.start)*e.size)
		for now := e.start; now < end; now++ {
			t.market.Gather(e.rows[(now-e.start)*e.size:], now+1, e.columns)
		}
	}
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
