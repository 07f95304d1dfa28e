package dates

import (
	"cmp"
	"sort"
	"strconv"
	"strings"
	"time"

	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// TimeLayout returns the shortest ISO 8601 layout that prints the times in full.
func TimeLayout(times []time.Time) string {
	clock, fraction, zone := false, "", ""
	for _, t := range times {
		_, offset := t.Zone()
		clock = clock || (t.Unix()+int64(offset))%secondsPerDay != 0
		if t.Nanosecond() != 0 {
			clock, fraction = true, ".000"
		}
		if offset != 0 {
			zone = "Z07:00"
		}
	}
	if !clock {
		return time.DateOnly
	}
	return "2006-01-02T15:04:05" + fraction + zone
}

// A Span is the time that a typed date covers: from Start, up to but without End.
type Span struct{ Start, End Instant }

// ParseSpan reads the date that an option's field holds.
func ParseSpan(field, date string, order Order) (Span, error) {
	s, ok := ParseStamp([]byte(strings.TrimSpace(date)), CalendarDigits)
	if !ok {
		return Span{}, option.Invalid(field, "{"+field+"}: %s is not a date; write it as 2020-01-31, 2020-01 or 2020", text.Quote(date))
	}
	instants, _, err := ReadCalendar([]Stamp{s}, order, false)
	if err != nil && order != AutoOrder {
		return Span{}, option.Invalid(field,
			"{"+field+"}: %s is not a date with {DateFormat} %s; write it as 2020-01-31", text.Quote(date), order)
	} else if err != nil {
		return Span{}, option.Invalid(field,
			"{"+field+"}: %s leaves open which number is the day; write it as 2020-01-31, or give {DateFormat}", text.Quote(date))
	}
	at := instants[0]
	form := s.Form & FormMask
	if form == TimeOfDay {
		return Span{at, NewInstant(at.Millis()+1, s.zone)}, nil
	}
	end := at.Time().AddDate(0, 0, 1)
	start := at.Time()
	if months := [...]int{WholeMonth: 1, WholeQuarter: 3, WholeYear: 12}[form]; months > 0 {
		start = end.AddDate(0, -months, 0)
	}
	return Span{NewInstant(start.UnixMilli(), NoZone), NewInstant(end.UnixMilli(), NoZone)}, nil
}

// Among returns the span as it applies to some times. Against days, a time of day stands for its local date.
func (s Span) Among(times []time.Time) Span {
	if s.End.Millis()-s.Start.Millis() > 1 || TimeLayout(times) != time.DateOnly {
		return s
	}
	return Span{s.Start.Day(), s.Start.NextDay()}
}

// FirstFrom returns the position of the first time at or after the instant, which without a zone of
// its own is read on the times' clock.
func FirstFrom(times []time.Time, from Instant) int {
	return sort.Search(len(times), func(i int) bool {
		millis := times[i].UnixMilli()
		if _, offset := times[i].Zone(); !from.zoned() {
			millis += 1000 * int64(offset)
		}
		return millis >= from.Millis()
	})
}

// TimesOf converts instants. Zones are shared, since a long table has millions of rows and few zones.
func TimesOf(instants []Instant) []time.Time {
	times := make([]time.Time, len(instants))
	for i, at := range instants {
		if i > 0 && int8(at) == int8(instants[i-1]) {
			times[i] = time.UnixMilli(at.Millis()).In(times[i-1].Location())
		} else {
			times[i] = at.Time()
		}
	}
	return times
}

// A Window is the dates between From and To. Either may be nil.
type Window struct {
	from, to *Span
	// first and last are From and To as numbers of periods: 0 if not given, and -1 if not such a number.
	first, last int
	notDates    error // why From and To cannot be dates, or nil
}

// ParseWindow reads the options From and To.
func ParseWindow(from, to string, order Order) (w Window, err error) {
	parse := func(field, date string) *Span {
		if date == "" || err != nil {
			return nil
		}
		var s Span
		s, err = ParseSpan(field, date, order)
		return &s
	}
	w.from, w.to = parse("From", from), parse("To", to)
	if err == nil && w.from != nil && w.to != nil && w.from.Start.Millis() >= w.to.End.Millis() {
		err = option.Invalid("From", "{From}: %s is after {To} %s", text.Quote(from), text.Quote(to))
	}
	w.first, w.last = periodNumber(from), periodNumber(to)
	if err != nil && w.first >= 0 && w.last >= 0 {
		return Window{first: w.first, last: w.last, notDates: err}, nil
	}
	return w, err
}

func periodNumber(typed string) int {
	if n, _ := strconv.Atoi(strings.TrimSpace(typed)); n > 0 || typed == "" {
		return n
	}
	return -1
}

// CutPeriods is [Window.Cut] for data without dates. It returns the closes that start and end the window.
func (w Window) CutPeriods(periods int) (first, last int, err error) {
	first, last = max(w.first, 1)-1, min(cmp.Or(w.last, periods), periods)
	if w.first < 0 || first >= last {
		return 0, 0, option.Invalid("From",
			"{From} and {To}: the data has no dates, so give the first and the last period, from 1 to %d", periods)
	}
	return first, last, nil
}

// Cut returns the range of the times that lie within the window, which must hold at least so many.
func (w Window) Cut(times []time.Time, least int) (first, end int, err error) {
	if w.notDates != nil {
		return 0, 0, w.notDates
	}
	end = len(times)
	if w.from != nil {
		first = FirstFrom(times, w.from.Among(times).Start)
	}
	if w.to != nil {
		end = FirstFrom(times, w.to.Among(times).End)
	}
	if end-first < least {
		layout := TimeLayout(times)
		return 0, 0, option.Invalid("From", "{From} and {To}: no period is left; the data runs from %s to %s",
			times[0].Format(layout), times[len(times)-1].Format(layout))
	}
	return first, end, nil
}

// Holds reports an instant within the window.
func (w Window) Holds(at Instant) bool {
	reaches := func(bound Instant) bool { return FirstFrom([]time.Time{at.Time()}, bound) == 0 }
	return (w.from == nil || reaches(w.from.Start)) && (w.to == nil || !reaches(w.to.End))
}
