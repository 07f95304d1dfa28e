package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/internal/text"
	"example.com/backtest/internal/vec"
	"example.com/backtest/option"
)

// A Reference is a series to compare with, such as an index. It is never traded.
type Reference struct {
	Name string
	// Relatives has an entry for each of the market's periods. It is 1 before the series starts.
	Relatives []float64
}

// LoadReference reads a series like any input, and lines it up with the market's closes from
// o.Opening on. asset picks one of several; without it there must be just one. The options are the
// market's own, and those that describe the data do not apply, except for Missing. The path carries the file's own.
func LoadReference(ctx context.Context, path, asset string, m *Market, o Options) (*Reference, *Reading, error) {
	var reading *Reading
	own := o.forSideFile()
	if asset != "" {
		own.Assets = []string{asset}
	}
	series, err := readSideFile(path, tableKeys, own, func(path string, own Options) (series *Market, err error) {
		series, reading, err = Load(ctx, []string{path}, own)
		wrong, _ := errors.AsType[*option.Error](err)
		switch {
		case wrong != nil && wrong.Field == "Assets" && asset != "":
			return nil, option.Invalid("Benchmark", "{Benchmark}: %s", strings.TrimPrefix(wrong.Error(), "Assets: "))
		case err == nil && len(series.Assets) > 1:
			return nil, option.Invalid("Benchmark", "has several series; give {Benchmark} with one of %s", text.List(series.Assets))
		}
		return series, err
	})
	if err != nil {
		return nil, nil, err
	}
	reference, err := lineUp(series, m, o.Opening)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", reading.Source, err)
	}
	return reference, reading, nil
}

// lineUp compounds a market of one asset from each of m's closes to the next. A close takes the last
// price that was known by then.
func lineUp(series, m *Market, opening int) (*Reference, error) {
	r := &Reference{Name: series.Assets[0], Relatives: series.Relatives}
	switch {
	case series.Periods() == m.filePeriods:
		r.Relatives = r.Relatives[m.FirstClose:][:m.Periods()]
		return r, nil
	case m.filePeriods > 0 || (m.Times == nil || series.Times == nil) && series.Periods() != m.Periods():
		return nil, fmt.Errorf("%s has %s and the data %d, and only dates could line them up; date both, or give both the same rows",
			text.Quote(r.Name), text.PlainCount(series.Periods(), "period"), cmp.Or(m.filePeriods, m.Periods()))
	case m.Times == nil || series.Times == nil:
		return r, nil
	}
	closes := m.closeTimes()
	times := seriesTimes(series, closes)
	known := lastKnown(times, closes, m.TimeLayout() != time.DateOnly)
	if err := checkCoverage(times, closes[opening:], known[opening:]); err != nil {
		return nil, fmt.Errorf("%s %w", text.Quote(r.Name), err)
	}
	r.Relatives = make([]float64, m.Periods())
	vec.Fill(r.Relatives, 1)
	for i := range r.Relatives {
		for _, relative := range series.Relatives[max(known[i], 0):max(known[i+1], 0)] {
			r.Relatives[i] *= relative
		}
	}
	return r, nil
}

// longWeekend is the most days between two closes of daily data, except around longer holidays.
const longWeekend = 4

// seriesTimes returns the times of a side series. A time that ends the same period as one of the market's closes is
// moved to that close.
func seriesTimes(series *Market, closes []time.Time) []time.Time {
	times := dates.Redated(series.closeTimes(), closes)
	// A series of returns has only an estimated start. If one of the market's closes is a few days earlier, as before
	// a holiday, the series starts at that close.
	if before, _ := slices.BinarySearchFunc(closes, times[1], time.Time.Compare); series.Times[0].IsZero() && before > 0 {
		if early := dates.DaysBetween(closes[before-1], times[0]); early > 0 && early <= longWeekend {
			times[0] = closes[before-1]
		}
	}
	return times
}

// lastKnown returns for each close the position of the last time up to it, or -1. A close without a
// time of day comes at the end of its day.
func lastKnown(times, closes []time.Time, intraday bool) []int {
	known, next := make([]int, len(closes)), 0
	for i, at := range closes {
		for next < len(times) && (!times[next].After(at) && intraday || dates.DayNumber(times[next]) <= dates.DayNumber(at) && !intraday) {
			next++
		}
		known[i] = next - 1
	}
	return known
}

// checkCoverage refuses a series that has no fresh price for the closes. One may fall on a holiday.
func checkCoverage(times, closes []time.Time, known []int) error {
	layout, last := dates.TimeLayout(closes), len(closes)-1
	if known[0] < 0 {
		return option.Errorf(
			"starts at %s, after the first close that is scored, %s; give a longer series, or a later {From} or {ScoreFrom}",
			times[0].Format(layout), closes[0].Format(layout))
	}
	if endsEarly(times[len(times)-1], closes) {
		return option.Errorf("ends at %s, before the data's last close, %s; give a longer series, or {To} %[1]s",
			times[len(times)-1].Format(layout), closes[last].Format(layout))
	}
	own := times[known[0]:min(known[last]+2, len(times))]
	gap, ownGap := dates.MedianGap(closes), 0.0
	if len(own) > 1 {
		ownGap = dates.MedianGap(own)
	}
	if ownGap > 1.5*gap && (gap < 0.8 || ownGap > longWeekend) {
		return fmt.Errorf("has a value every %.3g days and the data every %.3g; give a series as fine as the data", ownGap, gap)
	}
	stale := 0
	for i, at := range closes {
		age := dates.DaysBetween(times[known[i]], at)
		if age > longestHalt {
			return option.Errorf("has no value from %s until the close of %s; "+
				"date it by the day of the close, fill the gap, or avoid it with {From} or {To}",
				times[known[i]].Format(layout), at.Format(layout))
		}
		if age > 0 {
			stale++
		}
	}
	if ownGap < 0.8*gap && areStarts(closes, gap, stale > 0) {
		return fmt.Errorf("is finer than the data, whose dates, such as %s, may start their periods and not close them; "+
			"date the data by the day of the close, or give a series with the data's own dates",
			closes[last].Format(layout))
	}
	if ownGap > longWeekend && ownGap > 0.8*gap && 2*stale > len(closes) {
		return fmt.Errorf("dates its periods differently, as %s beside the data's %s, "+
			"which may not be the same close; date both by the day of the close",
			times[known[last]].Format(layout), closes[last].Format(layout))
	}
	return nil
}

// areStarts reports whether the closes are dated by the starts of their periods, as some vendors date them: always the
// 1st, or always a Monday even if it is a holiday.
func areStarts(closes []time.Time, gap float64, onHoliday bool) bool {
	return len(closes) > 2 && !slices.ContainsFunc(closes[:len(closes)-1], func(at time.Time) bool { // the last period may be unfinished
		return at.Day() != 1 && (at.Weekday() != time.Monday || gap != 7 || !onHoliday)
	}) && gap > longWeekend
}

// endsEarly reports that the closes go on for more than a holiday after the end of a series.
func endsEarly(end time.Time, closes []time.Time) bool {
	last := closes[len(closes)-1]
	if dates.TimeLayout(closes) != time.DateOnly {
		return end.Before(closes[len(closes)-2])
	}
	weekdays := 0
	for day := last; dates.DayNumber(day) > dates.DayNumber(end) && weekdays < 2; day = day.AddDate(0, 0, -1) {
		if !dates.IsWeekend(day) {
			weekdays++
		}
	}
	return weekdays > 1
}
