package dates

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"time"

	"example.com/backtest/data/internal/lists"
	"example.com/backtest/option"
)

// An Order is the order of day, month and year in dates such as 01/02/2020.
type Order int

// The date orders.
const (
	AutoOrder Order = iota
	DMY
	MDY
	YMD
)

// OrderNames spells the orders.
var OrderNames = []string{"auto", "dmy", "mdy", "ymd"}

func (o Order) String() string { return OrderNames[o] }

// The milliseconds in a day and in a quarter of an hour.
const (
	MillisPerDay     = 1000 * secondsPerDay
	millisPerQuarter = 15 * 60 * 1000
)

// An Instant packs a time into 8 bytes, a third of a time.Time: milliseconds since 1970, then a byte for the zone.
// Without a zone the clock counts as UTC. The instant of a numbered period holds that number.
type Instant int64

// NewInstant joins milliseconds since 1970 and a zone.
func NewInstant(millis int64, zone int8) Instant { return Instant(millis<<8 | int64(uint8(zone))) }

// Millis counts from 1970.
func (i Instant) Millis() int64 { return int64(i >> 8) }
func (i Instant) zoned() bool   { return int8(i) != NoZone }

func (i Instant) offset() int64 {
	if !i.zoned() {
		return 0
	}
	return int64(int8(i)) * millisPerQuarter
}

// wall returns what the local clock shows, as if that were UTC.
func (i Instant) wall() int64 { return i.Millis() + i.offset() }

// Day returns the start of the local date.
func (i Instant) Day() Instant {
	return NewInstant(i.wall()-(i.wall()%MillisPerDay+MillisPerDay)%MillisPerDay, NoZone)
}

// Time returns the instant in its own zone.
func (i Instant) Time() time.Time {
	if i.offset() == 0 {
		return time.UnixMilli(i.Millis()).UTC()
	}
	return time.UnixMilli(i.Millis()).In(time.FixedZone("", int(i.offset()/1000)))
}

func (i Instant) String() string {
	t := []time.Time{i.Time()}
	return t[0].Format(TimeLayout(t))
}

// HasClock reports a time other than the local midnight.
func HasClock(i Instant) bool { return i.wall()%MillisPerDay != 0 }

// LatestClock returns the most milliseconds by which some instants with a time of day come after their date's start in UTC, or
// math.MinInt64 if none has one.
func LatestClock(instants []Instant) int64 {
	latest := int64(math.MinInt64)
	for _, at := range instants {
		if HasClock(at) {
			latest = max(latest, at.Millis()-at.Day().Millis())
		}
	}
	return latest
}

// CompareInstants orders by time, whatever the zones.
func CompareInstants(a, b Instant) int { return cmp.Compare(a.Millis(), b.Millis()) }

// instant dates a month, quarter or year by its last day. century is added to a year of two digits.
func (s *Stamp) instant(order Order, century int) Instant {
	if s.Form == PeriodCount {
		return NewInstant(int64(s.clock), NoZone)
	}
	year, month, day := s.date(order)
	if s.Form&ShortYear != 0 {
		year += century
	}
	if s.Form&FormMask >= WholeMonth {
		month, day = month+1, 0
	}
	millis := int64(daysSince1970(year, month, day))*MillisPerDay + int64(s.clock)
	return NewInstant(millis-NewInstant(0, s.zone).offset(), s.zone)
}

// daysSince1970 is several times as fast as [time.Date]. Its years start in March, so that a leap day comes last.
func daysSince1970(year, month, day int) int {
	if month < 3 {
		year, month = year-1, month+12
	}
	return 365*year + year/4 - year/100 + year/400 + (153*(month-3)+2)/5 + day - 719469
}

// instantsOf reads the stamps in one order. A year of two digits is the one nearest the row before,
// with the latest in 1950 to 2049.
func instantsOf(stamps []Stamp, order Order) []Instant {
	instants := make([]Instant, len(stamps))
	for shift, again := 0, true; again; {
		previous, latest := -1, 0
		for i := range stamps {
			century := 0
			if s := &stamps[i]; s.Form&ShortYear != 0 {
				year, _, _ := s.date(order)
				century = 2000 + shift
				if previous >= 0 {
					century = (previous - year + 50) / 100 * 100
				}
				previous = century + year
				latest = max(latest, previous)
			}
			instants[i] = stamps[i].instant(order, century)
		}
		again = latest >= 2050 && shift == 0
		shift = -(latest - 1950) / 100 * 100
	}
	return instants
}

