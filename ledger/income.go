package ledger

import (
	"math"

	"github.com/shopspring/decimal"

	"example.com/backtest/internal/cost"
	"example.com/backtest/internal/exact"
)

// adjustment is an asset's adjusted price over its quoted one. It changes with each split and dividend.
func (a *Account) adjustment(at, asset int) float64 {
	return a.market.Price(at, asset) / a.market.QuotedPrice(at, asset)
}

// collectIncome books the interest, splits and dividends since the last trade. Quoted prices show none of them.
func (a *Account) collectIncome(at int) {
	interest, borrowFees := a.accrued(at)
	if size := math.Abs(interest); size >= 0.01 && size < mostWealth {
		a.book(&Booking{Asset: Interest, Value: received(interest)})
	}
	for i, fee := range borrowFees {
		if fee > 0 && fee < mostWealth {
			a.book(&Booking{Asset: i, Fee: received(-fee)})
		}
	}
	lot := a.lot.Float()
	for i, count := range a.counts {
		if count == 0 || a.adjustments[i] == 0 {
			continue
		}
		// A relative change below this may be only the rounding of the two prices. It is booked once it has grown.
		const rounding = 1e-4
		gained := math.Abs(count) * (a.adjustment(at, i)/a.adjustments[i] - 1)
		if !(math.Abs(gained) > rounding*math.Abs(count) && gained < mostWealth) {
			continue
		}
		// The gain is paid in whole lots, and the rest in cash. A short position owes what a long one would get.
		shares := exact.OfFloat(math.Floor(gained/lot + 1e-9)).Mul(a.lot)
		if least := a.shares[i].Abs().Neg(); shares.Less(least) {
			shares = least
		}
		rest := max(gained-shares.Float(), 0) * a.Price(at, i)
		if count < 0 {
			shares, rest = shares.Neg(), -rest
		}
		a.book(&Booking{Asset: i, Shares: shares, Value: received(rest)})
		a.adjustments[i] = a.adjustment(at, i)
	}
}

// accrued returns the interest and each asset's borrow fee from the last trade to a close. A live account's balance
// has them already.
func (a *Account) accrued(at int) (interest float64, borrowFees []float64) {
	switch {
	case a.leverage == nil:
		return a.interest(at), nil
	case a.live || a.ruined:
		return 0, nil
	}
	return a.financing(at)
}

// financing is accrued for an account with leverage. In each period, with the risk-free growth R and that period's
// margin spread s and borrow fees f,
//
//	cash ← cash R - s max(-cash, 0) - Σ f max(-value, 0)
func (a *Account) financing(at int) (interest float64, borrowFees []float64) {
	cash, borrowFees := a.cash.Float(), make([]float64, len(a.counts))
	for t := a.now; t < at; t++ {
		earned := min(cash, 0) * cost.RatePer(a.leverage.MarginSpread, a.periodYears[t])
		if a.cashGrowth != nil {
			earned += cash * (a.cashGrowth[t] - 1)
		}
		interest += earned
		cash += earned
		for i, yearly := range a.leverage.BorrowFees {
			if a.counts[i] < 0 && yearly > 0 {
				// The shares are those of the last trade, so their price follows the adjusted one since then.
				price := a.Price(a.now, i) * a.market.Price(t, i) / a.market.Price(a.now, i)
				fee := -a.counts[i] * price * cost.RatePer(yearly, a.periodYears[t])
				borrowFees[i] += fee
				cash -= fee
			}
		}
	}
	return interest, borrowFees
}

// interest returns what the cash has earned from the last trade to a close. It earns nothing if the last weights
// were fully invested, since it is then only the remainder of buying whole lots.
func (a *Account) interest(at int) float64 {
	if a.cashGrowth == nil || a.reserve <= 0 || a.cash.Sign() <= 0 {
		return 0
	}
	growth := 1.0
	for _, factor := range a.cashGrowth[a.now:at] {
		growth *= factor
	}
	return a.cash.Float() * (growth - 1)
}

// received returns the value of an order that brings in some money.
func received(money float64) exact.Number {
	return roundUp(exact.Of(decimal.NewFromFloat(-money).Round(2*cents + 2))) // the first rounding drops the float's error
}
