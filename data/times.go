package data

import (
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"
)

// TimeLayout returns the ISO 8601 layout that prints Times: the date alone, unless they have clocks.
func (m *Market) TimeLayout() string { return timeLayout(m.knownTimes()) }

func timeLayout(times []time.Time) string {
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

// CloseAt returns the close at which the first period that ends on or after the date starts. In a
// market without dates, date is the number of a period.
func (m *Market) CloseAt(date string, order DateOrder) (int, error) {
	const flag = "--score-from"
	if m.Times == nil {
		period, err := strconv.Atoi(strings.TrimSpace(date))
		if err != nil || period < 1 || period > m.Periods() {
			return 0, optionErrorf(flag, "the data has no dates, so give a period from 1 to %d, not %s", m.Periods(), quote(date))
		}
		return period - 1, nil
	}
	s, err := parseSpan(flag, date, order)
	if err != nil {
		return 0, err
	}
	at := firstFrom(m.Times[1:], s.start)
	if at == m.Periods() {
		return 0, optionErrorf(flag, "%s is after the data's last date, %s", quote(date), m.Times[at].Format(m.TimeLayout()))
	}
	return at, nil
}

// A span is the time that a typed date covers: from start, up to but without end.
type span struct{ start, end instant }

func parseSpan(flag, text string, order DateOrder) (span, error) {
	s, ok := parseStamp([]byte(strings.TrimSpace(text)), calendarDigits)
	if !ok {
		return span{}, optionErrorf(flag, "%s is not a date; write it as 2020-01-31, 2020-01 or 2020", quote(text))
	}
	instants, _, err := readCalendar([]stamp{s}, order, false)
	if err != nil && !err.ambiguous {
		return span{}, optionErrorf(flag, "%s is not a date with --date-format %s; write it as 2020-01-31", quote(text), order)
	} else if err != nil {
		return span{}, optionErrorf(flag, "%s leaves open which number is the day; write it as 2020-01-31, or give --date-format", quote(text))
	}
	at := instants[0]
	form := s.form & formMask
	if form == timeOfDay {
		return span{at, newInstant(at.millis()+1, s.zone)}, nil
	}
	end := at.time().AddDate(0, 0, 1)
	start := at.time()
	if months := [...]int{wholeMonth: 1, wholeQuarter: 3, wholeYear: 12}[form]; months > 0 {
		start = end.AddDate(0, -months, 0)
	}
	return span{newInstant(start.UnixMilli(), noZone), newInstant(end.UnixMilli(), noZone)}, nil
}

// firstFrom returns the position of the first time at or after the instant, which without a zone of
// its own is read on the times' clock.
func firstFrom(times []time.Time, from instant) int {
	return sort.Search(len(times), func(i int) bool {
		millis := times[i].UnixMilli()
		if _, offset := times[i].Zone(); !from.zoned() {
			millis += 1000 * int64(offset)
		}
		return millis >= from.millis()
	})
}

// timesOf converts instants. Zones are shared, since a long table has millions of rows and few zones.
func timesOf(instants []instant) []time.Time {
	times := make([]time.Time, len(instants))
	for i, at := range instants {
		if i > 0 && int8(at) == int8(instants[i-1]) {
			times[i] = time.UnixMilli(at.millis()).In(times[i-1].Location())
		} else {
			times[i] = at.time()
		}
	}
	return times
}

// closeBefore estimates the undated close 0 of a market of returns.
func (m *Market) closeBefore() time.Time {
	first := m.Times[1]
	perYear := periodsPerYear(m.Times[1:])
	if slices.Contains([]float64{1, 2, 4, 12}, perYear) {
		months := int(12 / perYear)
		if first.Day() > 25 { // month ends
			return monthEnd(first, -months)
		}
		return first.AddDate(0, -months, 0)
	}
	if perYear == tradingDays && first.Weekday() == time.Monday {
		return first.AddDate(0, 0, -3)
	}
	if m.Periods() == 1 {
		return first.AddDate(0, 0, -1)
	}
	return first.Add(-time.Duration(medianGap(m.Times[1:]) * float64(24*time.Hour)).Round(time.Millisecond))
}

// A window is the dates between --from and --to. Either may be nil.
type window struct{ from, to *span }

func parseWindow(from, to string, order DateOrder) (w window, err error) {
	parse := func(flag, text string) *span {
		if text == "" || err != nil {
			return nil
		}
		var s span
		s, err = parseSpan(flag, text, order)
		return &s
	}
	w.from, w.to = parse("--from", from), parse("--to", to)
	if err == nil && w.from != nil && w.to != nil && w.from.start.millis() >= w.to.end.millis() {
		err = optionErrorf("--from", "%s is after --to %s", quote(from), quote(to))
	}
	return w, err
}

// cut keeps the rows within the window, and returns where the first of them was.
func (w window) cut(v *Values) (first int, err error) {
	if w.from == nil && w.to == nil {
		return 0, nil
	}
	const flags = "--from and --to"
	if v.Times == nil {
		return 0, optionErrorf(flags, "the data has no dates to choose from")
	}
	end := len(v.Times)
	if w.from != nil {
		first = firstFrom(v.Times, w.from.start)
	}
	if w.to != nil {
		end = firstFrom(v.Times, w.to.end)
	}
	if end <= first || end == first+1 && v.Kind == Prices {
		layout := timeLayout(v.Times)
		return 0, optionErrorf(flags, "no period is left; the data runs from %s to %s",
			v.Times[0].Format(layout), v.Times[len(v.Times)-1].Format(layout))
	}
	v.Times, v.Cells = v.Times[first:end], v.Cells[first*len(v.Assets):end*len(v.Assets)]
	return first, nil
}
