package account

import (
	"math"

	"example.com/backtest/internal/cost"
	"example.com/backtest/internal/vec"
)

// An Account holds the listed assets and cash.
type Account struct {
	Terms
	// InCash holds until the first purchase, and Ruined from a total loss on.
	InCash, Ruined bool
	// Of the last period: the share of wealth that its costs left, Σ|w - h| with cash, and the share held in cash.
	Kept, Moved, CashShare float64
	// Positions are those of the last period, with Leverage. Their sides are measured only if the weights were asked for.
	Positions Positions
	// Verdict is what became of the last order.
	Verdict Verdict
	// Audit, if not nil, is told the money of each trade.
	Audit func(column int, money float64)

	// Values are in an arbitrary unit, in which the wealth is total. With impact, money is that wealth in money.
	held               []float64
	cash, total, money float64
	// sold is the value of the delisted assets that are still to be reinvested, and proceeds what they fetched after costs.
	sold, proceeds float64
	// unfinished reports that the cap on turnover has kept the account from its last target.
	unfinished bool

	costs       cost.Model
	constraints *constraints // nil if no rule depends on the holdings
	logs        []float64    // see driftInLogs
	inLogs      bool
	frozen      []float64 // the values of the halted holdings during a trade, or else scratch space
	spare       []float64
	own         Order // one that the account makes for itself
}

// Open returns an account in cash.
func Open(terms Terms) *Account {
	a, at := &Account{Terms: terms}, terms.Cursor
	at.OnChange(a.sellDelisted)
	at.TrackValues(&a.held, 0)
	if _, _, highest := vec.Range(terms.Fees); highest > 0 {
		at.TrackRates(&a.costs.Fees, terms.Fees)
	}
	if terms.MayUnderflow {
		at.TrackValues(&a.logs, math.Inf(-1))
	}
	if terms.Limits != nil || terms.Band > 0 || terms.MaxTurnover > 0 {
		a.constraints = &constraints{}
	}
	a.reset()
	return a
}

func (a *Account) reset() {
	clear(a.held)
	a.cash, a.total, a.money = 1, 1, a.AUM
	a.sold, a.proceeds = 0, 0
	a.InCash = true
	a.Ruined, a.unfinished, a.inLogs = false, false, false
}

// HoldAs gives the account the holdings of another on the same cursor, which has no leverage and no impact.
func (a *Account) HoldAs(other *Account) {
	copy(a.held, other.held)
	a.cash, a.total = other.cash, other.total
	a.sold, a.proceeds = other.sold, other.proceeds
	a.InCash, a.Ruined = other.InCash, other.Ruined
}

// Weights writes the shares of wealth before trading.
func (a *Account) Weights(dst []float64) {
	for i, value := range a.held {
		dst[i] = value / a.total
	}
}

// CostModel returns what the account pays for trading shares of its wealth at the latest close.
func (a *Account) CostModel() cost.Model {
	return cost.Model{Fees: a.costs.Fees, Impact: a.Cursor.Epoch.ImpactAt(a.Cursor.Now), Scale: math.Sqrt(a.money)}
}

// ShareOfCash returns that of the wealth before trading, the asset CASH included.
func (a *Account) ShareOfCash() float64 {
	if i := a.Cursor.Cash(); i >= 0 {
		return (a.cash + a.held[i]) / a.total
	}
	return a.cash / a.total
}

// WeightsAfter writes the shares of wealth that an order would give before costs, and returns that of cash.
func (a *Account) WeightsAfter(dst []float64, o *Order) (cash float64) {
	if a.Leverage != nil {
		return a.signedWeightsAfter(dst, o)
	}
	if o.Weights == nil {
		a.Weights(dst)
		return (a.cash + a.sold) / a.total
	}
	tradable := 1.0
	for _, i := range o.halted {
		tradable -= a.held[i] / a.total
	}
	scale := max(tradable, 0) / (o.Sum + o.Cash)
	vec.Scale(dst, o.Weights, scale)
	for _, i := range o.halted {
		dst[i] = a.held[i] / a.total
	}
	return scale * o.Cash
}

// Plan returns what the account makes of an order, given its holdings.
func (a *Account) Plan(o *Order) *Order {
	if a.PassesTargets {
		return o
	}
	return a.replan(o)
}

func (a *Account) replan(o *Order) *Order {
	if a.constraints == nil && !o.Resumes && !a.MustTrade() {
		return o
	}
	a.Verdict = Verdict{}
	if a.Ruined || o.Resumes && !a.unfinished {
		o = a.own.idleAt(o)
	}
	reinvests := o.Weights == nil && a.MustTrade() && a.Leverage == nil
	if reinvests {
		o = a.reinvest(o)
	}
	if o.Weights == nil || a.constraints == nil {
		return o
	}
	o = a.constrain(o, reinvests)
	if reinvests {
		a.Verdict.wanted = nil
	} else {
		a.unfinished = a.Verdict.Capped || a.unfinished && a.Verdict.NoRoom
	}
	return o
}

// Advance carries out a planned order and then applies a period's move. It returns the factor by which wealth
// grew, after costs, and writes the weights held during the period to during, unless that is nil.
func (a *Account) Advance(o *Order, m *Move, during []float64) (growth float64) {
	a.Kept, a.Moved, a.CashShare = 1, 0, 0
	switch {
	case a.Ruined:
		clear(during)
		a.Positions = Positions{}
		return 1
	case a.Leverage != nil:
		growth = a.advanceSigned(o, m, during)
	case o.Weights != nil:
		growth = a.trade(o, m, during)
	case a.sold > 0:
		growth = a.waitWithProceeds(m, during)
	case m.UnderflowRisk && a.cash == 0:
		growth = a.driftInLogs(m.Relatives, during)
	default:
		growth = a.drift(m, during)
	}
	return a.settle(growth)
}

// settle ends a period with some growth, which may be a total loss.
func (a *Account) settle(growth float64) float64 {
	a.money *= growth
	if growth == 0 {
		a.ruin()
	}
	return growth
}

func (a *Account) ruin() {
	clear(a.held)
	a.cash, a.sold, a.proceeds = 0, 0, 0
	a.total, a.Ruined, a.unfinished = 1, true, false
}

// drift is a period without a trade: h ← h x / (h·x).
func (a *Account) drift(m *Move, during []float64) (growth float64) {
	scale := 1 / a.total
	if during != nil {
		vec.Scale(during, a.held, scale)
	}
	a.CashShare = a.cash * scale
	a.cash = a.CashShare * m.Cash
	a.total = vec.Product(a.held, a.held, m.Relatives, scale) + a.cash
	return a.total
}
