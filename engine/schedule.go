package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/backtest/data"
)

// A Schedule says at which closes a strategy decides, after the first. The zero value is every close.
type Schedule struct {
	skipped  int  // closes between trades
	calendar int  // an index of calendarNames
	atEnd    bool // trade at the last close of each week or the like, and not the first
}

const (
	weekly = iota + 1
	monthly
	quarterly
	yearly
)

var (
	calendarNames = []string{weekly: "weekly", monthly: "monthly", quarterly: "quarterly", yearly: "yearly"}
	endNames      = []string{weekly: "week-end", monthly: "month-end", quarterly: "quarter-end", yearly: "year-end"}
)

// ScheduleNames returns the calendar schedules that [ParseSchedule] reads.
func ScheduleNames() []string { return slices.Concat(calendarNames[1:], endNames[1:]) }

// Every trades once in the given number of periods.
func Every(periods int) Schedule { return Schedule{skipped: max(periods-1, 0)} }

// ParseSchedule reads a number of periods, or weekly, monthly, quarterly or yearly, which trade at the
// first close of each new week, month, quarter or year, or week-end, month-end, quarter-end or year-end,
// which trade at the last. On month-end data both do, since the next one starts at that close.
func ParseSchedule(text string) (Schedule, error) {
	if calendar := slices.Index(calendarNames, strings.ToLower(text)); calendar > 0 {
		return Schedule{calendar: calendar}, nil
	}
	if calendar := slices.Index(endNames, strings.ToLower(text)); calendar > 0 {
		return Schedule{calendar: calendar, atEnd: true}, nil
	}
	if periods, err := strconv.Atoi(text); err == nil && periods >= 1 {
		return Every(periods), nil
	}
	return Schedule{}, fmt.Errorf("%q is not a schedule; give a number of periods from 1, or one of %s",
		text, strings.Join(ScheduleNames(), ", "))
}

// String returns the schedule as [ParseSchedule] reads it.
func (s Schedule) String() string {
	if s.atEnd {
		return endNames[s.calendar]
	}
	if s.calendar != 0 {
		return calendarNames[s.calendar]
	}
	return strconv.Itoa(s.skipped + 1)
}

// closes marks the scheduled closes, given the one at which accounts open.
func (s Schedule) closes(m *data.Market, opening int) []bool {
	var times []time.Time
	if s.calendar != 0 {
		times = slices.Concat(m.Times, m.Upcoming(1))
	}
	atEnd, scheduled := s.isAtEnd(m), make([]bool, m.Periods()+1)
	for now := range scheduled {
		switch {
		case now == 0 || now == opening || s == Schedule{}:
			scheduled[now] = true
		case s.calendar == 0:
			scheduled[now] = s.counts(now - opening)
		case atEnd:
			scheduled[now] = s.stretch(times[now]) != s.stretch(times[now+1])
		default: // a file of returns does not date close 0, so close 1 is not known to start anything
			scheduled[now] = !times[now-1].IsZero() && s.stretch(times[now]) != s.stretch(times[now-1])
		}
	}
	return scheduled
}

// counts reports that the schedule is a number of periods, and has the close that many after the opening.
func (s Schedule) counts(closes int) bool { return s.calendar == 0 && closes%(s.skipped+1) == 0 }

func (s Schedule) isAtEnd(m *data.Market) bool { return s.atEnd || s.calendar != 0 && m.AtMonthEnds() }

// wasHidden reports that a close ends a week or the like, although another was expected to follow it within that.
func (s Schedule) wasHidden(m *data.Market, at int) bool {
	if at < 1 || !s.isAtEnd(m) {
		return false
	}
	known := *m
	known.Times = m.Times[:at+1]
	stretch := s.stretch(m.Times[at])
	return s.stretch(known.Upcoming(1)[0]) == stretch && s.stretch(m.Times[at+1]) != stretch
}

// JustMisses reports that a date lies after the last close of a week or the like, but still within it, so that what
// is dated so would wait for the end of the next. at is the first close on or after the date.
func (s Schedule) JustMisses(m *data.Market, date time.Time, at int) bool {
	if !s.atEnd || m.Times == nil || at < 1 || at > m.Periods() || date.IsZero() {
		return false
	}
	return s.stretch(date) == s.stretch(m.Times[at-1]) && s.stretch(date) != s.stretch(m.Times[at])
}

// AtStarts returns the schedule that decides at the first close of the same weeks or the like.
func (s Schedule) AtStarts() Schedule {
	s.atEnd = false
	return s
}

// stretch numbers the week, month, quarter or year of a time.
func (s Schedule) stretch(t time.Time) int {
	if s.calendar == weekly {
		year, week := t.ISOWeek()
		return 54*year + week
	}
	months := [...]int{monthly: 1, quarterly: 3, yearly: 12}[s.calendar]
	return (12*t.Year() + int(t.Month()) - 1) / months
}
