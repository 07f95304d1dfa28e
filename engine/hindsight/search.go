package hindsight

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/backtest/engine"
	"example.com/backtest/engine/internal/account"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

const (
	// maxCandidates is how many assets beyond those of the concave optimum the search tries.
	maxCandidates = 16
	// A search simulates about searchCells periods times assets, in a number of trials within these bounds.
	searchCells          = 1e7
	minTrials, maxTrials = 100, 3000
	// shortTrials is the number of trials from which a history counts as short.
	shortTrials = 1000
	// periodCells is the work of a period that does not depend on the assets, counted in assets.
	periodCells = 32
)

// fewerAssetsSupport holds the features under which a search may simulate only the assets whose weights it varies.
const fewerAssetsSupport = engine.Fees | engine.Impact | engine.TradeLimits | engine.Scheduled | engine.Delayed | engine.LateOpening |
	engine.Interest | engine.Underflow

// A search looks for the best fixed weights by simulation, where their log wealth is not concave.
type search struct {
	ctx      context.Context
	sim      *engine.Simulator
	limits   *simplex.Limits
	gradient []float64 // of the concave problem at its optimum
	assets   []int     // whose weights it varies
	// vary returns the best that it finds by varying one asset's weight.
	vary   func(from trial, asset int, step float64) trial
	trials int // left
	growth []float64
	halts  *haltModel // nil unless it can stand in for costly simulations
	err    error
}

// A trial is some weights with their log wealth.
type trial struct {
	weights   []float64
	logWealth float64
}

func richerFirst(a, b trial) int { return cmp.Compare(b.logWealth, a.logWealth) }

// searchBCRP climbs from the concave optimum, the best single asset and equal weights, the richest first.
// Its result is never below those three.
func searchBCRP(ctx context.Context, s *engine.Simulator, concave, gradient []float64) ([]float64, error) {
	n, single := len(concave), assetLogWealth(s)
	f := &search{ctx: ctx, sim: s, limits: s.WholeLimits(), gradient: gradient}
	f.assets = promisingAssets(concave, gradient, floats.MaxIdx(single))
	f.vary = f.varyWeight
	if trialCells(s) > searchCells {
		f.halts = newHaltModel(s)
	}
	equal := simplex.EqualWeights(n)
	if s.Timeline().IsWhole() && !f.limits.Contains(equal) { // otherwise only the engine's scaling at each close gives what crp holds
		f.limits.Scale(equal, 1)
	}
	starts := []trial{f.try(concave), f.try(f.project(withWeight(concave, floats.MaxIdx(single), 1))), f.try(equal)}
	if s.Uses().Within(fewerAssetsSupport) && len(f.assets) < n && slices.MinFunc(starts, richerFirst).logWealth > starts[2].logWealth {
		f.sim, starts = s.Only(f.assets...), starts[:2] // no other asset will have any weight
	}
	cells := f.allotTrials()

	// An asset that is not always listed is worth more, or less, as a fixed weight than bought and held.
	for _, a := range s.Absences() {
		if a.Gone < a.Until && a.Until > s.Rules().ScoreFrom && a.Gone < s.Market().Periods() {
			single[a.Asset] = math.Inf(-1)
		}
	}
	if len(s.Absences()) > 0 {
		starts = append(starts, f.try(f.project(withWeight(concave, floats.MaxIdx(single), 1))))
	}
	short := f.trials >= shortTrials
	if n <= 3 && (short || len(s.Absences()) > 0 && cells < searchCells/20) {
		f.trials = maxTrials
		starts = append(starts, f.bestOfLattice(n)...)
	}
	return f.climbFrom(starts, short)
}

// trialCells returns the work of one simulation.
func trialCells(s *engine.Simulator) int { return s.Periods()*periodCells + s.Timeline().Cells() }

// allotTrials sets how many are left, and returns the work of each.
func (f *search) allotTrials() (cells int) {
	cells = trialCells(f.sim)
	f.trials = min(max(searchCells/cells, minTrials), maxTrials)
	return cells
}

// climbFrom climbs from some starts, the richest first, while trials are left, and returns the best weights.
func (f *search) climbFrom(starts []trial, short bool) ([]float64, error) {
	lastStep := 0.02
	if short { // it is cheap to play, and its log wealth is far from smooth
		lastStep = 2e-4
	}
	slices.SortStableFunc(starts, richerFirst)
	for i := range starts {
		starts[i] = f.climb(starts[i], lastStep)
		if f.trials < minTrials {
			break
		}
	}
	return slices.MinFunc(starts, richerFirst).weights, f.err
}

// promisingAssets returns those of the concave optimum by weight, the best single asset, and then those
// that the optimum came nearest to holding.
func promisingAssets(concave, gradient []float64, best int) []int {
	var held, others []int
	for i, weight := range concave {
		if weight > 0 || i == best {
			held = append(held, i)
		} else {
			others = append(others, i)
		}
	}
	slices.SortStableFunc(held, func(i, j int) int { return cmp.Compare(concave[j], concave[i]) })
	slices.SortStableFunc(others, func(i, j int) int { return cmp.Compare(gradient[j], gradient[i]) })
	return append(held, others[:min(len(others), maxCandidates)]...)
}

