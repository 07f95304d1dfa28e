// Package engine feeds a market to strategies one period at a time and keeps their accounts.
//
// A [Strategy] only proposes weights. It never holds the market or learns how long it is, so it
// cannot look ahead. The engine applies fees, schedules and delays, and follows assets as they list,
// halt and delist.
package engine

import (
	"context"
	"math"
	"time"

	"example.com/backtest/data"
	"example.com/backtest/internal/vec"
)

// A Strategy chooses portfolios. The engine calls Target at close 0, and then for each period
// Observe, then resizes the state that the strategy declared to its [Universe] if assets have come or
// gone, then Target. Every slice that passes between them has one element for each listed asset.
//
// A strategy that is also an [io.Closer] is closed when its run ends, for whatever reason.
type Strategy interface {
	// Observe learns from a period that has ended. It must not change or keep the period's slices.
	Observe(p *Period)
	// Target returns weights that are not negative and sum to 1, or nil for no trade. Where strategies may choose
	// cash, they may sum to less. The engine has finished with them by the next call of Observe.
	Target(c *Close) ([]float64, error)
}

// Traits say how a strategy's targets differ from the usual.
type Traits struct {
	// HoldsCash lets its weights sum to less than 1 in any run.
	HoldsCash bool
	// NoStartingWeights makes even its target of close 0 wait for the delay, in cash.
	NoStartingWeights bool
	// MixesSleeves says that its targets are the holdings of [Universe.NewSleeve] experts. Those have kept to the
	// schedule and the band, so the account does not apply them again.
	MixesSleeves bool

	// buysAtOnce spares its first purchase the delay, since that takes no information.
	buysAtOnce bool
}

// MixTraits returns those of a strategy that mixes experts. With sleeves, its first purchase is theirs.
func MixTraits(experts ...*Expert) Traits {
	traits := Traits{HoldsCash: true, MixesSleeves: true, buysAtOnce: true}
	for _, e := range experts {
		traits.NoStartingWeights = traits.NoStartingWeights || e.trader.traits.NoStartingWeights
		traits.MixesSleeves = traits.MixesSleeves && e.isSleeve
		traits.buysAtOnce = traits.buysAtOnce && e.isSleeve && e.trader.traits.buysAtOnce
	}
	return traits
}

// HasTraits is for a [Strategy] whose traits are not the zero value.
type HasTraits interface {
	Traits() Traits
}

// TraitsOf returns a strategy's traits, as one that wraps it needs.
func TraitsOf(strategy Strategy) Traits {
	if s, ok := strategy.(HasTraits); ok {
		return s.Traits()
	}
	return Traits{}
}

// An Entry is a strategy entered in a run.
type Entry struct {
	Label string
	// New returns the strategy in its starting state.
	New func(u *Universe) (Strategy, error)
	// Baseline marks an entry that is only there for comparison, and so does not compete in a verdict.
	Baseline bool
	// Needs, if not nil, estimates the memory and time that the strategy takes beyond a few vectors.
	Needs func(Size) Needs
	// IsOwn marks a user's strategy. Its weights under [Rounding] count as 0, where a limit or a halt could scale them up.
	IsOwn bool
	// FirstTarget, if not nil, returns the first close at which it has a target, for [Opening].
	FirstTarget func(*data.Market, Rules) int

	// play takes the place of New for a benchmark that is not an online strategy.
	play func(context.Context, *Simulator, Recording) (*Outcome, error)
}

// A Period is what a strategy sees of a period that has ended.
type Period struct {
	// Number counts periods from 1.
	Number int
	// Relatives holds each price over its previous one. It is 1 for a halted asset.
	Relatives []float64

	universe *Universe
}

// Past returns the relatives of the last count periods, this one included, or of all so far if there
// are fewer: one row after another, oldest first. An asset's relatives are 1 before it listed.
func (p *Period) Past(count int) []float64 { return p.universe.past(count) }

// A Close is what a strategy sees when it may trade.
type Close struct {
	// Number counts closes from 0, and so is the number of periods that have ended.
	Number int
	// InCash reports that the account has bought nothing yet.
	InCash bool
	// Opens reports that the account may open on this close's target, at once or after the delay.
	Opens bool
	// Decides reports that the target of this close may be traded. A strategy that works out its target
	// afresh can save the work at other closes, and return nil.
	Decides bool

	universe      *Universe
	router        *router
	sawAccount    bool // Held has been called
	held, volumes []float64
	priced        []int
}

// Past is like [Period.Past].
func (c *Close) Past(count int) []float64 { return c.universe.past(count) }

// Priced returns, for each asset, at how many of the last count closes it had a price, this one included.
// The slice lasts until the next call.
func (c *Close) Priced(count int) []int {
	u := c.universe
	from := max(u.now+1-count, u.origin)
	c.priced = c.priced[:0]
	for _, column := range u.epoch.columns {
		c.priced = append(c.priced, u.now+1-from-u.sim.unpricedCloses(column, from, u.now))
	}
	return c.priced
}

// InMarket returns the close's number in the market. It differs from Number only for a [FreshExpert].
func (c *Close) InMarket() int { return c.universe.now }

// Time returns the time of the close, or the zero time if it is not known.
func (c *Close) Time() time.Time {
	if times := c.universe.sim.market.Times; times != nil {
		return times[c.universe.now]
	}
	return time.Time{}
}

// Date returns the time of the close as reports write it, or "" if it is not known.
func (c *Close) Date() string {
	if at := c.Time(); !at.IsZero() {
		return at.Format(c.universe.sim.timeLayout())
	}
	return ""
}

// Volumes returns the money traded in each asset at the close, or NaN where that is not known.
func (c *Close) Volumes() []float64 {
	u := c.universe
	c.volumes = vec.Resize(c.volumes, u.Size())
	for i, column := range u.epoch.columns {
		c.volumes[i] = math.NaN()
		if all := u.sim.market.Volumes; int(column) < len(all) {
			c.volumes[i] = all[column].At(u.now)
		}
	}
	return c.volumes
}

// Held returns the share of the account's wealth in each asset before trading. Once it has bought
// something, its cash counts toward the asset CASH, if there is one.
func (c *Close) Held() []float64 {
	a := c.router.account
	c.held, c.sawAccount = vec.Resize(c.held, c.universe.Size()), true
	a.weights(c.held)
	if i := c.universe.Cash(); i >= 0 && !a.inCash {
		c.held[i] = a.shareOfCash()
	}
	return c.held
}

// Portfolio is the state that most strategies share. Embedding it provides Target.
type Portfolio struct {
	Weights []float64
}

// Init starts at equal weights, and declares them with [Universe.TrackWeights].
func (p *Portfolio) Init(u *Universe) { u.TrackWeights(&p.Weights) }

// Target returns the weights.
func (p *Portfolio) Target(*Close) ([]float64, error) { return p.Weights, nil }
