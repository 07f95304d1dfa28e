package reports

import (
	"cmp"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/ledger"
)

// A TradesFile writes trades.csv while a run goes on: each online strategy's weights, traded in whole lots.
type TradesFile struct {
	*WeightsFile
	market *data.Market
	terms  ledger.Terms
}

// NewTradesFile starts trades.csv.
func NewTradesFile(f *Folder, m *data.Market, terms ledger.Terms) (*TradesFile, error) {
	if _, err := ledger.Open(m, terms); err != nil {
		return nil, err
	}
	w := &WeightsFile{folder: f, calendar: calendarOf(m), parts: map[int]weightsPart{}}
	when := "date"
	if m.Times == nil {
		when = "close"
	}
	if w.out, w.err = f.Create("trades.csv"); w.err == nil {
		header := NewCSVWriter(w.out)
		header.Text("strategy", when, "asset", "shares", "price", "value", "fee", "cash")
		header.EndRow()
		w.err = header.Flush()
	}
	return &TradesFile{w, m, terms}, w.err
}

// Watch is for [engine.Options].
func (t *TradesFile) Watch(index int, label string) func(engine.Holding) error {
	if label == engine.BCRPLabel || label == engine.BestStockLabel { // they may hold assets that have no price
		return func(engine.Holding) error { return nil }
	}
	rows, partErr := t.addPart(index)
	account, err := ledger.Open(t.market, t.terms)
	if err = cmp.Or(partErr, err); err != nil {
		return func(engine.Holding) error { return err }
	}
	return func(h engine.Holding) error {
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
		if rows.Err() != nil {
			return t.folder.unwritable(rows.Err())
		}
		return err
	}
}
