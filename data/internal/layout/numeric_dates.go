package layout

import (
	"math"
	"slices"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

func allFit(values []float64, numeric dates.NumericDate) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { _, ok := dates.NumericStamp(v, numeric); return !ok })
}

// settleNumericDates looks again at numbers that are known to date the rows, and may be read in several ways.
func (p *Plan) settleNumericDates() error {
	values := p.numbers(p.Date.Index)
	if p.Numeric != dates.SerialDays && (p.Numeric != dates.PeriodNumbers || p.Date.Field != DayField) {
		return nil
	}
	switch {
	case !slices.ContainsFunc(p.texts(p.Date), func(text string) bool { return len(text) != 6 }) && allFit(values, dates.SixDigits):
		p.Numeric = dates.SixDigits
	// R and Arrow count days from 1970, and SAS and Stata from 1960. As a spreadsheet's, their counts fall before 1970.
	case p.Numeric == dates.SerialDays && dates.DayOf(slices.Max(values), p.Numeric).Year() < 1970 &&
		p.Options.DateColumn == "" && p.melt == nil:
		return option.Errorf("%s may count days from 1900, 1960 or 1970; write the dates as 2020-01-31, "+
			"or give {DateColumn} %[1]s if they are a spreadsheet's, from 1900", text.Quote(p.Date.Label()))
	}
	return nil
}

// hasLikeDates reports numbers that are days or months of the same sort as the table's dates, and may end sooner.
func (p *Plan) hasLikeDates(c *Column) bool {
	if p.Date == nil || p.Date.count[NumberCell] == 0 || c.count[NumberCell] < 2 {
		return false
	}
	values := (&Shape{Sample: p.Sample[:c.count[NumberCell]]}).numbers(c.Index)
	if p.Numeric == dates.SerialDays || values == nil {
		return stepLikeDays(values)
	}
	numeric, areDates := numericDateOf(values, false, false)
	return areDates && numeric == dates.CalendarDigits && p.Numeric == numeric
}

// arePlainDates reports numbers that are dates even among the values: days such as 20200131, or a long
// run of months or years.
func arePlainDates(values []float64, numeric dates.NumericDate) bool {
	return numeric == dates.CalendarDigits && (len(values) > 8 || len(values) > 2 && values[0] > 1e7)
}

// numericDateOf tells which sort of date a column of numbers holds. A column that is not named as dates must only rise
// or only fall. If it has some other name, it must also move in the steps that dates take.
func numericDateOf(values []float64, named, blank bool) (dates.NumericDate, bool) {
	least, most := slices.Min(values), slices.Max(values)
	all := func(numeric dates.NumericDate) bool { return allFit(values, numeric) }
	widest, whole, rises, falls := 0.0, true, false, false
	for i, value := range values[1:] {
		step := value - values[i]
		widest, whole = max(widest, math.Abs(step)), whole && value == math.Trunc(value)
		rises, falls = rises || step > 0, falls || step < 0
	}
	steady := rises != falls && whole
	sure := named || blank && whole
	switch {
	case least >= 1.7e7 && most < 2.2e7 && all(dates.CalendarDigits):
		return dates.CalendarDigits, sure || len(values) > 1 && least < most
	case least >= 1.7e5 && most < 2.2e5 && all(dates.CalendarDigits):
		return dates.CalendarDigits, sure || steady && len(values) > 2
	case least >= 1700 && most < 2200 && all(dates.CalendarDigits):
		return dates.CalendarDigits, sure && (named || widest == 1) ||
			steady && widest == 1 && (len(values) > 8 || len(values) > 2 && least >= 1900)
	case least >= 1700 && most < 2200 && all(dates.PointMonths):
		return dates.PointMonths, named
	case least >= 1e4 && most < 8e4:
		return dates.SerialDays, named || steady && widest <= 31 && len(values) > 8
	case least > 6.9e5 && most < 7.7e5 && (!named || !all(dates.SixDigits)):
		return dates.MatlabDays, named || rises != falls && widest <= 366
	case named:
		return dates.EpochCount, max(most, -least) >= 1e8 && all(dates.EpochCount)
	}
	return dates.EpochCount, least >= 1e8 && whole && areEpochs(values) && (sure || len(values) > 2 || math.Mod(least, 60) == 0)
}

// stepLikeDays reports serial numbers of days from 1954 to 2050 that move one way by days, weeks, months,
// quarters or years, give or take a long weekend.
func stepLikeDays(values []float64) bool {
	if len(values) < 3 || slices.ContainsFunc(values, func(v float64) bool { return v < 2e4 || v > 5.5e4 || v != math.Trunc(v) }) {
		return false
	}
	steps := make([]float64, len(values)-1)
	for i := range steps {
		steps[i] = (values[i+1] - values[i]) * math.Copysign(1, values[1]-values[0])
	}
	least, most := slices.Min(steps), slices.Max(steps)
	return least > 0 &&
		slices.ContainsFunc([]float64{1, 7, 30, 91, 365}, func(days float64) bool { return least >= days-4 && most <= days+4 })
}

// areEpochs reports counts from 1970 that move one way within a few years. Their unit may change on the way.
func areEpochs(values []float64) bool {
	millis := make([]float64, len(values))
	for i, value := range values {
		millis[i] = dates.EpochMillis(value)
	}
	if millis[0] > millis[len(millis)-1] {
		slices.Reverse(millis)
	}
	const from1980, to2100 = 3.15e11, 4.1e12
	first, last := millis[0], millis[len(millis)-1]
	return slices.IsSorted(millis) && first >= from1980 && (first < last || len(values) == 1) && last < min(1.2*first, to2100)
}
