// Package orders writes the CSV columns that trades.csv and the orders of next have in common.
package orders

import (
	"github.com/shopspring/decimal"

	"example.com/backtest/ledger"
	"example.com/backtest/reports/table"
)

// Headings returns the first headings, followed by those of the amounts that [EndRow] writes.
func Headings(a *ledger.Account, first ...string) []string {
	if a.HasImpact() {
		return append(first, "value", "fee", "cash", "impact")
	}
	return append(first, "value", "fee", "cash")
}

// EndRow ends an order's row: some exact quantities, and then its amounts of money, to two decimals.
func EndRow(w *table.CSV, a *ledger.Account, o ledger.Order, quantities ...decimal.Decimal) {
	for _, quantity := range quantities {
		w.Verbatim(quantity.String())
	}
	for _, amount := range []decimal.Decimal{o.Value, o.Fee, o.Cash} {
		w.Verbatim(amount.StringFixed(2))
	}
	if a.HasImpact() {
		w.Verbatim(o.Impact.StringFixed(2))
	}
	w.EndRow()
}
