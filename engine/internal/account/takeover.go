package account

import (
	"fmt"
	"slices"

	"example.com/backtest/internal/vec"
	"example.com/backtest/option"
)

// Holdings are what someone really holds.
type Holdings struct {
	// Listed holds the value of each listed asset. Leavers holds, by market column, those of the assets that
	// have a price but may no longer be held.
	Listed, Leavers []float64
	// Cash is negative for money that is to be withdrawn or, with [Leverage], for a debt.
	Cash float64
}

// TakeOver puts real holdings in the place of the simulated ones. Their cash stays cash as far as the simulated
// account has any, and the rest is invested with the next trade.
func (r *Router) TakeOver(h Holdings) error {
	positions := vec.Sum(h.Listed) + vec.Sum(h.Leavers)
	total := positions + h.Cash
	if r.Leverage != nil {
		return r.takeOverSigned(h, total)
	}
	if h.Cash < 0 && !(total > 0) {
		return fmt.Errorf("a withdrawal of %.2f takes all of the %.2f that can be sold", -h.Cash, positions)
	}
	if positions == 0 && (r.IsInvested() || r.InCash || total == 0) {
		r.Reopen()
	} else {
		r.replaceHoldings(h, total)
	}
	r.sellLeavers(h, total)
	return nil
}

// takeOverSigned leaves all the cash as it is. It may be a debt.
func (r *Router) takeOverSigned(h Holdings, total float64) error {
	if i := r.Cursor.Cash(); i >= 0 {
		h.Cash += h.Listed[i]
		h.Listed[i] = 0
	}
	long, short := Sides(slices.Concat(h.Listed, h.Leavers))
	switch {
	case long+short == 0 && h.Cash >= 0 && (r.IsInvested() || r.InCash || total == 0):
		r.Reopen()
	case !(total > 0):
		return option.Errorf("the account is worth %.2f, so there is nothing to invest; "+
			"{Capital} is its cash, which includes the proceeds of short sales", total)
	default:
		copy(r.held, h.Listed)
		r.cash, r.total = h.Cash, total
		r.sold, r.proceeds = 0, 0
		r.InCash, r.Ruined = false, false
	}
	r.sellLeavers(h, total)
	return nil
}

func (a *Account) sellLeavers(h Holdings, total float64) {
	if a.AUM > 0 {
		a.money = total
	}
	for column, value := range h.Leavers {
		a.sell(column, value)
	}
}

// WeightsAfterClosing writes the weights of an account with [Leverage] that only closes what may not be kept, and returns
// that of cash. The cash pays the costs, so the other positions become larger shares of the wealth.
func (a *Account) WeightsAfterClosing(dst []float64) (cash float64) {
	a.Weights(dst)
	if after := vec.Sum(a.held) + a.cash + a.proceeds; a.sold > 0 && after > 0 {
		vec.Scale(dst, a.held, 1/after)
	}
	return 1 - vec.Sum(dst)
}

// IsInvested reports that the account holds anything but cash.
func (a *Account) IsInvested() bool {
	_, short := Sides(a.held)
	return short > 0 || a.ShareOfCash() < 1-Negligible
}

func (a *Account) replaceHoldings(h Holdings, total float64) {
	// declared is the cash that is given as a holding of the asset CASH, and inAsset the part of the simulated cash that is there.
	cashAsset, declared, inAsset := a.Cursor.Cash(), 0.0, 0.0
	if cashAsset >= 0 {
		declared, inAsset = h.Listed[cashAsset], 1
		if a.cash != 0 {
			inAsset = a.held[cashAsset] / (a.held[cashAsset] + a.cash)
		}
	}
	money := h.Cash + declared
	kept := min(max(money, 0), max(a.ShareOfCash()*total, declared))
	copy(a.held, h.Listed)
	if cashAsset >= 0 {
		a.held[cashAsset] = kept * inAsset
	}
	a.cash, a.total = kept*(1-inAsset), total
	a.sold, a.proceeds = 0, money-kept
	a.InCash, a.Ruined, a.inLogs = false, false, false
}
