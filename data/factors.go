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
	"example.com/backtest/data/internal/table"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// A FactorFile is the returns of some factors, as a file has them.
type FactorFile struct {
	Reading *Reading
	series  *Market
	// riskFree is the column RF, or -1.
	riskFree int
}

// Factors are the returns of some factors over stretches of a market's periods.
type Factors struct {
	Names []string
	// Stretch i runs from the close Closes[i] to Closes[i+1].
	Closes []int
	// Returns has a series for each factor, with an element for each stretch. RiskFree is that of the column RF, or nil.
	Returns  [][]float64
	RiskFree []float64
	// PerYear is the number of stretches in a year.
	PerYear float64
}

// LoadFactors reads a file of factors' returns like any input. The options are as for [LoadReference].
func LoadFactors(ctx context.Context, path string, o Options) (*FactorFile, error) {
	own := o.forSideFile()
	own.Missing, own.holdsFactors = withoutZero(own.Missing), true
	return readSideFile(path, tableKeys, own, func(path string, own Options) (*FactorFile, error) {
		series, reading, err := Load(ctx, []string{path}, own)
		if err != nil {
			return nil, err
		}
		if columnRF(series) < 0 && (own.Column != "" || own.Assets != nil) { // a choice of factors does not leave RF out
			own.Assets = append(slices.Clone(series.Assets), "RF")
			if reading.Layout != layout.Long {
				own.Column = ""
			}
			if withRF, again, err := Load(ctx, []string{path}, own); err == nil {
				series, reading = withRF, again
			}
		}
		f := &FactorFile{reading, series, columnRF(series)}
		if f.riskFree == 0 && len(series.Assets) == 1 {
			return nil, errors.New("has only RF, which is no factor")
		}
		return f, nil
	})
}

func columnRF(series *Market) int {
	return slices.IndexFunc(series.Assets, func(name string) bool { return layout.Fold(name) == "rf" })
}

// kindOfFactors tells percent from fractions in a copy of Kenneth French's factors, and returns Auto for any other table.
func kindOfFactors(t *table.Table) Kind {
	switch {
	case !slices.ContainsFunc(t.Assets, func(factor string) bool { return layout.Letters(factor) == "mktrf" }):
	case slices.ContainsFunc(t.Cells, func(factor float64) bool { return math.Abs(factor) > 1 }):
		return Percent
	case t.Rows() >= 24: // if the file were in percent, some factor would have a value beyond 1 in this many rows
		return Returns
	}
	return Auto
}

// HasRiskFree reports that the file has a column RF.
func (f *FactorFile) HasRiskFree() bool { return f.riskFree >= 0 }

// RiskFree returns the column RF for each of a market's periods, as [LoadRiskFree] does.
func (f *FactorFile) RiskFree(m *Market) ([]float64, error) {
	r := &rates{name: "RF", unit: rateUnits["period-fraction"]}
	for row := range f.series.Rows() {
		r.logs = append(r.logs, math.Log(row[f.riskFree]))
	}
	if m.Times != nil && f.series.Times != nil {
		r.times = f.series.Times[1:]
		return r.returns(m)
	}
	rf, err := lineUp(f.series.Keep([]int{f.riskFree}), m, 0)
	if err != nil {
		return nil, err
	}
	returns := slices.Clone(rf.Relatives)
	for i := range returns {
		returns[i]--
	}
	return returns, nil
}

// Over compounds the factors to the closes, from the opening on, that end one of the file's periods too. It leaves out the
// time before every factor has begun, and after one has ended.
func (f *FactorFile) Over(m *Market, opening int) (*Factors, error) {
	closes, rows, perYear, err := f.sharedEnds(m)
	if err != nil {
		return nil, err
	}
	first, last := 0, f.series.Periods()
	for _, a := range f.series.Absences {
		switch {
		case a.From == 0:
			first = max(first, a.Until)
		case a.Until > f.series.Periods():
			last = min(last, a.From-1)
		default:
			return nil, fmt.Errorf("%s has no value at %s; fill the gap", text.Quote(f.series.Assets[a.Asset]), f.series.CloseName(a.From))
		}
	}
	factors := &Factors{PerYear: perYear}
	var ends []int
	for i, at := range closes {
		if at >= opening && rows[i] >= first && rows[i] <= last {
			factors.Closes, ends = append(factors.Closes, at), append(ends, rows[i])
		}
	}
	if err := f.checkGaps(m, factors.Closes, ends); err != nil {
		return nil, err
	}
	for column, name := range f.series.Assets {
		returns := make([]float64, max(len(ends)-1, 0))
		for i := range returns {
			growth := 1.0
			for period := ends[i] + 1; period <= ends[i+1]; period++ {
				growth *= f.series.Relative(period, column)
			}
			returns[i] = growth - 1
		}
		if column == f.riskFree {
			factors.RiskFree = returns
		} else {
			factors.Names, factors.Returns = append(factors.Names, name), append(factors.Returns, returns)
		}
	}
	return factors, nil
}

