package data

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/option"
)

// A scoreCalendar is the distinct dates of a file of scores, set against the market's closes.
type scoreCalendar struct {
	market *Market
	// rows holds, in order, each date and the first close on or after it. Without dates, a close may be negative.
	rows []WeightsRow
	// own holds the dates as the file has them, or is nil if it numbers the closes.
	own         []time.Time
	lag         int
	maxAge      *int
	needsLatest bool
	isFirstPart bool
}

// newScoreCalendar also tells each table the row of each of its stamps.
func newScoreCalendar(tables []*scoreTable, m *Market, o *Options) (*scoreCalendar, error) {
	var instants []dates.Instant
	var stamps []dates.Stamp
	for _, t := range tables {
		own, err := t.ReadDates(o.DateOrder)
		if err == nil && (t.Numeric == dates.PeriodNumbers) != (tables[0].Numeric == dates.PeriodNumbers) {
			err = errors.New("has no dates like those of the other files")
		}
		if err != nil {
			return nil, source.InFile(t.path, err)
		}
		instants, stamps = append(instants, own...), append(stamps, t.Stamps...)
	}
	distinct, rowOfStamp := dates.MergeInstants(instants)
	distinctStamps := make([]dates.Stamp, len(distinct))
	for i, row := range rowOfStamp {
		distinctStamps[row] = stamps[i]
	}
	for _, t := range tables {
		t.rows, rowOfStamp = rowOfStamp[:len(t.Stamps)], rowOfStamp[len(t.Stamps):]
	}
	c := &scoreCalendar{
		market: m, rows: make([]WeightsRow, len(distinct)), maxAge: o.maxAge, needsLatest: o.NeedsLatest, isFirstPart: o.IsFirstPart,
	}
	if o.lag != nil {
		c.lag = *o.lag
	}
	if tables[0].Numeric != dates.PeriodNumbers {
		if o.lag == nil && m.mayCloseBefore(distinct) {
			return nil, option.Errorf("its dates have times of day, which may be after those of the data's closes; " +
				"give {Lag} 1 if the scores come after the close of their day, or 0 if they were known by then")
		}
		c.own = dates.TimesOf(distinct)
		m.dateRows(c.rows, distinct, distinctStamps, tables[0].Numeric, o.dated == datedByPeriodEnd)
		return c, nil
	}
	for i, at := range distinct {
		c.rows[i].Close = int(min(at.Millis(), capacity.MaxPeriods+1)) - m.FirstClose
	}
	return c, nil
}

// mayCloseBefore reports that the market has one close a day, which is not known to be as late in the day as some instants.
func (m *Market) mayCloseBefore(instants []dates.Instant) bool {
	if m.TimeLayout() != time.DateOnly || !slices.ContainsFunc(instants, dates.HasClock) {
		return false
	}
	return m.latestClock == nil || *m.latestClock < dates.LatestClock(instants)
}

// known returns the close from which each row is known. A dated row from before the data counts as known at their first
// close, since the closes before that are not known.
func (c *scoreCalendar) known() []int {
	closes := make([]int, len(c.rows))
	for i, row := range c.rows {
		closes[i] = max(row.Close+c.lag, 0)
	}
	return closes
}

// expiries returns the last close at which each row's values hold. The age of a row from before the data is estimated.
func (c *scoreCalendar) expiries() []int {
	closes := make([]int, len(c.rows))
	var start time.Time
	if c.own != nil {
		start = c.market.closeTimes()[0]
	}
	for i, row := range c.rows {
		closes[i] = row.Close + c.lag + *c.maxAge
		if c.own != nil && row.Close == 0 {
			closes[i] -= int(max(dates.DaysBetween(c.own[i], start), 0) / dates.DaysInYear * c.market.PeriodsPerYear)
		}
	}
	return closes
}

// checkFresh refuses a file that ends before the data by more than its longest gap, or that starts after they end.
func (c *scoreCalendar) checkFresh() error {
	m, last := c.market, len(c.rows)-1
	end := m.Periods() - c.lag // the close whose row is the newest that the data can use
	if c.rows[0].Close > end && !c.isFirstPart {
		return fmt.Errorf("none of its values is known by %s, where the data end; check its dates", m.CloseName(m.Periods()))
	}
	if c.rows[last].Close >= end || c.maxAge != nil && c.expiries()[last] >= m.Periods() {
		return nil
	}
	position, now := func(row int) float64 { return float64(c.rows[row].Close) }, float64(end)
	ending := fmt.Sprint(m.FirstClose + c.rows[last].Close)
	if c.own != nil {
		position = func(row int) float64 { return dates.DaysBetween(c.own[0], c.own[row]) }
		now, ending = dates.DaysBetween(c.own[0], m.closeTimes()[end]), c.own[last].Format(m.TimeLayout())
	}
	gaps := []float64{0}
	for row := range last {
		gaps = append(gaps, position(row+1)-position(row))
	}
	slices.Sort(gaps)
	switch {
	case now-position(last) > gaps[last]:
		return option.Errorf("ends at %s, and the data go on to %s, which is more than its longest gap; "+
			"add the newer rows, or give {To} %[1]s", ending, m.CloseName(m.Periods()))
	case c.needsLatest && c.maxAge == nil && c.isDue(end, gaps[(last+1)/2], now-position(last)):
		return option.Errorf("ends at %s, and by its usual gap a newer row is due at %s; add that row, or give {To} %[1]s",
			ending, m.CloseName(m.Periods()))
	}
	return nil
}

// isDue reports that the row after the last would be known at a close, given the usual gap and the last row's age. Rows
// that keep to the ends or the starts of months are due by the calendar, since months differ in length.
func (c *scoreCalendar) isDue(at int, gap, age float64) bool {
	months := int(math.Round(gap / dates.MonthCadence.Days))
	if c.own == nil || months == 0 || gap < 27 {
		return age >= gap
	}
	const slack = 4 // the days by which a weekend and a holiday can move a month's first or last close
	times := append(slices.Clone(c.market.closeTimes()), c.market.Upcoming(1)...)
	last := c.own[len(c.own)-1]
	switch {
	case dates.MonthEnd(last, 0).Day()-last.Day() < slack:
		return dates.DayNumber(times[at+1]) > dates.DayNumber(dates.MonthEnd(last, months))
	case last.Day() <= slack:
		return dates.DayNumber(times[at]) > dates.DayNumber(dates.MonthEnd(last, months-1))
	}
	return dates.DayNumber(times[at]) >= dates.DayNumber(last.AddDate(0, months, 0))
}
