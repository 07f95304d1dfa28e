// Package ledger turns weights into orders for whole lots, and keeps the cash in exact decimals.
//
// Every amount is a whole number of cents, rounded against the account: a purchase and a fee up, a sale
// down. So the amounts add up exactly, and without [Leverage] the cash never falls below zero.
package ledger

import (
	"fmt"
	"math"

	"github.com/shopspring/decimal"

	"example.com/backtest/data"
	"example.com/backtest/internal/exact"
	"example.com/backtest/internal/listing"
	"example.com/backtest/internal/vec"
	"example.com/backtest/option"
)

// mostWealth is the most that an account may hold. Without a cap, its exact decimals would grow ever longer and slower.
const mostWealth = 1e100

// An Account holds cash and shares of a market's assets.
type Account struct {
	market        *data.Market
	lot, minTrade exact.Number
	live          bool
	impact        func(asset, at int) float64
	fees          []float64
	feeRates      []exact.Number // the fees as decimals
	cash          exact.Number
	shares        []exact.Number
	counts        []float64 // the shares as floats, for planning
	status        *listing.Status
	now           int // the close of the last trade
	plan          []position
	cuts          cuts
	booked        []Booking // by the last trade
	// reserve is the weight that the last trade left in cash.
	reserve float64
	// adjustments holds each asset's adjusted price over its quoted one, as of the shares held.
	adjustments []float64
	cashGrowth  []float64

	// These are set only with leverage.
	leverage    *Leverage
	periodYears []float64
	ruined      bool
}

// Terms are what an account starts with and pays.
type Terms struct {
	// Cash must be a whole number of cents. A live account's may be negative, for a withdrawal that its first trade pays
	// or, with Leverage, for a debt.
	Cash decimal.Decimal
	// Lot is the number of shares in which orders are placed.
	Lot decimal.Decimal
	// MinTrade is the least value of an order. An asset whose order would be smaller is left alone.
	MinTrade decimal.Decimal
	// Fees holds each asset's fee per unit of value traded, or is nil.
	Fees []float64
	// Impact, unless it is nil, returns an asset's impact rate at a close, or NaN if it has no volume.
	// Trading an amount of money D costs rate * D^1.5.
	Impact func(asset, at int) float64
	// CashGrowth, unless it is nil, is the factor by which cash grows in each period from the close Opening on.
	CashGrowth []float64
	Opening    int
	// Leverage, unless it is nil, lets holdings and cash be negative.
	Leverage *Leverage
	// Holdings holds each asset's shares, or is nil.
	Holdings []decimal.Decimal
	// Live marks orders that will really be placed, so none may be for a delisted asset.
	Live bool
}

// Check refuses terms that cannot be traded with.
func (t Terms) Check() error {
	if t.Cash.IsNegative() && !t.Live || !t.Cash.Equal(t.Cash.Round(cents)) {
		return fmt.Errorf("the capital is %s; it must be 0 or more, in whole cents", t.Cash)
	}
	if !t.Lot.IsPositive() {
		return fmt.Errorf("the lot is %s; it must be above 0", t.Lot)
	}
	if t.MinTrade.IsNegative() {
		return fmt.Errorf("the least trade is %s; it must be 0 or more", t.MinTrade)
	}
	for _, fee := range t.Fees {
		if !(fee >= 0 && fee < 1) {
			return fmt.Errorf("a fee is %g; it must be 0 or more, and under 1", fee)
		}
	}
	return t.Leverage.check()
}

// Open returns an account on a market that has its prices.
func Open(m *data.Market, terms Terms) (*Account, error) {
	if m.PricedCloses() == 0 {
		return nil, option.Errorf("orders in shares need prices, and these data are relatives or returns; " +
			"give a file of prices, or leave out {Capital}")
	}
	if err := terms.Check(); err != nil {
		return nil, err
	}
	n := len(m.Assets)
	if terms.Fees != nil && len(terms.Fees) != n || terms.Holdings != nil && len(terms.Holdings) != n {
		return nil, fmt.Errorf("%d fees and %d holdings for %d assets; give one of each for every asset, or none",
			len(terms.Fees), len(terms.Holdings), n)
	}
	a := &Account{
		market: m, status: listing.New(n, m.Absences), now: terms.Opening,
		lot: exact.Of(terms.Lot), minTrade: exact.Of(terms.MinTrade), live: terms.Live,
		impact: terms.Impact, fees: make([]float64, n), feeRates: make([]exact.Number, n),
		cash: exact.Of(terms.Cash.Round(cents)), cashGrowth: terms.CashGrowth, reserve: 1,
		shares: make([]exact.Number, n), counts: make([]float64, n), adjustments: make([]float64, n),
	}
	for i, fee := range terms.Fees {
		a.fees[i], a.feeRates[i] = fee, exact.OfFloat(fee)
	}
	if l := terms.Leverage; l != nil {
		if l.BorrowFees != nil && len(l.BorrowFees) != n {
			return nil, fmt.Errorf("%d borrow fees for %d assets; give one for every asset, or none", len(l.BorrowFees), n)
		}
		a.leverage, a.periodYears = l, m.PeriodYears()
	}
	for i, shares := range terms.Holdings {
		if shares.IsNegative() && a.leverage == nil {
			return nil, fmt.Errorf("the holding of %q is %s; it must be 0 or more", m.Assets[i], shares)
		}
		a.shares[i], a.counts[i] = exact.Of(shares), shares.InexactFloat64()
	}
	return a, nil
}

