package ledger

import (
	"math"

	"github.com/shopspring/decimal"

	"example.com/backtest/data"
)

// Interest is the asset of the [Order] that books it.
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

// collectIncome books what the holdings have earned up to a close, and that quoted prices do not show.
func (a *Account) collectIncome(at int) (orders []Order) {
	if a.cashGrowth != nil && a.reserve > 0 && a.cash.IsPositive() { // what whole lots leave over earns nothing
		growth := 1.0
		for _, factor := range a.cashGrowth[a.now:at] {
			growth *= factor
		}
		if interest := a.cash.InexactFloat64() * (growth - 1); math.Abs(interest) >= 0.01 && interest < mostWealth {
			orders = append(orders, a.book(Order{Asset: Interest, Value: received(interest)}))
		}
	}
	lot := a.lot.InexactFloat64()
	for i, count := range a.counts {
		if count == 0 || a.adjustments[i] == 0 {
			continue
		}
		const rounding = 1e-4 // of the two prices; a change within it waits for the next
		gained := count * (a.adjustment(at, i)/a.adjustments[i] - 1)
		if !(math.Abs(gained) > rounding*count && gained < mostWealth) {
			continue
		}
		shares := decimal.Max(wholeNumber(math.Floor(gained/lot+1e-9)).Mul(a.lot), a.shares[i].Neg())
		rest := max(gained-shares.InexactFloat64(), 0) * a.Price(at, i)
		orders = append(orders, a.book(Order{Asset: i, Shares: shares, Value: received(rest)}))
		a.adjustments[i] = a.adjustment(at, i)
	}
	return orders
}

// received returns the value of an order that brings in some money.
func received(money float64) decimal.Decimal {
	return decimal.NewFromFloat(-money).Round(2*cents + 2).RoundCeil(cents).Round(cents)
}
