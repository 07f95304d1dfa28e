package account

import (
	"fmt"
	"math"

	"example.com/backtest/engine/internal/timeline"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// Negligible is the total weight below which a target counts as giving some assets none.
const Negligible = 1e-12

// A Target is the listed assets' weights, their sum, and the weight of cash. Only their proportions matter, since an
// asset may be halted or delisted before the target is traded. If Weights is nil there is no target.
type Target struct {
	Weights   []float64
	Sum, Cash float64
}

// none is the target that asks for no trade. It is only ever read.
var none = &Target{}

// copyFrom goes field by field, because copying a whole struct that was just written stalls the processor.
func (t *Target) copyFrom(other *Target) {
	t.Weights, t.Sum, t.Cash = other.Weights, other.Sum, other.Cash
}

// Set takes the weights that a strategy names, and refuses those that are neither nil nor a portfolio.
func (t *Target) Set(weights []float64, assets int, mayHoldCash bool) error {
	t.Weights, t.Sum, t.Cash = weights, 0, 0
	if weights == nil {
		return nil
	}
	if len(weights) != assets {
		return fmt.Errorf("%d weights for %d assets", len(weights), assets)
	}
	sum, least, _ := vec.Range(weights)
	t.Sum = sum
	switch {
	case least >= 0 && isWhole(sum):
	case least >= 0 && mayHoldCash && sum < 1:
		t.Cash = 1 - sum
	default:
		return fmt.Errorf("weights sum to %g and the least is %g; they must sum to 1 and none may be negative", sum, least)
	}
	return nil
}

// DropBelow moves the weights to dst, where those under least become 0.
func (t *Target) DropBelow(dst []float64, least float64) {
	for i, weight := range t.Weights {
		if weight < least {
			weight = 0
		}
		dst[i] = weight
	}
	t.Weights, t.Sum = dst, vec.Sum(dst)
}

// IsEmpty reports that there is no target, or that all its assets have been delisted.
func (t *Target) IsEmpty() bool { return t.Weights == nil || !(t.Sum+t.Cash > Negligible) }

// isWhole reports that weights with this sum take all the wealth, but for rounding.
func isWhole(sum float64) bool { return math.Abs(sum-1) <= 1e-9 }

// scaleWithin moves the weights, which are shares of wealth, within limits by [simplex.Limits.Scale]. It reports whether
// that changed them. cashAsset is the index of the asset CASH or -1; that asset's limits count the target's cash too.
func (t *Target) scaleWithin(limits *simplex.Limits, cashAsset int) (changed bool) {
	cash := t.Cash
	if i := cashAsset; i >= 0 {
		inAsset := max(limits.Min[i], t.Weights[i])
		cash = max(min(t.Cash+t.Weights[i], limits.Max[i])-inAsset, 0)
	}
	changed = cash < t.Cash-Negligible || !limits.Contains(t.Weights)
	if changed {
		limits.Scale(t.Weights, 1-cash)
	}
	t.Sum = vec.Sum(t.Weights)
	if changed {
		t.Cash = 0
		if t.Sum < 1 && !isWhole(t.Sum) {
			t.Cash = 1 - t.Sum
		}
	}
	return changed
}

// A keptTarget is a copy of a target, which follows the assets as they come and go.
type keptTarget struct {
	Target
	storage []float64
}

func (k *keptTarget) track(at *timeline.Cursor) {
	at.OnChange(func() {
		if k.Weights != nil {
			at.Rearrange(&k.storage, 1, 1, 0)
			k.Weights = k.storage
		}
	})
}

func (k *keptTarget) keep(t *Target) {
	k.copyFrom(t)
	if t.Weights != nil {
		k.storage = append(k.storage[:0], t.Weights...)
		k.Weights = k.storage
	}
}

func (k *keptTarget) clear() { k.Weights = nil }

// get sums the weights again, since some assets may have gone.
func (k *keptTarget) get() *Target {
	if k.Weights != nil {
		k.Sum = vec.Sum(k.Weights)
	}
	return &k.Target
}
