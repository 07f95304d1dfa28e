package account

import "example.com/backtest/internal/vec"

// sellDelisted turns delisted assets into money at their last prices.
func (a *Account) sellDelisted() {
	e := a.Cursor.Epoch
	for k, i := range e.Delisted {
		a.sell(int(e.DelistedColumns[k]), a.held[i])
	}
}

// sell adds to the proceeds what some value of a market column fetches.
func (a *Account) sell(column int, value float64) {
	if value == 0 {
		return
	}
	money := a.money / a.total // of a unit of value
	a.sold += value
	a.proceeds += value - a.OfColumn(column, a.Cursor.Now, money).Cost(0, value)
	if a.Audit != nil {
		a.Audit(column, value*money)
	}
}

// MustTrade reports that there are proceeds to invest, or a withdrawal to pay, whatever the strategy asks.
func (a *Account) MustTrade() bool { return a.sold > 0 || a.proceeds < 0 }

// reinvest spreads the proceeds over the tradable holdings, or equally if there are none. Other cash stays cash.
func (a *Account) reinvest(idle *Order) *Order {
	o := a.own.idleAt(idle)
	a.spare = append(a.spare[:0], a.held...)
	o.setTradable(a.spare, 0, Negligible*a.total)
	invested := o.Sum + a.proceeds
	if o.Weights == nil {
		a.Cursor.FillInvestments(a.spare, 1)
		o.setTradable(a.spare, 0, 0)
	}
	if a.cash > 0 && invested > 0 {
		o.Cash = a.cash / invested * o.Sum
	}
	return o
}

// waitWithProceeds is a drift in which nothing can be bought with the proceeds, so they earn as cash does.
func (a *Account) waitWithProceeds(m *Move, during []float64) (growth float64) {
	proceeds := max(a.proceeds, 0)
	after := vec.Sum(a.held) + a.cash + proceeds
	a.Kept = min(after/a.total, 1)
	if after == 0 {
		clear(during)
		return 0
	}
	a.total, a.inLogs = after, false
	a.drift(m, during)
	a.CashShare += proceeds / after
	a.proceeds = proceeds / after * m.Cash
	a.sold = a.proceeds
	a.total += a.proceeds
	return a.Kept * a.total
}
