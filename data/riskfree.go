package data

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/data/internal/table"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// LoadRiskFree reads a file of dated rates, and returns the risk-free return of each of the market's
// periods, for [Market.RiskFree]. A yearly rate is in force from its date until the next. A return per
// period, such as Kenneth French's RF, is earned evenly up to its date. The path may say which, as in
// "rates.csv:unit=period-percent". The options are as for [LoadReference].
func LoadRiskFree(ctx context.Context, path string, m *Market, o Options) ([]float64, *Reading, error) {
	if m.Times == nil {
		return nil, nil, option.Invalid("RiskFree",
			"{RiskFree}: the data has no dates to line a file of rates up with; give one rate, such as 2%%")
	}
	reading, own := new(Reading), o.forSideFile()
	own.Missing, own.Dividends = withoutZero(own.Missing), IncludedDividends
	returns, err := readSideFile(path, rateKeys, own, func(path string, own Options) ([]float64, error) {
		stages, err := own.forStages()
		if err != nil {
			return nil, err
		}
		stages.IsTyped = true
		t, err := table.Read(ctx, []string{path}, stages, parallel.Workers())
		if err != nil {
			return nil, err
		}
		r, err := newRates(t, own.unit)
		if err != nil {
			return nil, err
		}
		layout := dates.TimeLayout(r.times)
		*reading = Reading{Inputs: t.Inputs, Source: source.Show(path)}
		reading.note(fmt.Sprintf("read the risk-free rate from %s: %s as %s, from %s to %s", reading.Source, text.Name(r.name),
			r.unit.meaning, r.times[0].Format(layout), r.times[len(r.times)-1].Format(layout)))
		return r.returns(m)
	})
	return returns, reading, err
}

var rateKeys = slices.Concat(textKeys, []string{"column", "date-column", "asset-column", "assets", "exclude", "kind", "unit"})

// rates are one column of a file, without its missing values.
type rates struct {
	name  string
	unit  rateUnit
	times []time.Time
	// logs holds the logarithm of 1 plus each rate.
	logs []float64
}

func newRates(t *table.Table, unit string) (*rates, error) {
	column := slices.IndexFunc(t.Assets, func(name string) bool { return layout.Fold(name) == "rf" })
	switch {
	case !t.Dated:
		return nil, errors.New("has no dates; give each rate the date from which it is in force")
	case column < 0 && len(t.Assets) > 1:
		return nil, option.Errorf("has several columns of rates; give {Column} with one of %s", text.List(t.Assets))
	}
	column = max(column, 0)
	var values []float64
	var rows []int
	for row := range t.Instants {
		if value := t.At(row, column); !math.IsNaN(value) {
			values, rows = append(values, value), append(rows, row)
		}
	}
	if len(values) == 0 {
		return nil, errors.New("has no rates")
	}
	r := &rates{name: t.Assets[column], times: dates.TimesOf(lists.Pick(t.Instants, rows))}
	if unit == "" {
		var err error
		if unit, err = inferRateUnit(t, r.name, values, dates.PeriodsPerYear(r.times)); err != nil {
			return nil, err
		}
	}
	r.unit = rateUnits[unit]
	if t.Kind == Percent && t.HasPercents {
		r.unit.whole = 100
	}
	for i, value := range values {
		value /= r.unit.whole
		if !(value > -1 && value <= 100) {
			return nil, option.Errorf("%s: a rate must be above -100%% and at most 10000%%; correct the cell or {Unit}",
				t.Place(rows[i], column))
		}
		r.logs = append(r.logs, math.Log1p(value))
	}
	return r, nil
}

func (r *rates) returns(m *Market) (returns []float64, err error) {
	if r.unit.isPerPeriod {
		returns, err = r.spread(m)
	} else {
		returns, err = r.accrue(m)
	}
	for i, log := range returns {
		returns[i] = math.Expm1(log)
		if !(returns[i] > -1 && returns[i] <= math.MaxFloat64) {
			return nil, option.Errorf("the rates compound to more than can be computed; correct them or {Unit}")
		}
	}
	return returns, err
}

