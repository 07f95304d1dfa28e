package data

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/records"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/text"
	"example.com/backtest/internal/vec"
	"example.com/backtest/option"
)

// A WeightsRow is a portfolio to trade to, from one row of a file.
type WeightsRow struct {
	// Close is the first close on or after Date.
	Close int
	// Date is as the file has it. It is zero if the rows go by the numbers of closes.
	Date time.Time
	// Weights has an entry for each of the market's assets, and sums to 1 unless [Options.SignedWeights] is set.
	Weights []float64
	// Line is the row's line in the file. Rounding, for signed weights, bounds the error in their sum that comes from
	// writing them with few decimals.
	Line     int
	Rounding float64
}

// ReadWeights reads a user's strategy: a row of weights per date, or per from_close. The rows are returned in order of
// their closes, and of several rows for one close only the last is kept. If the path carries ":dated=period-end", a
// row belongs to the last close on or before its date, and takes that close's date. With ":dated=held" it belongs
// to the close before its date. The options are as for [LoadReference], except that DateOrder applies to this file too.
func ReadWeights(path string, m *Market, o Options) ([]WeightsRow, error) {
	own := o.forSideFile()
	own.DateOrder = o.DateOrder
	keys := slices.Concat(textKeys, []string{"date-column", "dated"})
	return readSideFile(path, keys, own, func(path string, own Options) ([]WeightsRow, error) {
		w := &weightsFile{market: m, signed: o.SignedWeights, asHeld: own.dated == datedAsHeld, isNeverListed: o.IsNeverListed}
		return w.read(path, &own)
	})
}

// dust is the size under which a weight is taken for an optimiser's rounding.
const dust = 1e-6

type weightsFile struct {
	*records.Records
	market        *Market
	signed        bool
	asHeld        bool
	isNeverListed func(name string) bool
	fromClose     *layout.Column
	weights       []*layout.Column
	assets        []int            // the market's column for each of weights
	unlisted      []*layout.Column // of the assets that are never listed
}

func (w *weightsFile) read(path string, o *Options) (rows []WeightsRow, err error) {
	stages, err := o.forStages()
	if err != nil {
		return nil, err
	}
	stages.Source.SkipHash, stages.IsTyped = true, true
	if w.Records, err = records.Read(context.Background(), []string{path}, stages, parallel.Workers(), w.prepare); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(w.Assets, func(n int32) bool { return n != w.Assets[0] }); i >= 0 {
		return nil, fmt.Errorf("line %d starts a second strategy, %s after %s; keep the rows of one",
			w.Line(i), text.Quote(w.Names[w.Assets[i]]), text.Quote(w.Names[w.Assets[0]]))
	}
	timed, order, err := w.timeRows(o)
	if err != nil {
		return nil, err
	}
	n := len(w.market.Assets)
	if err := capacity.CheckTable(len(order), n); err != nil {
		return nil, err
	}
	var atStart error // of a row up to close 0, unless a later one takes its place
	room := make([]float64, len(order)*n)
	for k, record := range order {
		row := WeightsRow{Close: max(timed[record].Close-w.market.FirstClose, 0), Date: timed[record].Date, Line: w.Line(record)}
		if row.Close > w.market.Periods() {
			continue
		}
		row.Weights = room[k*n : (k+1)*n : (k+1)*n]
		if err := w.checkUnlisted(record); err != nil {
			if row.Close > 0 {
				return nil, err
			}
			atStart = err
			continue
		}
		if trades, err := w.fill(&row, record, len(rows) > 0); err != nil {
			return nil, err
		} else if !trades {
			continue
		}
		if last := len(rows) - 1; last >= 0 && rows[last].Close == row.Close {
			rows = rows[:last]
		}
		if row.Close == 0 {
			atStart = nil
		}
		rows = append(rows, row)
	}
	if atStart != nil {
		return nil, atStart
	}
	if len(rows) == 0 {
		return nil, errors.New("no row has weights to trade by the data's last close; check its dates")
	}
	return rows, nil
}

