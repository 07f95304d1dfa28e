// Package nextreport shows what a strategy would trade at the last close: its advice, weights and orders.
package nextreport

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/shopspring/decimal"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/exact"
	"example.com/backtest/internal/text"
	"example.com/backtest/ledger"
	"example.com/backtest/reports/internal/orders"
	"example.com/backtest/reports/table"
)

// A Report is a strategy's decision at a market's last close, and the orders that an account placed to carry it out.
type Report struct {
	Label    string
	Market   *data.Market
	Rules    engine.Rules
	Decision *engine.Decision
	// Account may be nil.
	Account *ledger.Account
	Orders  []ledger.Order
	// Splits holds the moves at the last close that look like unadjusted splits, and stop the trade.
	Splits []Split
	// LeftAlone names the holdings that were excluded from the account.
	LeftAlone []string
}

// A Split is a move of an asset that a share split of some ratio, such as 2-for-1, would explain.
type Split struct {
	Asset    int
	Relative float64
	Ratio    string
}

// Trades reports whether the decision asks for a trade.
func (r Report) Trades() bool { return r.Decision.Trades() && r.Splits == nil }

// MarshalJSON gives what the CSV lacks: whether to trade, and the [Report.Lines].
func (r Report) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Trades bool     `json:"trades"`
		Lines  []string `json:"lines"`
	}{r.Trades(), r.Lines()})
}

// Lines says which close the decision is as of, and when to trade or why not.
func (r Report) Lines() []string {
	d := r.Decision
	lines := []string{"As of " + r.Market.CloseName(r.Market.Periods()) + ": " + r.advice()}
	if d.Wait > 0 && d.Action != engine.TradeLater && d.Action != engine.NotDue && d.Action != engine.Forced && d.Action != engine.BuyIn {
		lines = append(lines, "A newer target falls due "+text.Count(d.Wait, "close")+" later.")
	}
	if r.Account == nil {
		return lines
	}
	for _, asset := range r.Account.Unpriced() {
		lines = append(lines, r.unpriced(asset))
	}
	if r.LeftAlone != nil {
		lines = append(lines, "Excluded, and so left alone and not counted: "+text.List(r.LeftAlone)+".")
	}
	if r.Trades() {
		lines = append(lines, text.Count(len(r.Orders), "order")+", with "+r.balance()+".")
	}
	if d.Action == engine.TradeLater && len(r.Orders) > 0 {
		lines = append(lines, "The shares are for today's holdings and prices, and know of no order that is still waiting. "+
			"On the day, --due sizes them anew.")
	}
	return lines
}

func (r Report) unpriced(asset int) string {
	name, shares := text.Printable(r.Market.Assets[asset]), r.Account.Shares(asset)
	if shares.IsNegative() {
		return fmt.Sprintf("%s has no price at that close, so the short position of %s shares is left alone, "+
			"and counted at its last price.", name, shares.Neg())
	}
	return fmt.Sprintf("%s has no price at that close, so its %s shares are left alone.", name, shares)
}

func (r Report) balance() string {
	cash := r.Account.Cash()
	if cash.IsNegative() && r.Rules.HasLeverage() {
		return cash.Neg().StringFixed(2) + " borrowed on margin"
	}
	return cash.StringFixed(2) + " left in cash"
}

func (r Report) advice() string {
	d, label := r.Decision, text.Printable(r.Label)
	if r.Splits != nil {
		s := r.Splits[0]
		return fmt.Sprintf("no trade, since %s moved by a factor of %.4g, which looks like a %s split that the prices are not "+
			"adjusted for. Adjust them, or give --force if the move is real. The weights are the holdings.",
			text.Printable(r.Market.Assets[s.Asset]), s.Relative, s.Ratio)
	}
	switch d.Action {
	case engine.Trade:
		if r.Rules.Delay > 0 {
			return fmt.Sprintf("trade at that close to the target of %s that has fallen due.", label)
		}
		return fmt.Sprintf("trade to the target of %s at that close.", label)
	case engine.Resume:
		return fmt.Sprintf("go on at that close toward the target of %s that the cap on turnover cut short.", label)
	case engine.CatchUp:
		return fmt.Sprintf("trade now to the target that %s had at %s, which a holiday hid as a scheduled one.",
			label, r.Market.CloseName(d.LastScheduled))
	case engine.Forced:
		return fmt.Sprintf("trade to the newest target of %s at once, as forced.", label)
	case engine.BuyIn:
		return fmt.Sprintf("the account is not invested, so trade to the target of %s at once.", label)
	case engine.Settle:
		if r.Rules.HasLeverage() {
			return fmt.Sprintf("no trade of %s is due, so only close the positions that may not be kept, against cash.", label)
		}
		return fmt.Sprintf("no target of %s is due, so only sell what may not be kept or must pay a withdrawal, "+
			"and keep the rest in proportion.", label)
	case engine.TradeLater:
		return fmt.Sprintf("trade to the target of %s %s later.", label, text.Count(d.Wait, "close"))
	case engine.NotDue:
		return fmt.Sprintf("no trade yet. The weights are the target of %s that falls due %s later: "+
			"run this again then, or give --force to trade it now.", label, text.Count(d.Wait, "close"))
	case engine.NoTarget:
		return fmt.Sprintf("no trade, since %s asks for none. The weights are the holdings.", label)
	case engine.NoPrice:
		return fmt.Sprintf("no trade, since no asset in the target of %s has a price. The weights are the holdings.", label)
	case engine.WithinBand:
		return fmt.Sprintf("no trade, since every weight is within the band of the target of %s. The weights are the holdings.", label)
	case engine.NoRoom:
		return "no trade, since holdings without a price leave no way to meet the limits. The weights are the holdings."
	default:
		return fmt.Sprintf("no trade, since the schedule has none at that close. "+
			"The weights are the newest target of %s, which --force trades. The last trade fell due at %s.",
			label, r.Market.CloseName(d.LastScheduled))
	}
}

// WriteCSV writes each asset's weight, and with an account its orders.
func (r Report) WriteCSV(out io.Writer) error {
	if r.Account == nil {
		w := table.NewCSV(out, "asset", "weight")
		for i, name := range r.Market.Assets {
			w.Text(text.Printable(name))
			w.Float(r.Decision.Weights[i])
			w.EndRow()
		}
		return w.Flush()
	}
	return r.writeOrders(out)
}

// writeOrders writes the orders, and then the assets that were left alone.
func (r Report) writeOrders(out io.Writer) error {
	m, rows := r.Market, slices.Clone(r.Orders)
	ordered := make([]bool, len(m.Assets))
	for _, o := range rows {
		ordered[o.Asset] = true
	}
	for i := range m.Assets {
		if !ordered[i] {
			price := decimal.NewFromFloat(r.Account.Price(m.Periods(), i))
			rows = append(rows, ledger.Order{Asset: i, Price: price, Cash: r.Account.Cash()})
		}
	}
	w := table.NewCSV(out, orders.Headings(r.Account, "asset", "weight", "price", "held", "position", "shares")...)
	for _, o := range rows {
		b, position := o.Booking(), exact.Of(r.Account.Shares(o.Asset))
		w.Text(text.Printable(m.Assets[o.Asset]))
		w.Float(r.Decision.Weights[o.Asset])
		orders.EndRow(w, r.Account, &b, b.Price, position.Sub(b.Shares), position, b.Shares)
	}
	return w.Flush()
}
