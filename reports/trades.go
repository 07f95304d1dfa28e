package reports

import (
	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/ledger"
)

// A TradesFile writes trades.csv while a run goes on: each online strategy's weights, traded in whole lots.
type TradesFile struct {
	*streamedFile
	market *data.Market
	terms  ledger.Terms
}

// NewTradesFile starts trades.csv.
func NewTradesFile(f *Folder, m *data.Market, terms ledger.Terms) (*TradesFile, error) {
	if _, err := ledger.Open(m, terms); err != nil {
		return nil, err
	}
	when := "date"
	if m.Times == nil {
		when = "close"
	}
	w := newStreamedFile(f, "trades.csv", calendarOf(m), []string{"strategy", when, "asset", "shares", "price", "value", "fee", "cash"})
	return &TradesFile{w, m, terms}, w.err
}

// Watch is for [engine.Options].
func (t *TradesFile) Watch(index int, label string) func(engine.Holding) error {
	if label == engine.BCRPLabel || label == engine.BestStockLabel { // no one could have placed their orders
		return func(engine.Holding) error { return nil }
	}
	account, _ := ledger.Open(t.market, t.terms) // NewTradesFile has tried it
	return t.watcher(index, func(rows *CSVWriter, h engine.Holding) error {
		if !h.Traded {
			return nil
		}
		orders, err := account.Trade(h.Close, h.Weights)
		for _, o := range orders {
			rows.Text(label)
			rows.period(t.calendar, h.Close)
			rows.Text(t.market.Assets[o.Asset])
			rows.decimals(o.Shares, o.Price)
			rows.money(o.Value, o.Fee, o.Cash)
			rows.EndRow()
		}
		return err
	})
}