func (w *weightsFile) prepare(p *layout.Plan) error {
	if p.HeaderRow < 0 {
		return errors.New("has no header; name the date column and the assets on its first line")
	}
	for i := range p.Columns {
		c := &p.Columns[i]
		asset, isAsset := w.market.Find(c.Name)
		switch name := strings.ToLower(c.Name); {
		case name == "from_close" && w.fromClose == nil:
			w.fromClose = p.Take(c, layout.ForValue)
		case name == "strategy" && p.Asset == nil && (!isAsset || c.IsText()):
			c.Role, p.Asset = layout.AssetRole, c
		case c.Role != layout.SkipRole && (!isAsset || c.Role != layout.IndexRole):
		case isAsset && slices.Contains(w.assets, asset):
			return fmt.Errorf("%s: an earlier column has this asset too; remove one", c.Place(p.Above[p.HeaderRow].Line))
		case isAsset:
			w.weights, w.assets = append(w.weights, p.Take(c, layout.ForValue)), append(w.assets, asset)
		case w.isNeverListed != nil && w.isNeverListed(c.Name):
			w.unlisted = append(w.unlisted, p.Take(c, layout.ForValue))
		case c.Name == "" && c.IsEmpty():
			c.Role = layout.RemarkRole
		case c.IsText() && c.Field.IsAsset():
			return fmt.Errorf("%s: has a row per date and asset; pivot it to a row per date with a column per asset",
				c.Place(p.Above[p.HeaderRow].Line))
		case strings.EqualFold(c.Name, CashAsset):
			return option.Errorf("%s: the data has no such asset; add it with {Cash}", c.Place(p.Above[p.HeaderRow].Line))
		default:
			return fmt.Errorf("%s: the data has no such asset; it has %s", c.Place(p.Above[p.HeaderRow].Line), text.List(w.market.Assets))
		}
	}
	p.DividesPercents = true
	p.Seal()
	switch {
	case w.fromClose != nil:
		p.DatesOptional = true
	case p.Date == nil:
		return errors.New("has no column of dates; add date, period or from_close")
	case w.market.Times == nil && p.Numeric != dates.PeriodNumbers:
		return errors.New("has dates, but the data has none; give a period or from_close column instead")
	}
	return nil
}

// checkUnlisted refuses a record that gives weight to an asset which the run can never hold.
func (w *weightsFile) checkUnlisted(record int) error {
	for _, c := range w.unlisted {
		if math.Abs(*w.Cell(record, c)) >= dust {
			return fmt.Errorf("%s: this asset is never a member, or has no price in the run's time; give its weight to others",
				c.Place(w.Line(record)))
		}
	}
	return nil
}

// fill sets the weights of a record, and reports whether it asks for a trade. Rows of zeros stay
// in cash until some row has invested.
func (w *weightsFile) fill(dst *WeightsRow, record int, invested bool) (trades bool, err error) {
	weights := dst.Weights
	row := w.Cells[record*len(w.Values):]
	line := dst.Line
	var sum, short, dropped float64
	held := 0
	for i, c := range w.weights {
		value := row[c.Slot]
		if math.IsInf(value, 0) {
			return false, fmt.Errorf("%s: the weight %v is not a number", c.Place(line), value)
		}
		if math.Abs(value) >= dust {
			weights[w.assets[i]] = value
			sum += value
			short += max(-value, 0)
			held++
		} else if !math.IsNaN(value) {
			dropped += math.Abs(value)
		}
	}
	if held == 0 && (w.fromClose != nil || w.asHeld || lists.CountPresent(row[:len(w.Values)]) == 0) {
		return false, nil
	}
	rounding := max(roundingError(weights, held), dust) + dropped
	if w.signed {
		dst.Rounding = rounding
		return held > 0 || invested, nil
	}
	if short > 0 {
		return false, option.Errorf("line %d: some weights are negative; to sell short, give {Long} %.6g%% {Short} %.6g%%",
			line, 100*(sum+short), 100*short)
	}
	isWhole, cash := math.Abs(sum-1) <= rounding, len(weights)-1
	switch {
	case w.market.hasCash && sum < 1-1e-6 && (!isWhole || !slices.Contains(w.assets, cash)):
		weights[cash], sum = weights[cash]+1-sum, 1
	case held == 0 && !invested:
		return false, nil
	case math.Abs(sum-100) < 1:
		return false, fmt.Errorf("line %d: the weights sum to %.6g, like percentages; write %% after each, or divide them by 100", line, sum)
	case !isWhole && sum > 1:
		return false, option.Errorf("line %d: the weights sum to %.6g, not 1; correct them, or borrow with {Long} %.6g%%",
			line, sum, 100*sum)
	case !isWhole:
		return false, option.Errorf("line %d: the weights sum to %.6g, not 1; correct them, or give {Cash} to hold any rest as %s",
			line, sum, CashAsset)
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
