package simplex

import (
	"math"
	"slices"

	"example.com/backtest/internal/vec"
)

// Restrict returns the limits on some ascending assets when the others are held as little as they may be. It writes the
// others' weights into x, with 0 for the chosen assets. The limits apply to shares of the budget, which is the wealth
// that is left, or as much of it as the chosen assets can take. A budget of 0 has no limits.
//
// The others have their minimums. If the chosen assets of a group cannot reach its minimum, its others share the
// shortfall equally, each within its maximum.
func (l *Limits) Restrict(x []float64, assets []int) (restricted *Limits, budget float64) {
	l.holdOthers(x, assets)
	restricted = new(Limits)
	l.around(restricted, assets, x)
	others := vec.Sum(x)
	_, reach, _ := restricted.Reach()
	budget = min(1-others, reach)
	if budget < Slack {
		return nil, 0
	}
	restricted.SetSharesOf(restricted, budget)
	return restricted, budget
}

// SetSharesOf sets l to some limits on weights, as limits on shares of a budget. A maximum of 1 still means none.
func (l *Limits) SetSharesOf(given *Limits, budget float64) {
	l.Min, l.Max, l.Groups = append(l.Min[:0], given.Min...), append(l.Max[:0], given.Max...), append(l.Groups[:0], given.Groups...)
	share := func(weight float64) float64 {
		if weight >= 1 {
			return 1
		}
		return min(weight/budget, 1)
	}
	for i := range l.Min {
		l.Min[i], l.Max[i] = share(l.Min[i]), share(l.Max[i])
	}
	for k, g := range l.Groups {
		l.Groups[k].Min, l.Groups[k].Max = share(g.Min), share(g.Max)
	}
}

// holdOthers writes the least weights of all but some assets, and 0 for those.
func (l *Limits) holdOthers(x []float64, assets []int) {
	copy(x, l.Min)
	chosenMax, othersMax := make([]float64, len(x)), slices.Clone(l.Max)
	for _, i := range assets {
		x[i], chosenMax[i], othersMax[i] = 0, l.Max[i], 0
	}
	for _, g := range l.Groups {
		g.Min -= g.sum(chosenMax)
		shareShortfall(x, othersMax, g)
	}
}

// around sets dst to the limits on some assets while the others keep their weights. Those are in others, which has 0 for the chosen assets.
func (l *Limits) around(dst *Limits, assets []int, others []float64) {
	dst.Min, dst.Max = pick(dst.Min, l.Min, assets), pick(dst.Max, l.Max, assets)
	dst.Groups, dst.outer = vec.Resize(dst.Groups, len(l.Groups)), l.outer
	floor := 0.0
	if l.isSigned() {
		floor = math.Inf(-1)
	}
	for k, g := range l.Groups {
		taken := g.sum(others)
		dst.Groups[k] = Group{Assets: dst.Groups[k].Assets[:0], Min: max(g.Min-taken, floor), Max: max(g.Max-taken, floor)}
	}
	p := l.space()
	p.groupOf = l.groupNumbers(p.groupOf)
	for j, i := range assets {
		for k := p.groupOf[i]; k < len(dst.Groups); k = l.enclosing(k) {
			dst.Groups[k].Assets = append(dst.Groups[k].Assets, j)
		}
	}
}

// pick returns, in dst, the values at some indices.
func pick(dst, values []float64, indices []int) []float64 {
	dst = vec.Resize(dst, len(indices))
	for j, i := range indices {
		dst[j] = values[i]
	}
	return dst
}
