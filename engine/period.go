package engine

import (
	"io"
	"math"

	"example.com/backtest/engine/internal/account"
	"example.com/backtest/engine/record"
)

// These are the steps of a period. Runs, experts and [Simulator.Next] all take them in this order:
//
//	enterClose   assets list and delist, and accounts open
//	decide       the strategy names a target, which becomes an order, of which the account plans its trade
//	advance      the account trades and pays, and prices move
//	Observe      only then does the strategy see the move

// enterClose brings in the latest close's listings and delistings, and opens the accounts if scoring starts there.
func (u *Universe) enterClose() {
	if now := u.at.Now; now == u.at.Epoch.End || now == u.sim.rules.ScoreFrom { // a test that the compiler can inline
		u.change()
	}
}

func (u *Universe) change() {
	if u.at.Now == u.at.Epoch.End {
		u.at.NextEpoch()
	}
	if u.at.Now == u.sim.rules.ScoreFrom {
		for _, r := range u.routers {
			r.Reopen()
		}
	}
}

// A trader is a strategy with its account.
type trader struct {
	strategy Strategy
	traits   Traits
	universe *Universe
	account  *account.Router
	view     Close
	// The account opens at the close opensAt. opensFrom is the first close whose target it may open on, even when it trades
	// one period late.
	opensFrom, opensAt int
	decisions          []bool // the simulator's
	mayHoldCash, isOwn bool
	mayFail            bool
	failure            *Failure
	// rounded holds the target with any weights below [Rounding] dropped. It is nil unless the run has leverage, or the
	// strategy is a user's and limits or absences may scale its weights.
	rounded []float64

	named   account.Target // by the strategy, at the latest close
	planned *account.Order // by the account

	// These are nil unless something needs them.
	recorder *record.Recorder
	weights  []float64 // those held during the last period
}

// newTrader starts a strategy. Unless limitsTrades is set, its account has no band and no cap on turnover.
func (u *Universe) newTrader(entry Entry, timetable *account.Timetable, limitsTrades bool) (*trader, error) {
	strategy, err := entry.New(u)
	if err != nil {
		return nil, err
	}
	t := &trader{strategy: strategy, traits: TraitsOf(strategy), universe: u, isOwn: entry.IsOwn}
	t.opensFrom, t.opensAt, t.decisions = timetable.Opening, timetable.Opening, u.sim.decisions
	if _, closes := strategy.(io.Closer); closes && entry.IsOwn {
		u.reacts.startsOnce = true
	}
	terms := u.terms(t.traits)
	if !limitsTrades {
		terms.Band, terms.MaxTurnover = 0, 0
	}
	t.account = u.openAccount(terms, timetable)
	t.mayFail = entry.MayFail
	t.view = Close{universe: u, router: t.account}
	t.mayHoldCash = t.traits.HoldsCash || u.sim.cashColumn >= 0
	if timetable != u.sim.prompt { // an expert's account has no delay, and no copy that trades a period later
		t.opensFrom -= timetable.Delay + 1
	}
	if entry.IsOwn && (u.limits != nil || len(u.sim.absences) > 0) {
		u.TrackValues(&t.rounded, 0)
	}
	return t, nil
}

func (u *Universe) terms(traits Traits) account.Terms {
	s := u.sim
	var leverage *account.Leverage
	if u.signed != nil {
		leverage = &account.Leverage{Set: u.signed, MarginSpread: math.Log1p(s.rules.MarginSpread)}
		leverage.BorrowFees, leverage.SameFee = s.borrowFees, s.sameBorrowFee
	}
	return account.Terms{
		Leverage: leverage, Cursor: u.at, Costs: s.Costs(), Limits: u.limits, Band: s.rules.Band, MaxTurnover: s.rules.MaxTurnover,
		MayUnderflow: s.uses.Has(Underflow), KeepsLastTarget: s.uses.Has(Live), PassesTargets: s.uses.Within(passingSupports),
		NoStartingWeights: traits.NoStartingWeights, MixesSleeves: traits.MixesSleeves, BuysAtOnce: traits.buysAtOnce,
	}
}

func (u *Universe) openAccount(terms account.Terms, timetable *account.Timetable) *account.Router {
	r := account.NewRouter(terms, timetable)
	u.routers = append(u.routers, r)
	return r
}

// look brings the strategy's view up to the latest close.
func (t *trader) look() *Close {
	at, c := t.universe.at, &t.view
	c.Number, c.InCash = at.Now-at.Origin, t.account.InCash
	c.Opens = at.Now <= t.opensAt && t.opensFrom <= at.Now || c.Number == 0
	c.Decides = t.decisions[at.Now] || c.Number == 0
	return c
}

// decide asks the strategy for its target at a close, and plans the account's trade.
func (t *trader) decide(c *Close) error {
	weights, err := t.strategy.Target(c)
	if err == nil {
		err = t.plan(weights)
	}
	if err != nil {
		return t.outliveFailure(weights, err)
	}
	return nil
}

func (t *trader) plan(weights []float64) error {
	if err := t.setTarget(weights); err != nil {
		return err
	}
	t.planned = t.account.Plan(t.account.Route(&t.named))
	return nil
}

// setTarget checks a strategy's weights, and takes them as its target.
func (t *trader) setTarget(weights []float64) error {
	if t.universe.signed != nil {
		return t.setSignedTarget(weights)
	}
	if err := t.named.Set(weights, t.universe.Size(), t.mayHoldCash); err != nil {
		return err
	}
	if t.rounded != nil && weights != nil {
		t.named.DropBelow(t.rounded, Rounding)
	}
	return nil
}

// advance carries out the planned trade and lets prices move. It returns the factor by which wealth grew after costs.
func (t *trader) advance(m *account.Move) (growth float64) {
	a := t.account
	if t.weights == nil {
		return a.Advance(t.planned, m, nil)
	}
	if t.recorder != nil {
		t.recorder.BeforeTrade(&t.named, t.planned, m)
	}
	growth = a.Advance(t.planned, m, t.weights)
	if i := t.universe.Cash(); i >= 0 && !a.InCash {
		t.weights[i] += a.CashShare
	}
	if t.recorder != nil {
		t.recorder.AfterMove(m, growth, t.weights)
	}
	return growth
}

func (t *trader) release() error { return CloseStrategy(t.strategy) }

// CloseStrategy closes a strategy that is an [io.Closer], as one that wraps it must.
func CloseStrategy(strategy Strategy) error {
	if closer, ok := strategy.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