// checkGaps refuses rows that are missing from the file, between some of the market's closes and the file's own. A step
// that is long for the file is a holiday only if the market has at most one close within it.
func (f *FactorFile) checkGaps(m *Market, closes, ends []int) error {
	if m.Times == nil || f.series.Times == nil {
		return nil
	}
	times := f.series.closeTimes()
	usual := dates.MedianGap(times)
	for i := 1; i < len(ends); i++ {
		for row := ends[i-1] + 1; row <= ends[i]; row++ {
			step := dates.DaysBetween(times[row-1], times[row])
			if step > max(1.5*usual, longWeekend) && (step > longestHalt || closes[i]-closes[i-1] > 2) {
				return option.Errorf("has no rows between %s and %s; fill the gap, or avoid it with {From} or {To}",
					times[row-1].Format(time.DateOnly), times[row].Format(time.DateOnly))
			}
		}
	}
	return nil
}

// sharedEnds pairs the market's closes with the file's. Each date of the series with the longer periods goes with the other's
// last date up to it, unless that is more than a long weekend earlier. Daily series must have the same date.
func (f *FactorFile) sharedEnds(m *Market) (closes, rows []int, perYear float64, err error) {
	series := *f.series
	if m.Times == nil || series.Times == nil {
		if _, err := lineUp(series.Keep([]int{0}), m, 0); err != nil {
			return nil, nil, 0, err
		}
		for at := range m.Periods() + 1 {
			closes, rows = append(closes, at), append(rows, m.FirstClose+at)
		}
		return closes, rows, m.PeriodsPerYear, nil
	}
	own := m.closeTimes()
	if areMonthStarts(m.knownTimes()) && !areMonthStarts(series.Times[1:]) {
		return nil, nil, 0, errors.New("the data are dated by the first of each month, which may start the month that a row closes; " +
			"date the data by the day of the close, or date the factors by the first too")
	}
	if areMonthStarts(series.Times[1:]) && !areMonthStarts(m.knownTimes()) { // as pandas dates a month
		series.Times = slices.Clone(series.Times)
		for i, t := range series.knownTimes() {
			series.knownTimes()[i] = dates.MonthEnd(t, 0)
		}
	}
	times := seriesTimes(&series, own)
	if dates.MedianGap(times) > 1.5*dates.MedianGap(own) {
		rows, closes = pairEnds(times, own, m.Upcoming(1)[0])
		return closes, rows, series.PeriodsPerYear, nil
	}
	closes, rows = pairEnds(own, times, series.Upcoming(1)[0])
	return closes, rows, m.PeriodsPerYear, nil
}

// pairEnds returns the positions of the pairs among some times and some finer ones, which are expected to go on at next.
func pairEnds(coarse, fine []time.Time, next time.Time) (inCoarse, inFine []int) {
	slack := int64(0)
	if dates.MedianGap(coarse) > longWeekend {
		slack = longWeekend
	}
	intraday := dates.TimeLayout(coarse) != time.DateOnly
	for i, k := range lastKnown(append(slices.Clip(fine), next), coarse, intraday) {
		isNew := len(inFine) == 0 || k > inFine[len(inFine)-1]
		if k >= 0 && k < len(fine) && isNew && dates.DayNumber(coarse[i])-dates.DayNumber(fine[k]) <= slack {
			inCoarse, inFine = append(inCoarse, i), append(inFine, k)
		}
	}
	return inCoarse, inFine
}
