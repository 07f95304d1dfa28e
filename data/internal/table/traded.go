package table

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"time"

	"example.com/backtest/data/internal/cells"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/internal/text"
	"example.com/backtest/internal/vec"
)

// coinPair matches the name of a coin in a currency.
var coinPair = regexp.MustCompile(`(?i)[-_](USDT?|EUR|GBP|JPY|CAD|AUD|INR|KRW|CNY|BTC|ETH)$`)

// Trading says how an asset's money traded was found.
type Trading struct {
	Rule string
	// Currency is that of the money, or stands for it, if the file says.
	Currency string
	// Doubt says why the money traded is not known. ifCoin becomes the doubt if the asset turns out to trade at
	// weekends.
	Doubt, ifCoin error
	monthlyLot    float64
}

// readTraded works out each asset's money traded, and whether the rows speak against a formula that was assumed.
func (f *file) readTraded() {
	formulas := make([]*layout.Formula, len(f.Assets))
	for column, name := range f.Assets {
		formula := f.seriesOf(column).Traded
		if formula != nil && formula.IsAssumed && f.Vendor.NamesMarkets && coinPair.MatchString(name) {
			formula = &layout.Formula{Text: formula.Times[0].Name, Scale: 1, Times: formula.Times[:1]}
		}
		formulas[column] = formula
	}
	traded := f.collect(func(s *layout.Series) bool { return s.Traded != nil }, func(s *layout.Series, record int) float64 {
		column := f.columnAt(s, record)
		if s.Currency != nil && f.Beside[column].Currency == "" && *f.r.Cell(record, s.Currency) > 0 && f.counts(record) {
			f.Beside[column].Currency = layout.UnpackCurrency(*f.r.Cell(record, s.Currency))
		}
		return f.evaluate(formulas[column], record, column)
	})
	hasCheck := func(s *layout.Series) bool { return s.Traded != nil && s.Traded.Check != nil }
	checks := f.collect(hasCheck, func(s *layout.Series, record int) float64 {
		return *f.r.Cell(record, s.Traded.Check)
	})
	for column, formula := range formulas {
		if formula != nil {
			f.Beside[column].Traded = traded[column]
			f.judge(&f.Beside[column].Trading, f.Assets[column], formula, medianRatio(checks[column], traded[column]))
		}
	}
}

// judge notes what may be wrong with an asset's formula. ratio is that of a second column to its result, or 0.
func (f *file) judge(t *Trading, asset string, formula *layout.Formula, ratio float64) {
	doubt := func(reason string) error { return source.InFile(f.Path, formula.Doubt(reason)) }
	t.Rule = formula.Text
	switch {
	case f.l.Options.Traded != "":
		t.Currency = ""
	case !formula.IsAssumed:
		t.monthlyLot = f.Vendor.MonthlyLot
	case ratio > 0.8 && ratio < 1.25:
	case ratio > 0:
		t.Doubt = doubt(fmt.Sprintf("%s is about %.3g times %s", text.Quote(formula.Check.Name), ratio, text.Quote(formula.Text)))
	case coinPair.MatchString(asset):
		t.Doubt = doubt(text.Name(asset) + " is named like a coin, whose volume may be money already")
	default:
		t.ifCoin = doubt(text.Name(asset) + " trades at weekends like a coin, whose volume may be money already")
	}
	if formula.IsAssumed && f.Vendor.NamesMarkets && t.Currency == "" {
		t.Currency = "that of " + cmp.Or(path.Ext(asset), "symbols without a suffix")
	}
}

// SettleTraded applies the two rules that need the calendar of all the files. In monthly rows, some vendors count
// volume in lots. An asset with different volumes on a Saturday and the next Sunday may be a coin, whose volume is
// money already.
func (t *Table) SettleTraded() {
	if !t.Dated || !slices.ContainsFunc(t.Beside, func(b Beside) bool { return b.Rule != "" }) {
		return
	}
	var sundays []int
	times := dates.TimesOf(t.Instants)
	for row := 1; row < len(times); row++ {
		if times[row].Weekday() == time.Sunday && t.Instants[row].Day() == t.Instants[row-1].NextDay() {
			sundays = append(sundays, row)
		}
	}
	isMonthly := len(times) > 1 && dates.MedianGap(times) > 0.8*dates.MonthCadence.Days
	for asset := range t.Beside {
		b := &t.Beside[asset]
		if b.monthlyLot > 0 && isMonthly {
			vec.Scale(b.Traded.Values, b.Traded.Values, b.monthlyLot)
			b.Rule += fmt.Sprint("*", b.monthlyLot)
		}
		for _, row := range sundays {
			if b.Traded.At(row-1) > 0 && b.Traded.At(row) > 0 && b.Traded.At(row) != b.Traded.At(row-1) {
				b.Doubt = cmp.Or(b.Doubt, b.ifCoin)
			}
		}
	}
}

// evaluate applies a formula to a record. A negative volume means a missing one, and a missing divisor counts as 1.
func (f *file) evaluate(formula *layout.Formula, record, column int) float64 {
	money := formula.Scale
	for i, c := range formula.Times {
		factor := *f.r.Cell(record, c)
		if c.Field == layout.SignedPriceField {
			factor = math.Abs(factor)
		}
		switch {
		case factor == layout.Unreadable:
			if b := &f.Beside[column]; b.Doubt == nil && f.counts(record) {
				b.Doubt = source.InFile(f.Path, fmt.Errorf("%s: the cell %w", c.Place(f.r.Line(record)), cells.ErrNotNumber))
			}
			return math.NaN()
		case factor == 0 && i == 0 && !c.Field.IsPrice():
			return 0
		case factor < 0 || factor == 0 && c.Field.IsPrice():
			return math.NaN()
		}
		money *= factor
	}
	for _, c := range formula.Over {
		if divisor := *f.r.Cell(record, c); divisor > 0 {
			money /= divisor
		}
	}
	if money > math.MaxFloat64 {
		return math.NaN()
	}
	return money
}

// medianRatio returns the median ratio of two series over the first rows in which both are positive, or else 0.
func medianRatio(a, b Series) float64 {
	const enough = 250
	var ratios []float64
	for i := 0; i < len(a.Values) && len(ratios) < enough; i++ {
		if ratio := a.Values[i] / b.At(a.First+i); ratio > 0 && ratio <= math.MaxFloat64 {
			ratios = append(ratios, ratio)
		}
	}
	if ratios == nil {
		return 0
	}
	slices.Sort(ratios)
	return ratios[len(ratios)/2]
}
