package reports

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/shopspring/decimal"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/ledger"
	"example.com/backtest/reports/table"
)

// Next is a strategy's decision at a market's last close, with any orders that an account has placed for it.
type Next struct {
	Label    string
	Market   *data.Market
	Rules    engine.Rules
	Decision *engine.Decision
	// Account may be nil.
	Account *ledger.Account
	Orders  []ledger.Order
}

// Trades reports whether the decision asks for a trade.
func (n Next) Trades() bool {
	return n.Decision.Action == engine.Trade || n.Decision.Action == engine.BuyIn
}

// MarshalJSON gives what the CSV does not say.
func (n Next) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Trades bool     `json:"trades"`
		Lines  []string `json:"lines"`
	}{n.Trades(), n.Lines()})
}

// Lines says which close the decision is as of, and when to trade or why not.
func (n Next) Lines() []string {
	last, label := n.Market.Periods(), text.Printable(n.Label)
	when := "at that close"
	if n.Rules.Delay > 0 {
		when = text.Count(n.Rules.Delay, "close") + " later"
	}
	line := "As of " + n.Market.CloseName(last) + ": "
	switch n.Decision.Action {
	case engine.Trade:
		line += fmt.Sprintf("trade to the target of %s %s.", label, when)
	case engine.BuyIn:
		line += fmt.Sprintf("the account holds nothing that is listed, so buy the target of %s at once.", label)
	case engine.NoTarget:
		line += fmt.Sprintf("no trade, since %s asks for none. The weights are the holdings.", label)
	case engine.NoPrice:
		line += fmt.Sprintf("no trade, since no asset in the target of %s has a price. The weights are the holdings.", label)
	case engine.WithinBand:
		line += fmt.Sprintf("no trade, since every weight is within the band of the target of %s. The weights are the holdings.", label)
	case engine.NoRoom:
		line += "no trade, since holdings without a price leave no way to meet the limits. The weights are the holdings."
	case engine.OffSchedule:
		line += fmt.Sprintf("no trade, since the schedule has none %s. The weights are the newest target of %s. The last target that fell due was as of %s; make sure that you traded it.",
			when, label, n.Market.CloseName(n.Decision.LastScheduled))
	}
	if n.Account == nil {
		return []string{line}
	}
	lines := []string{line}
	for _, asset := range n.Account.Unpriced() {
		lines = append(lines, fmt.Sprintf("%s has no price at that close, so its %s shares are left alone.", text.Printable(n.Market.Assets[asset]), n.Account.Shares(asset)))
	}
	if n.Trades() {
		lines = append(lines, fmt.Sprintf("%s, with %s left in cash.", text.Count(len(n.Orders), "order"), n.Account.Cash().StringFixed(2)))
	}
	if n.Decision.Action == engine.Trade && n.Rules.Delay > 0 && len(n.Orders) > 0 {
		lines = append(lines, "The shares are for today's holdings and prices, and know of no order that is still waiting. Keep the weights, and size the orders on the day.")
	}
	return lines
}

// WriteCSV writes each asset's weight, and with an account its orders.
func (n Next) WriteCSV(out io.Writer) error {
	if n.Account == nil {
		w := table.NewCSV(out, "asset", "weight")
		for i, name := range n.Market.Assets {
			w.Text(text.Printable(name))
			w.Float(n.Decision.Weights[i])
			w.EndRow()
		}
		return w.Flush()
	}
	return n.writeOrders(out)
}

// writeOrders writes the orders, and then the assets that were left alone.
func (n Next) writeOrders(out io.Writer) error {
	m, orders := n.Market, slices.Clone(n.Orders)
	ordered := make([]bool, len(m.Assets))
	for _, o := range orders {
		ordered[o.Asset] = true
	}
	for i := range m.Assets {
		if !ordered[i] {
			orders = append(orders, ledger.Order{Asset: i, Price: decimal.NewFromFloat(n.Account.Price(m.Periods(), i)), Cash: n.Account.Cash()})
		}
	}
	w := table.NewCSV(out, orderHeadings(n.Account, "asset", "weight", "price", "held", "position", "shares")...)
	for _, o := range orders {
		position := n.Account.Shares(o.Asset)
		w.Text(text.Printable(m.Assets[o.Asset]))
		w.Float(n.Decision.Weights[o.Asset])
		endOrder(w, n.Account, o, o.Price, position.Sub(o.Shares), position, o.Shares)
	}
	return w.Flush()
}

func orderHeadings(a *ledger.Account, first ...string) []string {
	if a.HasImpact() {
		return append(first, "value", "fee", "cash", "impact")
	}
	return append(first, "value", "fee", "cash")
}

// endOrder ends an order's row: some exact quantities, and then its amounts in cents.
func endOrder(w *table.CSV, a *ledger.Account, o ledger.Order, quantities ...decimal.Decimal) {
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
