package account

import (
	"fmt"

	"example.com/backtest/internal/vec"
)

// Holdings are what someone really holds.
type Holdings struct {
	// Listed holds the value of each listed asset. Leavers holds, by market column, those of the assets that
	// have a price but may no longer be held.
	Listed, Leavers []float64
	// Cash is negative for money that is to be withdrawn.
	Cash float64
}

// TakeOver puts real holdings in the place of the simulated ones. Their cash stays cash as far as the simulated
// account has any, and the rest is invested with the next trade.
func (r *Router) TakeOver(h Holdings) error {
	positions := vec.Sum(h.Listed) + vec.Sum(h.Leavers)
	total := positions + h.Cash
	if h.Cash < 0 && !(total > 0) {
		return fmt.Errorf("a withdrawal of %.2f takes all of the %.2f that can be sold", -h.Cash, positions)
	}
	if positions == 0 && (r.IsInvested() || r.InCash || total == 0) {
		r.Reopen()
	} else {
		r.replaceHoldings(h, total)
	}
	if r.AUM > 0 {
		r.money = total
	}
	for column, value := range h.Leavers {
		r.sell(column, value)
	}
	return nil
}

// IsInvested reports that the account holds anything but cash.
func (a *Account) IsInvested() bool { return a.ShareOfCash() < 1-Negligible }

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
