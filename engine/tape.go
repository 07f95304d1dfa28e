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

// newTape lays out a market as if the absences were its only ones.
func newTape(m *data.Market, absences []data.Absence) *tape {
	t, n, periods := &tape{market: m}, len(m.Assets), m.Periods()
	status := newStatus(n, absences)
	if len(absences) == 0 {
		t.first = newEpoch(0, make([]bool, n), status.listed)
		t.first.end, t.first.rows = periods+1, m.Relatives
		return t
	}
	var (
		current *epoch
		columns []int
		was     = make([]bool, n)
	)
	t.haltsFrom = make([]int, 1, periods+2)
	for now := 0; now <= periods; now++ {
		// The last assets to go stay on, halted, so that a strategy always has some.
		if status.advance(now) && status.count > 0 || now == 0 {
			next := newEpoch(now, was, status.listed)
			if now == 0 {
				t.first = next
			} else {
				current.next = next
			}
			current, columns = next, next.place(columns)
			copy(was, status.listed)
		}
		current.end = now + 1
		t.markHalts(status, columns)
	}
	t.fillRows()
	return t
}

func (t *tape) markHalts(status *status, columns []int) {
	if status.count == 0 {
		for i := range columns {
			t.halts = append(t.halts, int32(i))
		}
	} else {
		for _, column := range status.halted {
			i, _ := slices.BinarySearch(columns, column)
			t.halts = append(t.halts, int32(i))
		}
	}
	t.haltsFrom = append(t.haltsFrom, len(t.halts))
}

func (t *tape) fillRows() {
	var columns []int
	n := len(t.market.Assets)
	for e := t.first; e != nil; e = e.next {
		columns = e.place(columns)
		end := min(e.end, t.market.Periods())
		if e.size == n {
			e.rows = t.market.Relatives[e.start*n : end*n]
			continue
		}
		e.rows = make([]float64, (end-e.start)*e.size)
		for now := e.start; now < end; now++ {
			gather(e.rows[(now-e.start)*e.size:], t.market.Row(now+1), columns)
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