// A DateError is a stamp, given by its position, that keeps a column from being read.
type DateError struct {
	At      int
	Problem error
}

// ReadCalendar finds the order in which all the stamps are dates. If several do, it takes the one
// that gives regular steps, or else the one that leaves the rows in order, where rows are in time.
// The order returned is AutoOrder if the stamps leave nothing open.
func ReadCalendar(stamps []Stamp, given Order, rowsInTime bool) ([]Instant, Order, *DateError) {
	open := slices.IndexFunc(stamps, func(s Stamp) bool { return s.Form&OpenOrder != 0 })
	if open < 0 {
		return instantsOf(stamps, YMD), AutoOrder, nil
	}
	orders := []Order{DMY, MDY, YMD}
	if given != AutoOrder {
		orders = []Order{given}
	}
	var best []Instant
	bestOrder, bestScore, tied, furthest := AutoOrder, -1, false, 0
	for _, order := range orders {
		if unfit := slices.IndexFunc(stamps, func(s Stamp) bool { return !s.fits(order) }); unfit >= 0 {
			furthest = max(furthest, unfit)
			continue
		}
		instants := instantsOf(stamps, order)
		if score := orderliness(instants, rowsInTime); score > bestScore {
			best, bestOrder, bestScore, tied = instants, order, score, false
		} else if score == bestScore && !slices.Equal(instants, best) {
			tied = true
		}
	}
	switch {
	case best == nil && given != AutoOrder:
		return nil, 0, &DateError{
			At: furthest, Problem: option.Errorf("is not a date with {DateFormat} %s; correct the cell or the flag", given),
		}
	case best == nil:
		return nil, 0, &DateError{
			At: furthest, Problem: errors.New("does not have day and month in the order of the dates before it; correct the cell"),
		}
	case tied:
		return nil, 0, &DateError{
			open, option.Errorf("and the other dates can be read with the day or the month first; give {DateFormat} dmy, mdy or ymd"),
		}
	}
	return best, bestOrder, nil
}

// orderliness is 0 for rows out of order, 1 for rows in order, and 2 if their days are also evenly spaced.
func orderliness(instants []Instant, rowsInTime bool) int {
	days := make([]int64, len(instants))
	for i, at := range instants {
		days[i] = at.Day().Millis() / MillisPerDay
	}
	if days[0] > days[len(days)-1] {
		slices.Reverse(days)
	}
	if rowsInTime && !slices.IsSorted(days) {
		return 0
	}
	slices.Sort(days)
	days = slices.Compact(days)
	steps := days[:len(days)-1]
	for i := range steps {
		steps[i] = days[i+1] - days[i]
	}
	slices.Sort(steps)
	// Markets close for a week or so. A date read the wrong way round jumps by a month or more.
	if n := len(steps); n > 0 && steps[n-1] > 2*steps[(n-1)/2]+12 {
		return 1
	}
	return 2
}

// Spelled writes an open stamp's date much as its cell did.
func (s *Stamp) Spelled() string {
	return strconv.Itoa(int(s.Parts[0])) + "/" + strconv.Itoa(int(s.Parts[1])) + "/" + strconv.Itoa(int(s.Parts[2]))
}

// MergeInstants returns the distinct instants in order, and where each given one is among them.
func MergeInstants(instants []Instant) (merged []Instant, rows []int32) {
	ascend := true
	for i := 1; i < len(instants) && ascend; i++ {
		ascend = instants[i-1].Millis() < instants[i].Millis()
	}
	if ascend {
		return instants, lists.Count[int32](len(instants))
	}
	merged = slices.Clone(instants)
	slices.SortFunc(merged, CompareInstants)
	merged = slices.CompactFunc(merged, func(a, b Instant) bool { return a.Millis() == b.Millis() })
	rows = make([]int32, len(instants))
	row := 0
	for i, at := range instants {
		row++
		if row >= len(merged) || merged[row].Millis() != at.Millis() { // most follow on from the one before
			row, _ = slices.BinarySearchFunc(merged, at, CompareInstants)
		}
		rows[i] = int32(row)
	}
	return merged, rows
}
