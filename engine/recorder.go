package engine

import (
	"cmp"
	"math"
	"slices"

	"example.com/backtest/internal/vec"
)

const (
	maxCheckpoints = 200
	maxExposures   = 12
)

// checkpoints returns the periods at which details are taken.
func (s *Simulator) checkpoints() []int {
	periods := make([]int, min(s.Periods(), maxCheckpoints))
	for i := range periods {
		periods[i] = s.rules.ScoreFrom + (i+1)*s.Periods()/len(periods)
	}
	return periods
}

// A recorder gathers a [Detail] during a simulation.
type recorder struct {
	universe *Universe
	trader   *trader
	detail   Detail

	byFee      *feeScenarios
	late       *router // of the same targets, one close later
	lateWealth vec.Compound
	bindings   *bindings    // nil without limits
	impact     *impactAudit // nil without impact

	// Fees are summed in a unit that follows the wealth, since that may leave float64's range.
	logWealth, feeUnit, fees float64
	invested, effective      float64
	solvent, cash            float64 // the periods before any ruin, and the sum of their shares of cash

	checkpoints      []int
	exposure, profit []float64 // by listed asset, since the last flush
	bucket           []float64 // exposure by market column, since the last checkpoint
	shares           []share
	buckets          [][]share // for each checkpoint, the bucket's elements that are not zero
}

type share struct {
	column   int
	exposure float64
}

func newRecorder(u *Universe, t *trader) *recorder {
	s, assets := u.sim, u.sim.market.Assets
	r := &recorder{
		universe: u, trader: t, checkpoints: s.checkpoints(), byFee: newFeeScenarios(u, t.traits),
		late: newRouter(u, s.late, t.traits), lateWealth: vec.NewCompound(), bindings: newBindings(u),
	}
	if s.liquidity != nil {
		r.impact = newImpactAudit(u, t)
	}
	r.detail.Contributions = make([]float64, len(assets))
	r.bucket = make([]float64, len(assets))
	u.OnChange(func() {
		for k, i := range u.epoch.delisted {
			r.flush(i, u.epoch.delistedColumns[k])
		}
	})
	u.TrackValues(&r.exposure, 0)
	u.TrackValues(&r.profit, 0)
	return r
}

// followLate takes the late account through a period.
func (r *recorder) followLate(m move, scored bool) {
	a := r.late.account
	growth := a.advance(a.plan(r.late.route(r.trader.named)), m, nil)
	if scored {
		r.lateWealth.Times(growth)
	}
}

// beforeTrade notes a scored close's order, and what the main account has made of it.
func (r *recorder) beforeTrade() {
	t := r.trader
	r.byFee.charge(t.planned, t.account)
	if m := t.account.mandate; m != nil && m.wanted != nil {
		r.bindings.count(m.verdict)
	} else if m == nil && r.bindings != nil && t.order.weights != nil { // limits that allow every portfolio
		r.bindings.count(verdict{wanted: t.order.weights})
	}
	if t.blockedByHalt() {
		r.detail.HaltedTrades++
	}
	if !t.account.ruined {
		r.solvent++
	}
}

// record notes a scored period that the main account has just been through.
func (r *recorder) record(m move, growth float64, during []float64) {
	o := &r.trader.order
	if r.impact != nil {
		r.impact.follow(o, m)
	}

	main, logGrowth := r.trader.account, vec.Log(growth)
	gain, logGain := growth, logGrowth
	if main.kept < 1 && main.kept > 0 {
		r.payFees(1 - main.kept)
		gain /= main.kept
		logGain = vec.Log(gain)
	}
	r.logWealth += logGrowth
	r.byFee.follow(o, m, gain)

	// Each asset's part of the period's return, scaled so that the parts sum to the log return.
	scale := 0.0
	if gain == 1 {
		scale = 1
	} else if gain > 0 {
		scale = logGain / (gain - 1)
	}
	cash, outside := main.cashShare, main.cashShare // outside is the cash that is not among the weights
	if i := r.universe.Cash(); i >= 0 && !main.inCash {
		cash, outside = during[i], 0
	}
	r.cash += cash
	if squares := vec.Tally(during, r.exposure, r.profit, m.relatives, scale); squares > 0 {
		r.invested++
		r.effective += (1 - outside) * (1 - outside) / squares
	}
}

