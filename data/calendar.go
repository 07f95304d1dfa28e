package data

import (
	"cmp"
	"slices"
	"strconv"
	"time"
)

// A DateOrder is the order of day, month and year in dates such as 01/02/2020.
type DateOrder int

// The date orders.
const (
	AutoOrder DateOrder = iota
	DMY
	MDY
	YMD
)

var orderNames = []string{"auto", "dmy", "mdy", "ymd"}

// String returns the spelling that [ParseDateOrder] reads.
func (o DateOrder) String() string { return orderNames[o] }

// ParseDateOrder reads a value of --date-format.
func ParseDateOrder(name string) (DateOrder, error) {
	return parseChoice[DateOrder]("--date-format", name, orderNames)
}

const (
	millisPerDay     = 1000 * secondsPerDay
	millisPerQuarter = 15 * 60 * 1000
)

// An instant is a time in a third of the space: milliseconds since 1970, then a byte of stamp.zone.
// Without a zone the clock counts as UTC. The instant of a numbered period holds that number.
type instant int64

func newInstant(millis int64, zone int8) instant { return instant(millis<<8 | int64(uint8(zone))) }

func (i instant) millis() int64 { return int64(i >> 8) }
func (i instant) zoned() bool   { return int8(i) != noZone }

func (i instant) offset() int64 {
	if !i.zoned() {
		return 0
	}
	return int64(int8(i)) * millisPerQuarter
}

// wall returns what the local clock shows, as if that were UTC.
func (i instant) wall() int64 { return i.millis() + i.offset() }

// day returns the start of the local date.
func (i instant) day() instant {
	return newInstant(i.wall()-(i.wall()%millisPerDay+millisPerDay)%millisPerDay, noZone)
}

func (i instant) time() time.Time {
	if i.offset() == 0 {
		return time.UnixMilli(i.millis()).UTC()
	}
	return time.UnixMilli(i.millis()).In(time.FixedZone("", int(i.offset()/1000)))
}

func (i instant) String() string {
	t := []time.Time{i.time()}
	return t[0].Format(timeLayout(t))
}

func hasClock(i instant) bool { return i.wall()%millisPerDay != 0 }

func compareInstants(a, b instant) int { return cmp.Compare(a.millis(), b.millis()) }

// instant dates a month, quarter or year by its last day. century is added to a year of two digits.
func (s *stamp) instant(order DateOrder, century int) instant {
	if s.form == periodCount {
		return newInstant(int64(s.clock), noZone)
	}
	year, month, day := s.date(order)
	if s.form&shortYear != 0 {
		year += century
	}
	if s.form&formMask >= wholeMonth {
		month, day = month+1, 0
	}
	millis := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).UnixMilli() + int64(s.clock)
	return newInstant(millis-newInstant(0, s.zone).offset(), s.zone)
}

// instantsOf reads the stamps in one order. A year of two digits is the one nearest the row before,
// with the latest in 1950 to 2049.
func instantsOf(stamps []stamp, order DateOrder) []instant {
	instants := make([]instant, len(stamps))
	for shift, again := 0, true; again; {
		previous, latest := -1, 0
		for i := range stamps {
			century := 0
			if s := &stamps[i]; s.form&shortYear != 0 {
				year, _, _ := s.date(order)
				if century = 2000 + shift; previous >= 0 {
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

// A dateError is a stamp, given by its position, that keeps a column from being read.
type dateError struct {
	at        int
	problem   string
	ambiguous bool
}

// readCalendar finds the order in which all the stamps are dates. If several do, it takes the one
// that gives regular steps, or else the one that leaves the rows in order, where rows are in time.
// The order returned is AutoOrder if the stamps leave nothing open.
func readCalendar(stamps []stamp, given DateOrder, rowsInTime bool) ([]instant, DateOrder, *dateError) {
	open := slices.IndexFunc(stamps, func(s stamp) bool { return s.form&openOrder != 0 })
	if open < 0 {
		return instantsOf(stamps, YMD), AutoOrder, nil
	}
	orders := []DateOrder{DMY, MDY, YMD}
	if given != AutoOrder {
		orders = []DateOrder{given}
	}
	var best []instant
	bestOrder, bestScore, tied, furthest := AutoOrder, -1, false, 0
	for _, order := range orders {
		if unfit := slices.IndexFunc(stamps, func(s stamp) bool { return !s.fits(order) }); unfit >= 0 {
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
		return nil, 0, &dateError{at: furthest, problem: "is not a date with --date-format " + given.String() + "; correct the cell or the flag"}
	case best == nil:
		return nil, 0, &dateError{at: furthest, problem: "does not have day and month in the order of the dates before it; correct the cell"}
	case tied:
		return nil, 0, &dateError{open, "and the other dates can be read with the day or the month first; give --date-format dmy, mdy or ymd", true}
	}
	return best, bestOrder, nil
}

// orderliness is 0 for rows out of order, 1 for rows in order, and 2 if their days are also evenly spaced.
func orderliness(instants []instant, rowsInTime bool) int {
	days := make([]int64, len(instants))
	for i, at := range instants {
		days[i] = at.day().millis() / millisPerDay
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

// spelled writes an open stamp's date much as its cell did.
func (s *stamp) spelled() string {
	return strconv.Itoa(int(s.parts[0])) + "/" + strconv.Itoa(int(s.parts[1])) + "/" + strconv.Itoa(int(s.parts[2]))
}

// mergeInstants returns the distinct instants in order, and where each given one is among them.
func mergeInstants(instants []instant) (merged []instant, rows []int32) {
	merged = slices.SortedFunc(slices.Values(instants), compareInstants)
	merged = slices.CompactFunc(merged, func(a, b instant) bool { return a.millis() == b.millis() })
	rows = make([]int32, len(instants))
	for i, at := range instants {
		row, _ := slices.BinarySearchFunc(merged, at, compareInstants)
		rows[i] = int32(row)
	}
	return merged, rows
}