// HasImpact reports whether orders pay for market impact.
func (a *Account) HasImpact() bool { return a.impact != nil }

// Price returns an asset's quoted price at a close. For a live account the price of CASH is 1, so that its shares are
// money, whatever interest CASH has earned since the data began.
func (a *Account) Price(at, asset int) float64 {
	if a.live && a.market.IsCash(asset) {
		return 1
	}
	return a.market.QuotedPrice(at, asset)
}

// Cash returns the cash.
func (a *Account) Cash() decimal.Decimal { return a.cash.Decimal().Round(cents) }

// Shares returns the holding of an asset.
func (a *Account) Shares(asset int) decimal.Decimal { return a.shares[asset].Decimal() }

// Values returns the worth of each holding at the market's last prices.
func (a *Account) Values() []float64 {
	values := make([]float64, len(a.counts))
	for i, count := range a.counts {
		values[i] = count * a.Price(a.market.PricedCloses()-1, i)
	}
	return values
}

// Unpriced returns the assets that are held and have no price at the market's last close.
func (a *Account) Unpriced() (assets []int) {
	for _, absence := range a.market.Absences {
		if absence.Until > a.market.Periods() && a.counts[absence.Asset] != 0 {
			assets = append(assets, absence.Asset)
		}
	}
	return assets
}

// Trade moves as near to the weights as whole lots allow, at the prices of a close, and returns the
// orders: any income since the last trade, the sales, and then the purchases. Weights that sum to less than 1 leave
// the rest in cash. It leaves halted assets alone. Delisted ones are sold at their last price, unless
// the terms are live. Closes must ascend from call to call.
//
// With [Leverage] the weights are signed shares of wealth. The cash is 1 less their sum, and any weight of the asset
// CASH is ignored. An account that is worth nothing is refused if it is live, and is otherwise [Account.Ruined].
func (a *Account) Trade(at int, weights []float64) (orders []Order, err error) {
	booked, err := a.Book(at, weights)
	for i := range booked {
		orders = append(orders, booked[i].order())
	}
	return orders, err
}

// Book is [Account.Trade] for a long history. Its result lasts until the next call.
func (a *Account) Book(at int, weights []float64) ([]Booking, error) {
	n := len(a.shares)
	sum, least, _ := vec.Range(weights)
	if len(weights) != n || !(math.Abs(sum) <= math.MaxFloat64) || least < 0 && a.leverage == nil {
		return nil, fmt.Errorf("a trade needs a finite weight for each of the %d assets, and without leverage none may be negative", n)
	}
	if last := a.market.PricedCloses() - 1; at < a.now || at > last {
		return nil, fmt.Errorf("close %d is not from %d to %d", at, a.now, last)
	}
	a.booked = a.booked[:0]
	a.collectIncome(at)
	a.now = at
	a.status.Advance(at)
	a.choose(at, weights)
	for replan := true; replan; {
		if err := a.sizeOrders(weights); err != nil {
			return nil, err
		}
		replan = a.dropSmallOrders()
	}
	for _, sign := range []int{-1, 1} {
		for j := range a.plan {
			if o := &a.plan[j].order; o.Shares.Sign() == sign {
				a.book(o)
			}
		}
	}
	return a.booked, nil
}

// book carries out an order, and notes it with the balance.
func (a *Account) book(o *Booking) {
	a.cash = a.cash.Sub(o.cost())
	a.booked = append(a.booked, *o)
	a.booked[len(a.booked)-1].Cash = a.cash
	if o.Asset == Interest {
		return
	}
	if a.counts[o.Asset] == 0 {
		a.adjustments[o.Asset] = a.adjustment(a.now, o.Asset)
	}
	a.shares[o.Asset] = a.shares[o.Asset].Add(o.Shares)
	a.counts[o.Asset] = a.shares[o.Asset].Float()
}
