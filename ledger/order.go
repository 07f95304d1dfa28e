package ledger

import (
	"github.com/shopspring/decimal"

	"example.com/backtest/data"
	"example.com/backtest/internal/exact"
)

// An Order buys shares of an asset, or sells them if Shares is negative. An order without a price is income: the shares
// and the money from splits and dividends, or the interest on cash. Where a short position or a debt
// pays that money, Value is positive. A borrow fee is the Fee of such an order.
type Order struct {
	// Asset is an index into the market's assets, or [Interest].
	Asset int
	// Value has the sign of Shares. Cash is the balance after paying it, the fee and the impact.
	Shares, Price, Value, Fee, Impact, Cash decimal.Decimal
}

// A Booking is an [Order] as the account keeps it, in numbers that take no allocation.
type Booking struct {
	Asset                                   int
	Shares, Price, Value, Fee, Impact, Cash exact.Number
}

// Interest stands in place of an asset in an [Order] that books the interest on cash.
const Interest = -1

// Name returns the name of an order's asset, which for interest is CASH.
func (o Order) Name(m *data.Market) string {
	if o.Asset == Interest {
		return data.CashAsset
	}
	return m.Assets[o.Asset]
}

// Booking returns the order as a Booking.
func (o Order) Booking() Booking {
	return Booking{o.Asset, exact.Of(o.Shares), exact.Of(o.Price), exact.Of(o.Value), exact.Of(o.Fee), exact.Of(o.Impact), exact.Of(o.Cash)}
}

func (b *Booking) order() Order {
	money := func(n exact.Number) decimal.Decimal { return n.Decimal().Round(cents) }
	return Order{b.Asset, b.Shares.Decimal(), b.Price.Decimal(), money(b.Value), money(b.Fee), money(b.Impact), money(b.Cash)}
}

func (b *Booking) cost() exact.Number { return b.Value.Add(b.Fee).Add(b.Impact) }

// cents is the number of decimals of money.
const cents = 2

// roundUp rounds an amount up to whole cents.
func roundUp(amount exact.Number) exact.Number { return amount.MulCeil(exact.OfFloat(1), cents) }