func (f *search) try(weights []float64) trial {
	f.trials--
	if logWealth, ok := f.halts.logWealth(weights); ok {
		return trial{weights, logWealth}
	}
	outcome, err := f.sim.Play(f.ctx, engine.FixedEntry(engine.BCRPLabel, weights), engine.Recording{Growth: f.growth})
	if err != nil {
		f.trials, f.err = 0, err
		return trial{weights, math.Inf(-1)}
	}
	f.growth = outcome.Growth
	return trial{weights, outcome.LogWealth}
}

// bestOfLattice returns the best few portfolios of up to three assets on a lattice, since there may be
// several peaks. It is finest near the edges, where the ratio of two tiny weights can decide
// what the proceeds of a delisting buy.
func (f *search) bestOfLattice(n int) []trial {
	const steps = 16
	var trials []trial
	for i := range steps + 1 {
		for j := range steps + 1 - i {
			weights := []float64{math.Pow(float64(i), 3), math.Pow(float64(j), 3), math.Pow(float64(steps-i-j), 3)}
			if vec.Sum(weights[n:]) == 0 {
				vec.Scale(weights, weights, 1/vec.Sum(weights))
				trials = append(trials, f.try(f.project(weights[:n])))
			}
		}
	}
	return bestFew(trials)
}

func bestFew(trials []trial) []trial {
	const kept = 4
	slices.SortStableFunc(trials, richerFirst)
	return trials[:min(kept, len(trials))]
}

// climb is coordinate ascent. Each round varies the held assets' weights, by steps that shrink once they
// gain little. The other assets are tried only when those have settled.
func (f *search) climb(best trial, lastStep float64) trial {
	round := func(step float64, held bool) (gain float64) {
		before := best.logWealth
		for _, i := range f.assets {
			if f.trials > 0 && best.weights[i] != 0 == held {
				best = f.vary(best, i, step)
			}
		}
		return best.logWealth - before
	}
	for step := 0.1; f.trials > 0; {
		switch gain := round(step, true); {
		case gain > max(step*step, 1e-7):
		case step > lastStep:
			step /= 10
		case !(round(step, false) > 0):
			return best
		}
	}
	return best
}

// varyWeight varies one asset's weight, with the others in proportion.
func (f *search) varyWeight(from trial, asset int, step float64) trial {
	weight := from.weights[asset]
	least, most := f.bounds(asset)
	at := func(move float64) []float64 { return f.withinLimits(from.weights, asset, weight+move) }
	return f.lineSearch(from, line{at, least - weight, most - weight}, step)
}

// A line has the weights for each move from least to most. The move 0 is among those.
type line struct {
	at          func(move float64) []float64
	least, most float64
}

// lineSearch takes a step each way, and then goes to the top of the parabola through the three points.
func (f *search) lineSearch(from trial, l line, step float64) trial {
	best := from
	gainAt := func(move float64) float64 {
		t := f.try(l.at(move))
		if t.logWealth > best.logWealth+1e-12 {
			best = t
		}
		return t.logWealth - from.logWealth
	}
	up, down := min(step, l.most), max(-step, l.least)
	if up < account.Negligible {
		return from // the other assets' searches cover this
	}
	rise := gainAt(up) / up
	if down > -account.Negligible {
		if !(rise > 0) {
			return best
		}
		down = min(10*up, l.most)
		if down == up {
			return best
		}
	}
	// gain = slope × move - curvature × move²
	curvature := (gainAt(down)/down - rise) / (up - down)
	slope := rise + curvature*up
	move := math.Copysign(1, slope)
	if curvature > 0 {
		move = slope / (2 * curvature)
	}
	move = min(max(move, l.least), l.most)
	if move != up && move != down && math.Abs(move) > account.Negligible {
		gainAt(move)
	}
	return best
}

func (f *search) bounds(asset int) (least, most float64) {
	if f.limits == nil {
		return 0, 1
	}
	return f.limits.Min[asset], f.limits.Max[asset]
}

// withinLimits is withWeight, but the assets that are on their bounds stay there. If all are, the one that
// the concave problem values least gives way.
func (f *search) withinLimits(weights []float64, asset int, weight float64) []float64 {
	if f.limits == nil {
		return withWeight(weights, asset, weight)
	}
	shares, weakest := make([]float64, len(weights)), asset
	for i, w := range weights {
		least, most := f.bounds(i)
		if i == asset || w < least+account.Negligible {
			continue
		}
		if w < most-account.Negligible {
			shares[i] = w
		}
		if weakest == asset || f.gradient[i] < f.gradient[weakest] {
			weakest = i
		}
	}
	if vec.Sum(shares) == 0 {
		shares[weakest] = 1
	}
	changed := make([]float64, len(weights))
	vec.AddScaled(changed, weights, shares, (weights[asset]-weight)/vec.Sum(shares), 0)
	changed[asset] = weight
	f.limits.Project(changed)
	return changed
}

func (f *search) project(weights []float64) []float64 {
	if !f.limits.Contains(weights) {
		f.limits.Project(weights)
	}
	return weights
}

// withWeight returns a portfolio with one weight replaced, and the others scaled to make up the rest.
func withWeight(weights []float64, asset int, weight float64) []float64 {
	changed := slices.Clone(weights)
	changed[asset] = 0
	if rest := vec.Sum(changed); rest > 0 {
		vec.Scale(changed, changed, max(1-weight, 0)/rest)
	}
	changed[asset] = weight
	return changed
}
