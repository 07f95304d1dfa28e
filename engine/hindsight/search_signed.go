package hindsight

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/backtest/engine"
	"example.com/backtest/engine/internal/account"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// fewerSignedAssetsSupport is fewerAssetsSupport for a signed search, whose moves keep to the limits by themselves.
const fewerSignedAssetsSupport = fewerAssetsSupport | engine.Leverage | engine.BorrowingCosts | engine.WeightLimits

// A signedSearch is a search among long-short portfolios.
type signedSearch struct {
	search
	set   simplex.Signed
	split simplex.Split
	face  simplex.Face
}

// searchSigned climbs from the concave optimum, the best single asset and crp's weights, the richest first. Its result is
// never below those three.
func searchSigned(ctx context.Context, s *engine.Simulator, set simplex.Signed, concave, gradient []float64) ([]float64, error) {
	n, best := len(concave), floats.MaxIdx(assetLogWealth(s))
	f := &signedSearch{search: search{ctx: ctx, sim: s, gradient: gradient}, set: set}
	f.assets, f.vary = promisingOnEachSide(concave, gradient, best), f.tradeAsset
	f.split.Reset(set, n)
	single := make([]float64, n)
	single[best] = set.Long - set.Short
	starts := []trial{f.try(concave), f.tryNearest(single), f.try(f.equalWeights())}
	if set.AnyNet {
		starts = append(starts, f.tryNearest(make([]float64, n)))
	}
	f.allotTrials()
	short := f.trials >= shortTrials
	if short && n <= 3 {
		starts = append(starts, f.bestOfGrid(n)...)
	}
	if safe := slices.MinFunc(starts, richerFirst); starts[0].isRuined() && !safe.isRuined() {
		starts[0] = f.approach(safe, concave)
	}
	if s.Uses().Within(fewerSignedAssetsSupport) && len(f.assets) < n {
		starts = f.leaveOutOthers(starts)
	}
	return f.climbFrom(starts, short)
}

// leaveOutOthers goes on to simulate only the assets that are varied, unless the richest start holds others. It returns
// the starts that are left.
func (f *signedSearch) leaveOutOthers(starts []trial) []trial {
	holdsOthers := func(t trial) bool {
		others := slices.Clone(t.weights)
		for _, i := range f.assets {
			others[i] = 0
		}
		return floats.Norm(others, 1) > account.Negligible
	}
	if holdsOthers(slices.MinFunc(starts, richerFirst)) {
		return starts
	}
	columns := slices.Clone(f.assets)
	if f.set.AnyNet {
		columns = append(columns, len(f.gradient)-1) // CASH
	}
	f.sim = f.sim.Only(columns...)
	return slices.DeleteFunc(starts, holdsOthers)
}

// equalWeights returns crp's. They are scaled within the limits, unless only the engine's scaling at each close gives what crp holds.
func (f *signedSearch) equalWeights() []float64 {
	equal := evenWeights(f.sim, f.set)
	scaled := slices.Clone(equal)
	f.set.Scale(scaled, nil)
	if f.sim.Timeline().IsWhole() && f.split.Contains(scaled) {
		return scaled
	}
	return equal
}

// promisingOnEachSide returns the assets of the concave optimum and the best single one, and then those that the optimum
// came nearest to buying or to shorting.
func promisingOnEachSide(concave, gradient []float64, best int) []int {
	sizes, negated := make([]float64, len(concave)), make([]float64, len(concave))
	for i, weight := range concave {
		sizes[i], negated[i] = math.Abs(weight), -gradient[i]
	}
	assets := promisingAssets(sizes, gradient, best)
	for _, i := range promisingAssets(sizes, negated, best) {
		if !slices.Contains(assets, i) {
			assets = append(assets, i)
		}
	}
	return assets
}

func (t trial) isRuined() bool { return math.IsInf(t.logWealth, -1) }

func (f *signedSearch) tryNearest(weights []float64) trial {
	f.split.Project(weights)
	return f.try(weights)
}

