package account

import (
	"example.com/backtest/engine/internal/timeline"
	"example.com/backtest/internal/vec"
)

// A delayQueue holds the targets decided at the last few closes, in a ring with a slot for each.
type delayQueue struct {
	slots   []Target
	weights []float64 // a row for each slot
	assets  int
	latest  int // the slot of the latest close
}

func newDelayQueue(at *timeline.Cursor, delay int) *delayQueue {
	q := &delayQueue{slots: make([]Target, delay+1), assets: at.Epoch.Size}
	at.Track(&q.weights, delay+1, 1, 0)
	at.OnChange(func() {
		q.assets = at.Epoch.Size
		for i := range q.slots {
			if slot := &q.slots[i]; slot.Weights != nil {
				slot.Weights = q.row(i)
				slot.Sum = vec.Sum(slot.Weights)
			}
		}
	})
	return q
}

func (q *delayQueue) row(slot int) []float64 { return q.weights[slot*q.assets:][:q.assets] }

func (q *delayQueue) after(slot int) int {
	if slot+1 == len(q.slots) {
		return 0
	}
	return slot + 1
}

// exchange stores the target decided at a new close, and returns the one that falls due there.
func (q *delayQueue) exchange(decided *Target) *Target {
	q.latest = q.after(q.latest)
	slot := &q.slots[q.latest]
	slot.copyFrom(decided)
	if decided.Weights != nil {
		slot.Weights = q.row(q.latest)
		copy(slot.Weights, decided.Weights)
	}
	return &q.slots[q.after(q.latest)]
}

// newest returns the last target to be decided that is not yet due, and the closes until it is.
func (q *delayQueue) newest() (_ *Target, wait int) {
	delay := len(q.slots) - 1
	for age := range delay {
		if t := &q.slots[(q.latest-age+len(q.slots))%len(q.slots)]; t.Weights != nil {
			return t, delay - age
		}
	}
	return none, 0
}

func (q *delayQueue) clear() { clear(q.slots) }
