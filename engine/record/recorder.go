package record

import (
	"math"

	"example.com/backtest/engine/internal/account"
	"example.com/backtest/internal/vec"
)

// A Setup says what a [Recorder] is to follow.
type Setup struct {
	// Main is the strategy's account, and Late another with one more close of delay.
	Main, Late *account.Router
	// Checkpoints holds the periods at which figures are taken.
	Checkpoints []int
	// IsCash marks the market columns that are cash, and PaysFees has a 1 for those that a fee applies to.
	IsCash   []bool
	PaysFees []float64
	// FeesKeepWeights says that the account would hold the same weights at any fee, and TradesEvenWeights that it
	// would from each trade in all the assets until the next halt or delisting.
	FeesKeepWeights, TradesEvenWeights bool
	// Limits are the rules whose bindings are counted, or nil.
	Limits *Limits
	// Volume returns a market column's mean volume at a close. It is nil without market impact.
	Volume func(column, at int) float64
}

// A Recorder gathers a [Detail] during a simulation.
type Recorder struct {
	main, late *account.Router
	detail     Detail

	lateWealth vec.Compound
	byFee      *feeScenarios
	exposures  *exposures
	bindings   *bindings    // nil without limits
	impact     *impactAudit // nil without impact
	leverage   *leverage    // nil for a long-only account

	logWealth float64
	fees      payments
	// These count the periods before any total loss and those invested, and sum the figures whose means are wanted.
	solvent, cash       float64
	invested, effective float64
}

// New starts a recorder at close 0.
func New(s Setup) *Recorder {
	r := &Recorder{main: s.Main, late: s.Late, lateWealth: vec.NewCompound(), byFee: newFeeScenarios(s), exposures: newExposures(s)}
	if s.Limits != nil {
		r.bindings = newBindings(s)
	}
	if s.Main.Leverage != nil {
		r.leverage = &leverage{}
	}
	if s.Volume != nil {
		r.impact = newImpactAudit(s)
	}
	return r
}

func (r *Recorder) isScored() bool { return r.main.Cursor.Now >= r.main.Timetable.Opening }

// BeforeTrade takes the target that the strategy has named at a close, the order that the main account has planned,
// and the coming period's move.
func (r *Recorder) BeforeTrade(named *account.Target, planned *account.Order, m *account.Move) {
	lateGrowth := r.late.Advance(r.late.Plan(r.late.Route(named)), m, nil)
	if !r.isScored() {
		return
	}
	r.lateWealth.Times(lateGrowth)
	r.byFee.charge(planned)
	if r.bindings != nil {
		r.bindings.count(r.main)
	}
	if r.main.Cursor.Timeline.MayHalt() && r.main.BlockedByHalt() {
		r.detail.HaltedTrades++
	}
	if !r.main.Ruined {
		r.solvent++
	}
}

// AfterMove takes a period that the main account has been through, with its growth and the weights that it held.
func (r *Recorder) AfterMove(m *account.Move, growth float64, weights []float64) {
	if !r.isScored() {
		return
	}
	main := r.main
	if r.impact != nil {
		r.impact.follow(&main.Order, m)
	}
	logGrowth := vec.Log(growth)
	gain, logGain := growth, logGrowth // before the costs of trading
	if main.Kept < 1 && main.Kept > 0 {
		r.fees.add(1-main.Kept, r.logWealth)
		gain /= main.Kept
		logGain = vec.Log(gain)
	}
	if r.leverage != nil {
		r.leverage.periods++
		r.leverage.add(&main.Positions, r.logWealth+vec.Log(main.Kept))
	}
	r.logWealth += logGrowth
	r.byFee.follow(&main.Order, m, gain)

	cash, share := main.CashShare, 1-main.CashShare // share is the sum of the weights
	if i := main.Cursor.Cash(); i >= 0 && !main.InCash {
		cash, share = weights[i], 1
	}
	squares := r.exposures.add(weights, m.Relatives, gain, logGain)
	if r.leverage != nil { // cash is no position
		share = main.Positions.Long + main.Positions.Short
		if main.Cursor.Cash() >= 0 && share > 0 {
			squares -= cash * cash
		}
	}
	r.cash += cash
	if squares > 0 && share > 0 {
		r.invested++
		r.effective += share * share / squares
	}
}

// AtCheckpoint reports that the period which has just ended is the next checkpoint.
func (r *Recorder) AtCheckpoint() bool {
	return r.main.Cursor.Now == r.exposures.checkpoints[len(r.detail.FreeLogWealth)]
}

// Checkpoint takes the figures of one, given the strategy's bound on its regret so far.
func (r *Recorder) Checkpoint(bound float64) {
	free := r.byFee.logWealth(0)
	if r.impact != nil {
		free = r.impact.frictionless.wealth.Log()
	}
	r.detail.FreeLogWealth = append(r.detail.FreeLogWealth, free)
	r.detail.AnytimeBound = append(r.detail.AnytimeBound, bound)
	r.exposures.endStep()
	if r.leverage != nil {
		r.leverage.endStep()
	}
}

// Finish returns the detail. A scenario under the main account's own terms gets its log wealth, to the last bit.
func (r *Recorder) Finish(logWealth float64) *Detail {
	d := r.detail
	d.LogFeesPaid = r.fees.log()
	d.EffectiveAssets = r.effective / r.invested
	d.MeanCash = r.cash / r.solvent
	d.LateLogWealth = r.lateWealth.Log()
	d.FeeLogWealth = r.byFee.finish(r.main.Fees, logWealth)
	d.Contributions = r.exposures.contributions
	d.Exposures, d.Invested = r.exposures.largest()
	if r.bindings != nil {
		d.Bindings = r.bindings.shares()
	}
	if r.leverage != nil {
		d.Leverage = r.leverage.finish(r.solvent)
	}
	if r.impact != nil {
		d.LogFeesPaid = math.Log(r.impact.feesPaid)
		d.Capacity = r.impact.finish(r.main.AUM, logWealth)
	}
	return &d
}

// payments sums money in a unit that follows the wealth, since that may leave float64's range.
type payments struct{ logUnit, sum float64 }

// add takes a payment of a share of some wealth.
func (p *payments) add(share, logWealth float64) {
	if logWealth > p.logUnit+100 {
		p.sum *= math.Exp(p.logUnit - logWealth)
		p.logUnit = logWealth
	}
	p.sum += share * math.Exp(logWealth-p.logUnit)
}

func (p *payments) log() float64 { return p.logUnit + math.Log(p.sum) }