// bestOfGrid returns the best few projections of a grid, since there may be several peaks, or few weights that survive.
func (f *signedSearch) bestOfGrid(n int) []trial {
	const steps = 8
	var trials []trial
	for point := range int(math.Pow(steps+1, float64(n))) {
		weights := make([]float64, n)
		for i := range weights {
			weights[i] = float64(point%(steps+1))/steps*(f.set.Long+f.set.Short) - f.set.Short
			point /= steps + 1
		}
		if f.set.AnyNet || math.Abs(vec.Sum(weights)-f.set.Long+f.set.Short) <= (f.set.Long+f.set.Short)/(2*steps) {
			trials = append(trials, f.tryNearest(weights))
		}
	}
	return bestFew(trials)
}

// approach bisects the way from weights that survive to ruinous ones, for as long as that gains.
func (f *signedSearch) approach(best trial, ruinous []float64) trial {
	for range 20 {
		middle := floats.AddTo(make([]float64, len(ruinous)), best.weights, ruinous)
		vec.Scale(middle, middle, 0.5)
		if t := f.try(middle); t.logWealth > best.logWealth {
			best = t
		} else {
			ruinous = middle
		}
	}
	return best
}

// tradeAsset trades an asset against each group of partners in turn.
func (f *signedSearch) tradeAsset(best trial, asset int, step float64) trial {
	for _, partners := range f.partners(best.weights, asset) {
		best = f.lineSearch(best, f.trade(best.weights, asset, partners), step)
	}
	return best
}

// partners returns the other assets that are on no bound, by block and side. If a side has none, the position that the
// concave problem values least stands in. No assets at all stand for cash.
func (f *signedSearch) partners(weights []float64, asset int) (groups [][]int) {
	f.split.FindFace(&f.face, weights)
	ends := []int{0}
	for _, block := range f.face.Blocks {
		ends = append(ends, block.To)
	}
	ends = append(ends, len(f.face.Free))
	for _, side := range []float64{1, -1} {
		before := len(groups)
		isNoPartner := func(i int) bool { return i == asset || side*weights[i] <= 0 }
		for k, to := range ends[1:] {
			group := slices.DeleteFunc(slices.Clone(f.face.Free[ends[k]:to]), isNoPartner)
			if len(group) > 0 {
				groups = append(groups, group)
			}
		}
		weakest := asset
		for i := range weights {
			if !isNoPartner(i) && (weakest == asset || side*f.gradient[i] < side*f.gradient[weakest]) {
				weakest = i
			}
		}
		if len(groups) == before && weakest != asset {
			groups = append(groups, []int{weakest})
		}
	}
	if f.set.AnyNet {
		groups = append(groups, nil)
	}
	return groups
}

// trade returns the line on which an asset is bought and its partners are sold, in proportion to their weights. It ends at
// the edge of the feasible set, or where a position is closed, since the log wealth has a corner there.
func (f *signedSearch) trade(from []float64, asset int, partners []int) line {
	direction, total := make([]float64, len(from)), 0.0
	for _, i := range partners {
		total += from[i]
	}
	if len(partners) > 0 && math.Abs(total) < account.Negligible {
		return line{}
	}
	for _, i := range partners {
		direction[i] = -from[i] / total
	}
	direction[asset] = 1
	l := line{at: func(move float64) []float64 {
		return floats.AddScaledTo(make([]float64, len(from)), from, move, direction)
	}}
	reach := func(sign float64) float64 {
		inside, outside := 0.0, f.set.Long+f.set.Short
		for _, closing := range []float64{-sign * from[asset], sign * total} {
			if closing > account.Negligible {
				outside = min(outside, closing)
			}
		}
		if f.split.Contains(l.at(sign * outside)) {
			return outside
		}
		for outside-inside > 1e-13*(1+inside) {
			if move := (inside + outside) / 2; f.split.Contains(l.at(sign * move)) {
				inside = move
			} else {
				outside = move
			}
		}
		if inside < 1e-9 {
			return 0
		}
		return inside - simplex.Slack // which the set allows for rounding
	}
	l.least, l.most = -reach(-1), reach(1)
	if l.most == 0 { // a line search starts upward
		vec.Scale(direction, direction, -1)
		l.least, l.most = 0, -l.least
	}
	return l
}