func (r *recorder) payFees(share float64) {
	if r.logWealth > r.feeUnit+100 {
		r.fees *= math.Exp(r.feeUnit - r.logWealth)
		r.feeUnit = r.logWealth
	}
	r.fees += share * math.Exp(r.logWealth-r.feeUnit)
}

// observed takes the figures of a checkpoint, once the strategy has seen the period.
func (r *recorder) observed(period int, p *simulation) {
	d := &r.detail
	if period != r.checkpoints[len(d.freeLogWealth)] {
		return
	}
	free := r.byFee.logWealth(0)
	if r.impact != nil {
		free = r.impact.frictionless.wealth.Log()
	}
	d.freeLogWealth = append(d.freeLogWealth, free)
	bound, _ := p.bound(false)
	d.AnytimeBound = append(d.AnytimeBound, bound)
	for i, column := range r.universe.epoch.columns {
		r.flush(i, column)
	}
	r.shares = r.shares[:0]
	for column, exposure := range r.bucket {
		if exposure != 0 {
			r.shares, r.bucket[column] = append(r.shares, share{column, exposure}), 0
		}
	}
	r.buckets = append(r.buckets, slices.Clone(r.shares))
}

// flush moves an asset's sums to its market column.
func (r *recorder) flush(i int, column int32) {
	r.bucket[column] += r.exposure[i]
	r.detail.Contributions[column] += r.profit[i]
	r.exposure[i], r.profit[i] = 0, 0
}

func (r *recorder) finish(logWealth float64) *Detail {
	d := r.detail
	d.LogFeesPaid = r.feeUnit + math.Log(r.fees)
	d.EffectiveAssets = r.effective / r.invested
	d.LateLogWealth = r.lateWealth.Log()
	d.MeanCash = r.cash / r.solvent
	for level, fee := range FeeLevels() {
		d.FeeLogWealth = append(d.FeeLogWealth, r.byFee.logWealth(level))
		if s := r.universe.sim; slices.Equal(s.uniformFees(fee), s.fees) {
			d.FeeLogWealth[level] = logWealth // to the last bit
		}
	}
	if r.bindings != nil {
		d.Bindings = r.bindings.shares()
	}
	if a := r.impact; a != nil {
		d.LogFeesPaid, d.Capacity = math.Log(a.feesPaid), new(a.Capacity)
		for i, size := range r.universe.sim.rules.Sizes() {
			d.Capacity.LogWealth = append(d.Capacity.LogWealth, a.sizes[i].wealth.Log())
			if size == r.universe.sim.rules.AUM {
				d.Capacity.LogWealth[i] = logWealth // to the last bit
			}
		}
	}
	d.Exposures, d.Invested = r.largestExposures()
	return &d
}

func (r *recorder) largestExposures() (exposures []Exposure, invested []float64) {
	sim := r.universe.sim
	squares, periods, previous := make([]float64, len(r.bucket)), make([]float64, len(r.checkpoints)), sim.rules.ScoreFrom
	invested = make([]float64, len(r.checkpoints))
	for k, period := range r.checkpoints {
		periods[k], previous = float64(period-previous), period
		for _, s := range r.buckets[k] {
			invested[k] += s.exposure / periods[k]
			squares[s.column] += s.exposure * s.exposure / periods[k]
		}
	}
	for asset, square := range squares {
		if square > 0 {
			exposures = append(exposures, Exposure{Asset: asset})
		}
		if sim.rules.isCash(sim.market, asset) {
			squares[asset] = math.Inf(1)
		}
	}
	slices.SortStableFunc(exposures, func(a, b Exposure) int { return cmp.Compare(squares[b.Asset], squares[a.Asset]) })
	exposures = slices.Clone(exposures[:min(len(exposures), maxExposures)])
	for i, e := range exposures {
		exposures[i].Weights = make([]float64, len(periods))
		for k := range periods {
			if at, held := slices.BinarySearchFunc(r.buckets[k], e.Asset, func(s share, column int) int { return s.column - column }); held {
				exposures[i].Weights[k] = r.buckets[k][at].exposure / periods[k]
			}
		}
	}
	return exposures, invested
}
