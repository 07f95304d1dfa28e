package ledger

import (
	"math"

	"github.com/shopspring/decimal"

	"example.com/backtest/data"
)

// Interest stands in place of an asset in an [Order] that books the interest on cash.
const Interest = -1

// Name returns the name of an order's asset, which for interest is CASH.
func (o Order) Name(m *data.Market) string {
	if o.Asset == Interest {
		return data.CashAsset
	}
	return m.Assets[o.Asset]
}

// adjustment is an asset's adjusted price over its quoted one. It changes with each split and dividend.
func (a *Account) adjustment(at, asset int) float64 {
	return a.market.Price(at, asset) / a.market.QuotedPrice(at, asset)
}

// collectIncome books the interest, splits and dividends since the last trade. Quoted prices show none of them.
func (a *Account) collectIncome(at int) (orders []Order) {
	if interest := a.interest(at); math.Abs(interest) >= 0.01 && interest < mostWealth {
		orders = append(orders, a.book(Order{Asset: Interest, Value: received(interest)}))
	}
	lot := a.lot.InexactFloat64()
	for i, count := range a.counts {
		if count == 0 || a.adjustments[i] == 0 {
			continue
		}
		// A relative change below this may be only the rounding of the two prices. It is booked once it has grown.
		const rounding = 1e-4
		gained := count * (a.adjustment(at, i)/a.adjustments[i] - 1)
		if !(math.Abs(gained) > rounding*count && gained < mostWealth) {
			continue
		}
		// The gain is paid in whole lots, and the rest in cash.
		shares := decimal.Max(wholeNumber(math.Floor(gained/lot+1e-9)).Mul(a.lot), a.shares[i].Neg())
		rest := max(gained-shares.InexactFloat64(), 0) * a.Price(at, i)
		orders = append(orders, a.book(Order{Asset: i, Shares: shares, Value: received(rest)}))
		a.adjustments[i] = a.adjustment(at, i)
	}
	return orders
}

// interest returns what the cash has earned from the last trade to a close. It earns nothing if the last weights
// were fully invested, since it is then only the remainder of buying whole lots.
func (a *Account) interest(at int) float64 {
	if a.cashGrowth == nil || a.reserve <= 0 || !a.cash.IsPositive() {
		return 0
	}
	growth := 1.0
	for _, factor := range a.cashGrowth[a.now:at] {
		growth *= factor
	}
	return a.cash.InexactFloat64() * (growth - 1)
}

// received returns the value of an order that brings in some money.
func received(money float64) decimal.Decimal {
	return roundUp(decimal.NewFromFloat(-money).Round(2*cents + 2)) // the first rounding drops the float's error
}
