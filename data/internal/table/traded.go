package table

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/internal/text"
	"example.com/backtest/internal/vec"
	"example.com/backtest/option"
)

// coinPair matches the name of a coin in a currency.
var coinPair = regexp.MustCompile(`(?i)[-_](USDT?|EUR|GBP|JPY|CAD|AUD|INR|KRW|CNY|BTC|ETH)$`)

// readTraded works out each asset's money traded, and whether the rows speak against a formula that was assumed.
func (f *file) readTraded() {
	isCoin := make([]bool, len(f.Assets))
	for column, name := range f.Assets {
		isCoin[column] = f.l.Options.KeepVolumes && coinPair.MatchString(name)
	}
	traded := f.collect(func(s *layout.Series) bool { return s.Traded != nil }, func(s *layout.Series, record int) float64 {
		column := f.columnAt(s, record)
		if s.Currency != nil && f.Beside[column].Currency == "" && *f.r.Cell(record, s.Currency) > 0 && f.counts(record) {
			f.Beside[column].Currency = layout.UnpackCurrency(*f.r.Cell(record, s.Currency))
		}
		if s.Traded.IsAssumed && f.l.Vendor.NamesMarkets && isCoin[column] {
			return f.evaluate(&layout.Formula{Scale: 1, Times: s.Traded.Times[:1]}, record, column)
		}
		return f.evaluate(s.Traded, record, column)
	})
	checks := f.collect(func(s *layout.Series) bool { return s.Traded != nil && s.Traded.Check != nil }, func(s *layout.Series, record int) float64 {
		return *f.r.Cell(record, s.Traded.Check)
	})
	for column, name := range f.Assets {
		b, formula := &f.Beside[column], f.seriesOf(column).Traded
		if formula == nil {
			continue
		}
		b.Traded = traded[column]
		rule := formula.Text
		switch ratio := medianRatio(checks[column], b.Traded); {
		case f.l.Options.Traded != "":
			b.Currency = ""
		case f.l.Vendor.MonthlyLot > 0 && !formula.IsAssumed && f.isMonthly():
			vec.Scale(b.Traded.Values, b.Traded.Values, f.l.Vendor.MonthlyLot)
			rule += fmt.Sprint("*", f.l.Vendor.MonthlyLot)
		case !formula.IsAssumed || ratio > 0.8 && ratio < 1.25:
		case f.l.Vendor.NamesMarkets && isCoin[column]:
			rule = formula.Times[0].Name
		case ratio > 0:
			b.Doubt = formula.Doubt(fmt.Sprintf("%s is about %.3g times %s", text.Quote(formula.Check.Name), ratio, text.Quote(formula.Text)))
		case isCoin[column] || f.tradesAtWeekends(b.Traded):
			b.Doubt = formula.Doubt(text.Name(name) + " seems to be a coin, as by trading at weekends, so its volume may be money already")
		case f.l.Vendor.NamesMarkets && b.Currency == "":
			b.Currency = "that of symbols without a suffix"
			if _, exchange, found := strings.Cut(name, "."); found {
				b.Currency = "that of the exchange ." + exchange
			}
		}
		if b.Doubt != nil {
			b.Doubt = source.InFile(f.Path, b.Doubt)
		}
		if !slices.Contains(f.TradedRules, rule) {
			f.TradedRules = append(f.TradedRules, rule)
		}
	}
}

// evaluate applies a formula to a record. A negative volume is a code for none, and a divisor that is not known is 1.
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
				b.Doubt = option.Errorf("%s: the cell is not a number; correct it, or give {Missing} with its text if it means no value", c.Place(f.r.Line(record)))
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

// medianRatio is that of the first rows in which both series are positive, or else 0.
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

func (f *file) isMonthly() bool {
	const enough = 30
	return f.Dated && len(f.Instants) > 1 && dates.MedianGap(dates.TimesOf(f.Instants[:min(len(f.Instants), enough)])) > 0.8*dates.MonthCadence.Days
}

// tradesAtWeekends reports new trading on a Sunday that follows some on the Saturday.
func (f *file) tradesAtWeekends(traded Series) bool {
	if f.sundays == nil {
		f.sundays = []int{}
		for row := 1; row < len(f.Instants) && f.Dated; row++ {
			before, day := f.Instants[row-1], f.Instants[row]
			if day.Day() == before.NextDay() && day.Time().Weekday() == time.Sunday {
				f.sundays = append(f.sundays, row)
			}
		}
	}
	return slices.ContainsFunc(f.sundays, func(row int) bool {
		return traded.At(row-1) > 0 && traded.At(row) > 0 && traded.At(row) != traded.At(row-1)
	})
}
