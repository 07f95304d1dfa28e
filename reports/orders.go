package reports

import (
	"io"
	"slices"

	"github.com/shopspring/decimal"

	"example.com/backtest/data"
	"example.com/backtest/ledger"
)

// WriteWeights writes each asset's weight as CSV.
func WriteWeights(out io.Writer, assets []string, weights []float64) error {
	w := NewCSVWriter(out)
	w.Text("asset", "weight")
	w.EndRow()
	for i, name := range assets {
		w.Text(Printable(name))
		w.Float(weights[i])
		w.EndRow()
	}
	return w.Flush()
}

// WriteOrders writes as CSV the orders that an account has just placed at a market's last close, and
// then the assets that it left alone.
func WriteOrders(out io.Writer, m *data.Market, weights []float64, account *ledger.Account, orders []ledger.Order) error {
	prices, ordered := m.Prices[len(m.Prices)-len(m.Assets):], make([]bool, len(m.Assets))
	for _, o := range orders {
		ordered[o.Asset] = true
	}
	orders = slices.Clone(orders)
	for i, price := range prices {
		if !ordered[i] {
			orders = append(orders, ledger.Order{Asset: i, Price: decimal.NewFromFloat(price), Cash: account.Cash()})
		}
	}
	w := NewCSVWriter(out)
	w.Text("asset", "weight", "price", "held", "position", "shares", "value", "fee", "cash")
	w.EndRow()
	for _, o := range orders {
		position := account.Shares(o.Asset)
		w.Text(Printable(m.Assets[o.Asset]))
		w.Float(weights[o.Asset])
		w.decimals(o.Price, position.Sub(o.Shares), position, o.Shares)
		w.money(o.Value, o.Fee, o.Cash)
		w.EndRow()
	}
	return w.Flush()
}

func (w *CSVWriter) decimals(values ...decimal.Decimal) {
	for _, value := range values {
		w.buffer = append(w.cell(), value.String()...)
	}
}

func (w *CSVWriter) money(amounts ...decimal.Decimal) {
	for _, amount := range amounts {
		w.buffer = append(w.cell(), amount.StringFixed(2)...)
	}
}
