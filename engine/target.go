package engine

import (
	"fmt"
	"math"

	"example.com/backtest/internal/vec"
)

// negligible is the total weight below which a target counts as giving some assets none.
const negligible = 1e-12

// Rounding is the size under which a weight of a user's is taken for a solver's rounding.
const Rounding = 1e-6

// A target is the listed assets' weights, their sum, and the weight of cash. Only their proportions matter, since an
// asset may be halted or delisted before the target is traded. Without weights there is no target.
type target struct {
	weights   []float64
	sum, cash float64
}

// newTarget checks the weights that a strategy names.
func newTarget(weights []float64, assets int, mayHoldCash bool) (target, error) {
	if weights == nil {
		return target{}, nil
	}
	if len(weights) != assets {
		return target{}, fmt.Errorf("%d weights for %d assets", len(weights), assets)
	}
	sum, least, _ := vec.Range(weights)
	if !(least >= 0 && (isWhole(sum) || mayHoldCash && sum < 1)) {
		return target{}, fmt.Errorf("weights sum to %g and the least is %g; they must sum to 1 and none may be negative", sum, least)
	}
	return target{weights, sum, cashLeftBy(sum)}, nil
}

// withoutRounding returns the target in dst, with its weights under [Rounding] at 0.
func (t target) withoutRounding(dst []float64) target {
	for i, weight := range t.weights {
		if weight < Rounding {
			weight = 0
		}
		dst[i] = weight
	}
	return target{dst, sum(dst), t.cash}
}

// isWhole reports that weights with this sum take all the wealth, but for rounding.
func isWhole(sum float64) bool { return math.Abs(sum-1) <= 1e-9 }

func cashLeftBy(sum float64) float64 {
	if sum > 1 || isWhole(sum) {
		return 0
	}
	return 1 - sum
}

func sum(values []float64) float64 {
	total, _, _ := vec.Range(values)
	return total
}

// A keptTarget is a copy of a target, which follows the assets as they come and go.
type keptTarget struct {
	weights []float64
	cash    float64
	present bool
}

func (k *keptTarget) track(u *Universe) {
	u.OnChange(func() {
		if k.present {
			u.move(&k.weights, 1, 1, 0)
		}
	})
}

func (k *keptTarget) keep(t target) {
	k.weights, k.cash, k.present = append(k.weights[:0], t.weights...), t.cash, t.weights != nil
}

func (k *keptTarget) clear() { k.present = false }

func (k *keptTarget) get() target {
	if !k.present {
		return target{}
	}
	return target{k.weights, sum(k.weights), k.cash}
}

// A delayQueue holds the targets decided at the last few closes, in a ring.
type delayQueue struct {
	weights []float64 // a row for each slot
	slots   []target
}

func newDelayQueue(u *Universe, delay int) *delayQueue {
	q := &delayQueue{slots: make([]target, delay+1)}
	u.TrackRows(&q.weights, delay+1, 0)
	u.OnChange(func() {
		for i := range q.slots {
			if slot := &q.slots[i]; slot.weights != nil {
				slot.weights = q.row(i)
				slot.sum = sum(slot.weights)
			}
		}
	})
	return q
}

func (q *delayQueue) row(slot int) []float64 {
	n := len(q.weights) / len(q.slots)
	return q.weights[slot*n:][:n]
}

// exchange stores the target decided at a close, and returns the one that falls due there.
func (q *delayQueue) exchange(now int, decided target) target {
	in := now % len(q.slots)
	if decided.weights != nil {
		row := q.row(in)
		copy(row, decided.weights)
		decided.weights = row
	}
	q.slots[in] = decided
	if in+1 == len(q.slots) {
		return q.slots[0]
	}
	return q.slots[in+1]
}

// newest returns the last target to be decided that is not yet due after a close, and the closes until it is.
func (q *delayQueue) newest(now int) (_ target, wait int) {
	delay := len(q.slots) - 1
	for age := range min(delay, now+1) {
		if t := q.slots[(now-age)%len(q.slots)]; t.weights != nil {
			return t, delay - age
		}
	}
	return target{}, 0
}

func (q *delayQueue) clear() { clear(q.slots) }
