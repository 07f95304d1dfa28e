// Package orders writes the CSV columns that trades.csv and the orders of next have in common.
package orders

import (
	"example.com/backtest/internal/exact"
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
func EndRow(w *table.CSV, a *ledger.Account, o *ledger.Booking, quantities ...exact.Number) {
	for _, quantity := range quantities {
		w.Exact(quantity, 0)
	}
	for _, amount := range []exact.Number{o.Value, o.Fee, o.Cash} {
		w.Exact(amount, 2)
	}
	if a.HasImpact() {
		w.Exact(o.Impact, 2)
	}
	w.EndRow()
}
