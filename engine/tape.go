package engine

import (
	"slices"

	"example.com/backtest/data"
)

// A tape is a market laid out once for any number of strategies to play: only the listed assets, side
// by side, with the halted ones marked.
type tape struct {
	market *data.Market
	first  *epoch
	// The assets halted at close t are halts[haltsFrom[t]:haltsFrom[t+1]]. Both are nil without halts.
	halts     []int32
	haltsFrom []int
}

func newTape(m *data.Market) *tape {
	t, n, periods := &tape{market: m}, len(m.Assets), m.Periods()
	status := newStatus(n, m.Absences)
	if len(m.Absences) == 0 {
		return newFixedTape(m, status.listed, n)
	}
	var current *epoch
	was := make([]bool, n)
	t.haltsFrom = make([]int, 1, periods+2)
	for now := 0; now <= periods; now++ {
		// The last assets to go stay on, halted, so that a strategy always has some.
		if status.advance(now) && status.count > 0 || now == 0 {
			next := newEpoch(now, was, status.listed, status.count)
			if now == 0 {
				t.first = next
			} else {
				current.next = next
			}
			current = next
			copy(was, status.listed)
		}
		current.end = now + 1
		t.markHalts(status, current.columns)
	}
	t.fillRows()
	return t
}

// newFixedTape lays out a count of chosen columns as if they always had a price.
func newFixedTape(m *data.Market, chosen []bool, count int) *tape {
	t := &tape{market: m, first: newEpoch(0, make([]bool, len(chosen)), chosen, count)}
	t.first.end = m.Periods() + 1
	t.fillRows()
	return t
}

func (t *tape) markHalts(status *status, columns []int32) {
	if status.count == 0 {
		for i := range columns {
			t.halts = append(t.halts, int32(i))
		}
	} else {
		for _, column := range status.halted {
			i, _ := slices.BinarySearch(columns, int32(column))
			t.halts = append(t.halts, int32(i))
		}
	}
	t.haltsFrom = append(t.haltsFrom, len(t.halts))
}

func (t *tape) fillRows() {
	n := len(t.market.Assets)
	for e := t.first; e != nil; e = e.next {
		end := min(e.end, t.market.Periods())
		if e.size == n {
			e.rows = t.market.Relatives[e.start*n : end*n]
			continue
		}
		e.rows = make([]float64, (end-e.start)*e.size)
		for now := e.start; now < end; now++ {
			gather(e.rows[(now-e.start)*e.size:], t.market.Row(now+1), e.columns)
		}
	}
}

// halted returns the listed assets that have no price at a close.
func (t *tape) halted(now int) []int32 {
	if t.haltsFrom == nil {
		return nil
	}
	return t.halts[t.haltsFrom[now]:t.haltsFrom[now+1]]
}
