// Package ledger turns weights into orders for whole lots, and keeps the cash in exact decimals.
//
// Every amount is a whole number of cents, rounded against the account: a purchase and a fee up, a sale
// down. So the amounts add up exactly, and the cash never falls below zero.
package ledger

import (
	"errors"
	"fmt"

	"github.com/shopspring/decimal"

	"example.com/backtest/data"
)

// mostWealth is where an account stops: its digits, and the time for each sum, grow without bound.
const mostWealth = 1e100

// An Account holds cash and shares of a market's assets.
type Account struct {
	market   *data.Market
	lot      decimal.Decimal
	rates    []float64
	cash     decimal.Decimal
	shares   []decimal.Decimal
	counts   []float64 // the shares, for planning
	calendar calendar
	plan     []position
}

// Terms are what an account starts with and pays.
type Terms struct {
	// Cash must be a whole number of cents.
	Cash decimal.Decimal
	// Lot is the number of shares in which orders are placed.
	Lot decimal.Decimal
	// Fees holds each asset's fee per unit of value traded.
	Fees []float64
	// Holdings holds each asset's shares, or is nil.
	Holdings []decimal.Decimal
}

// Check refuses cash or a lot that cannot be traded with.
func (t Terms) Check() error {
	if t.Cash.IsNegative() || !t.Cash.Equal(t.Cash.Round(cents)) {
		return fmt.Errorf("the capital is %s; it must be 0 or more, in whole cents", t.Cash)
	}
	if !t.Lot.IsPositive() {
		return fmt.Errorf("the lot is %s; it must be above 0", t.Lot)
	}
	return nil
}

// An Order buys shares of an asset, or sells them if they are negative.
type Order struct {
	Asset int
	// Value has the sign of Shares. Cash is the balance after paying it and the fee.
	Shares, Price, Value, Fee, Cash decimal.Decimal
}

// Open returns an account on a market that has its prices.
func Open(m *data.Market, terms Terms) (*Account, error) {
	if m.Prices == nil {
		return nil, errors.New("orders in shares need prices, and these data are relatives or returns; give a file of prices, or leave out --capital")
	}
	if err := terms.Check(); err != nil {
		return nil, err
	}
	n := len(m.Assets)
	a := &Account{
		market: m, lot: terms.Lot, rates: terms.Fees, cash: terms.Cash.Round(cents),
		shares: make([]decimal.Decimal, n), counts: make([]float64, n), calendar: calendar{upcoming: m.Absences, states: make([]state, n)},
	}
	for i, shares := range terms.Holdings {
		if shares.IsNegative() {
			return nil, fmt.Errorf("the holding of %q is %s; it must be 0 or more", m.Assets[i], shares)
		}
		a.shares[i], a.counts[i] = shares, shares.InexactFloat64()
	}
	return a, nil
}

// Cash returns the cash.
func (a *Account) Cash() decimal.Decimal { return a.cash }

// Shares returns the holding of an asset.
func (a *Account) Shares(asset int) decimal.Decimal { return a.shares[asset] }

// Trade moves as near to the weights as whole lots allow, at the prices of a close, and returns the
// orders, sales first. It leaves halted assets alone and sells delisted ones at their last price.
// Closes must ascend from call to call.
func (a *Account) Trade(at int, weights []float64) ([]Order, error) {
	n := len(a.shares)
	a.calendar.advance(at)
	if err := a.draft(a.market.Prices[at*n:][:n], weights); err != nil {
		return nil, err
	}
	a.trim()
	var orders []Order
	for _, sign := range []int{-1, 1} {
		for _, p := range a.plan {
			if o := p.order; o.Shares.Sign() == sign {
				a.cash = a.cash.Sub(o.cost())
				a.shares[o.Asset] = a.shares[o.Asset].Add(o.Shares)
				a.counts[o.Asset] = a.shares[o.Asset].InexactFloat64()
				o.Cash = a.cash
				orders = append(orders, o)
			}
		}
	}
	return orders, nil
}

// cents is the number of decimals of money.
const cents = 2

func (o Order) cost() decimal.Decimal { return o.Value.Add(o.Fee) }
