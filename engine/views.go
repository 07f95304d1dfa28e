package engine

import (
	"math"
	"slices"
	"time"

	"example.com/backtest/engine/internal/account"
	"example.com/backtest/internal/vec"
)

// A Period is what a strategy sees of a period that has ended.
type Period struct {
	// Number counts periods from 1.
	Number int
	// Relatives holds each price over its previous one. It is 1 for a halted asset.
	Relatives []float64
	// Slope is 0 unless the strategy is one of [GradientBooks]. The gradient of its loss is then Slope times the relatives.
	Slope float64

	universe *Universe
}

// Past returns the relatives of the last count periods, this one included, or of all so far if there
// are fewer: one row after another, oldest first. An asset's relatives are 1 before it listed.
func (p *Period) Past(count int) []float64 { return p.universe.at.Past(count) }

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

	universe                 *Universe
	router                   *account.Router
	sawAccount               bool // Held or Scheduled has been called
	held, volumes, borrowing []float64
	waiting                  account.Target
	priced                   []int
}

// Past is like [Period.Past].
func (c *Close) Past(count int) []float64 { return c.universe.at.Past(count) }

// Earlier returns, in dst, the relatives of the period that ended so many closes ago, or nil if that is before the
// first. Unlike [Close.Past], it takes the time of one row even as assets come and go.
func (c *Close) Earlier(dst []float64, closes int) []float64 {
	at := c.universe.at
	if closes < 0 || at.Now-closes <= at.Origin {
		return nil
	}
	dst = vec.Resize(dst, at.Epoch.Size)
	at.GatherPeriod(dst, at.Now-closes, at.Epoch.Columns)
	return dst
}

// PastOf is like [Close.Past] for asset i alone. It returns the relatives in dst.
func (c *Close) PastOf(dst []float64, i, count int) []float64 {
	at := c.universe.at
	first := max(at.Now-max(count, 0), at.Origin)
	dst = vec.Resize(dst, at.Now-first)
	at.GatherAsset(dst, first+1, i)
	return dst
}

// Halted returns the listed assets that cannot be traded at the close.
func (c *Close) Halted() []int32 { return slices.Clone(c.universe.at.Halted()) }

// Scheduled reports that the close is one of the account's own decisions, and not one at which [Close.Decides] holds only
// for the sake of a scenario. A strategy whose targets depend on its earlier decisions counts just these.
func (c *Close) Scheduled() bool {
	c.sawAccount = true
	return c.router.Timetable.Decides[c.universe.at.Now]
}

// Priced returns, for each asset, at how many of the last count closes it had a price, this one included.
// The slice lasts until the next call.
func (c *Close) Priced(count int) []int {
	u := c.universe
	from := max(u.at.Now+1-count, u.at.Origin)
	c.priced = c.priced[:0]
	for _, column := range u.at.Epoch.Columns {
		c.priced = append(c.priced, u.at.Now+1-from-u.sim.unpricedCloses(column, from, u.at.Now))
	}
	return c.priced
}

// InMarket returns the close's number in the market. It differs from Number only for a [FreshExpert].
func (c *Close) InMarket() int { return c.universe.at.Now }

// Time returns the time of the close, or the zero time if it is not known.
func (c *Close) Time() time.Time {
	if times := c.universe.sim.market.Times; times != nil {
		return times[c.universe.at.Now]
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
	for i, column := range u.at.Epoch.Columns {
		c.volumes[i] = math.NaN()
		if all := u.sim.market.Volumes; int(column) < len(all) {
			c.volumes[i] = all[column].At(u.at.Now)
		}
	}
	return c.volumes
}

// Held returns the share of the account's wealth in each asset before trading. Once it has bought
// something, its cash counts toward the asset CASH, if there is one.
func (c *Close) Held() []float64 {
	a := c.router.Account
	c.held, c.sawAccount = vec.Resize(c.held, c.universe.Size()), true
	a.Weights(c.held)
	if i := c.universe.Cash(); i >= 0 && !a.InCash {
		c.held[i] = a.ShareOfCash()
	}
	return c.held
}
