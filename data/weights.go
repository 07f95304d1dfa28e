package data

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/internal/vec"
)

// A Signal is a portfolio to trade to at a close.
type Signal struct {
	Close int
	// Weights has an entry for each of the market's assets, and sums to 1.
	Weights []float64
}

// ReadWeights reads a user's strategy: a row of weights per date, traded at that date's close or the
// next, or per from_close. Signals come in order of their closes, with the last row for each. Of the
// options it uses Stdin, Formats, Jobs and DateOrder, and Decimal if the file leaves that open.
func ReadWeights(path string, m *Market, o Options) ([]Signal, error) {
	w := &weightsFile{market: m}
	signals, err := w.read(path, &o)
	if err != nil {
		return nil, inFile(path, err)
	}
	return signals, nil
}

type weightsFile struct {
	*records
	market    *Market
	fromClose *column
	weights   []*column
	assets    []int // the market's column for each of weights
}

func (w *weightsFile) read(path string, o *Options) (signals []Signal, err error) {
	o.SkipHash, o.KeepPrices, o.decimalIsHint = true, false, true
	if w.records, err = readRecords(context.Background(), path, o, o.jobs(), w.prepare); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(w.records.assets, func(n int32) bool { return n != w.records.assets[0] }); i >= 0 {
		return nil, fmt.Errorf("line %d starts a second strategy, %s after %s; keep the rows of one",
			w.lines[i], quote(w.names[w.records.assets[i]]), quote(w.names[w.records.assets[0]]))
	}
	w.dividePercents()
	closes, order, err := w.closes(o.DateOrder)
	if err != nil {
		return nil, err
	}
	n := len(w.market.Assets)
	if err := checkTable(len(order), n); err != nil {
		return nil, err
	}
	room := make([]float64, len(order)*n)
	for k, record := range order {
		signal := Signal{closes[record], room[k*n : (k+1)*n : (k+1)*n]}
		if trades, err := w.fill(signal.Weights, record, len(signals) > 0); err != nil {
			return nil, err
		} else if !trades || signal.Close > w.market.Periods() {
			continue
		}
		if last := len(signals) - 1; last >= 0 && signals[last].Close == signal.Close {
			signals = signals[:last]
		}
		signals = append(signals, signal)
	}
	if len(signals) == 0 {
		return nil, errors.New("no row has weights to trade by the data's last close; check its dates")
	}
	return signals, nil
}

func (w *weightsFile) prepare(p *plan) error {
	if p.headerRow < 0 {
		return errors.New("has no header; name the date column and the assets on its first line")
	}
	known, folded := map[string]int{}, map[string]int{}
	for i, name := range w.market.Assets {
		known[name], folded[fold(name)] = i, i
	}
	for i := range p.columns {
		c := &p.columns[i]
		asset, isAsset := known[c.name]
		if !isAsset {
			asset, isAsset = folded[fold(unguarded(c.name))]
		}
		switch name := strings.ToLower(c.name); {
		case name == "from_close" && w.fromClose == nil:
			w.fromClose = p.take(c)
		case name == "strategy" && p.asset == nil && (!isAsset || c.isText()):
			c.role, p.asset = assetRole, c
		case c.role != skipRole && (!isAsset || c.role != indexRole):
		case isAsset && slices.Contains(w.assets, asset):
			return fmt.Errorf("%s: an earlier column has this asset too; remove one", c.place(p.above[p.headerRow].line))
		case isAsset:
			w.weights, w.assets = append(w.weights, p.take(c)), append(w.assets, asset)
		case c.name == "" && c.isEmpty():
			c.role = remarkRole
		case c.isText() && c.field.role == assetField:
			return fmt.Errorf("%s: has a row per date and asset; pivot it to a row per date with a column per asset", c.place(p.above[p.headerRow].line))
		case strings.EqualFold(c.name, CashAsset):
			return fmt.Errorf("%s: the data has no such asset; add it with --cash", c.place(p.above[p.headerRow].line))
		default:
			return fmt.Errorf("%s: the data has no such asset; it has %s", c.place(p.above[p.headerRow].line), listed(w.market.Assets))
		}
	}
	p.seal()
	switch {
	case w.fromClose != nil:
		p.datesOptional = true
	case p.date == nil:
		return errors.New("has no column of dates; add date, period or from_close")
	case w.market.Times == nil && p.numeric != periodNumbers:
		return errors.New("has dates, but the data has none; give a period or from_close column instead")
	}
	return nil
}

// fill sets the weights of a record, and reports whether it asks for a trade. Rows of zeros stay
// in cash until some row has invested.
func (w *weightsFile) fill(weights []float64, record int, invested bool) (trades bool, err error) {
	row, line := w.cells[record*len(w.values):], int(w.lines[record])
	const dust = 1e-9 // as an optimiser leaves it
	sum, held := 0.0, 0
	for i, c := range w.weights {
		if value := row[c.slot]; value < -dust || value > math.MaxFloat64 {
			return false, fmt.Errorf("%s: the weight %v is not between 0 and 1; short positions are not supported", c.place(line), value)
		} else if value > 0 {
			weights[w.assets[i]], sum, held = value, sum+value, held+1
		}
	}
	if held == 0 && (w.fromClose != nil || countPresent(row[:len(w.values)]) == 0) {
		return false, nil
	}
	off, cash := math.Abs(sum-1), len(weights)-1
	isWhole := off <= 1e-6 || off <= roundingError(weights, held)
	switch {
	case w.market.hasCash && sum < 1-1e-6 && (!isWhole || !slices.Contains(w.assets, cash)):
		weights[cash], sum = weights[cash]+1-sum, 1
	case held == 0 && !invested:
		return false, nil
	case !isWhole:
		return false, fmt.Errorf("line %d: the weights sum to %.6g, not 1; correct them, or give --cash to hold any rest as %s", line, sum, CashAsset)
	}
	vec.Scale(weights, weights, 1/sum)
	return true, nil
}

// roundingError bounds what rounding can do to the sum of held weights, given their decimals. Those
// count as at least two, since 0.5 is how most programs write 0.50.
func roundingError(weights []float64, held int) float64 {
	scale := 100.0
	for _, weight := range weights {
		for scale < 1e9 && math.Abs(weight*scale-math.Round(weight*scale)) > 1e-6 {
			scale *= 10
		}
	}
	return min(float64(held)*0.5/scale, 0.05) + 1e-12
}