// accrue returns the log growth of each period at yearly rates.
func (r *rates) accrue(m *Market) ([]float64, error) {
	closes := m.closeTimes()
	if dates.DayNumber(r.times[0]) > dates.DayNumber(m.knownTimes()[0]) {
		return nil, r.startsLate(closes)
	}
	// A file that lists only changes of the rate may have no row for months, but a year without one more likely means
	// the wrong file.
	end := r.times[len(r.times)-1]
	if dates.DaysBetween(end, closes[len(closes)-1]) > dates.DaysInYear+1 {
		return nil, fmt.Errorf(
			"the rates end at %s, over a year before the data's last close; give later rates, or add a row for %s if the last still holds",
			end.Format(time.DateOnly), closes[len(closes)-1].Format(time.DateOnly))
	}
	days, years := wallDays(closes), m.periodYears()
	logs := meanRates(wallDays(r.times), r.logs, days)
	for i := range logs {
		if years != nil {
			logs[i] *= years[i]
		} else {
			logs[i] /= m.PeriodsPerYear
		}
	}
	return logs, nil
}

// spread returns the log growth of each of the market's periods, from returns over other periods. Each return is
// earned evenly over its own period.
func (r *rates) spread(m *Market) ([]float64, error) {
	closes, ends := m.closeTimes(), r.times
	if areMonthStarts(ends) && !areMonthStarts(closes) { // as pandas dates a month
		ends = make([]time.Time, len(r.times))
		for i, t := range r.times {
			ends[i] = dates.MonthEnd(t, 0)
		}
	}
	own := &Market{Assets: []string{r.name}, Times: append([]time.Time{{}}, ends...), Relatives: r.logs}
	times := seriesTimes(own, closes)
	knots, days := wallDays(times), wallDays(closes)
	if m.TimeLayout() != time.DateOnly && dates.TimeLayout(times) == time.DateOnly {
		for i := range knots {
			knots[i]++ // a day ends at midnight
		}
	}
	if knots[0] > days[0] && (!m.Times[0].IsZero() || knots[0] >= days[1]) {
		return nil, r.startsLate(closes)
	}
	if last := len(times) - 1; knots[last] < days[len(days)-1] && endsEarly(times[last], closes) {
		return nil, option.Errorf("the returns end at %s, before the data's last close, %s; give a longer series, or {To} %[1]s",
			times[last].Format(time.DateOnly), closes[len(closes)-1].Format(m.TimeLayout()))
	}
	perDay := make([]float64, len(r.logs))
	for i, log := range r.logs {
		perDay[i] = log / (knots[i+1] - knots[i])
	}
	logs := meanRates(knots, perDay, days)
	for i := range logs {
		logs[i] *= days[i+1] - days[i]
	}
	return logs, nil
}

func (r *rates) startsLate(closes []time.Time) error {
	layout := dates.TimeLayout(closes)
	return option.Errorf("the rates start at %s, after the data's first close, %s; give earlier rates, or a later {From}",
		r.times[0].Format(layout), closes[0].Format(layout))
}

func areMonthStarts(times []time.Time) bool {
	return len(times) > 1 && !slices.ContainsFunc(times, func(t time.Time) bool { return t.Day() != 1 }) && dates.MedianGap(times) > 1
}

// wallDays counts the days from 1970 to each time, by its own clock.
func wallDays(times []time.Time) []float64 {
	days := make([]float64, len(times))
	for i, t := range times {
		_, offset := t.Zone()
		days[i] = float64(t.UnixMilli()+1000*int64(offset)) / dates.MillisPerDay
	}
	return days
}

// meanRates averages a step function from each close to the next. Rate k holds from starts[k] until
// the next start; the first and the last also hold beyond.
func meanRates(starts, rates, closes []float64) []float64 {
	means, k := make([]float64, len(closes)-1), 0
	for i := range means {
		from, to := closes[i], closes[i+1]
		for k+1 < len(rates) && starts[k+1] <= from {
			k++
		}
		means[i] = rates[k]
		for ; k+1 < len(rates) && starts[k+1] < to; k++ {
			means[i] += (rates[k+1] - rates[k]) * (to - starts[k+1]) / (to - from)
		}
	}
	return means
}
