package research

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"time"

	"example.com/backtest/data"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// A Length is a stretch of history, such as Length{6, Months}. The zero value is none.
type Length struct {
	Count int
	Unit  Unit
}

// A Unit is what a [Length] counts.
type Unit string

// The units. Days are those of the calendar.
const (
	Periods Unit = ""
	Days    Unit = "d"
	Weeks   Unit = "w"
	Months  Unit = "m"
	Years   Unit = "y"
)

var lengthText = regexp.MustCompile(`^([0-9]{1,8}) *(?:(d)(?:ays?)?|(w)(?:eeks?)?|(m)(?:o|onths?)?|(y)(?:ears?)?|periods?)?$`)

// ParseLength reads 3y, 6m, 2w, 10d, or a count of periods.
func ParseLength(typed string) (Length, error) {
	if parts := lengthText.FindStringSubmatch(strings.ToLower(strings.TrimSpace(typed))); parts != nil {
		if count, _ := strconv.Atoi(parts[1]); count > 0 {
			return Length{count, Unit(strings.Join(parts[2:], ""))}, nil
		}
	}
	return Length{}, errors.New("it must be a whole number above 0 of years, months, weeks, days or periods, " +
		"such as 3y, 6m, 2w, 10d or 250")
}

// String returns what [ParseLength] reads, or nothing for the zero value.
func (l Length) String() string {
	if l == (Length{}) {
		return ""
	}
	return strconv.Itoa(l.Count) + string(l.Unit)
}

// Words returns the length as it stands after "every" or "the last".
func (l Length) Words() string {
	unit := map[Unit]string{Periods: "period", Days: "day", Weeks: "week", Months: "month", Years: "year"}[l.Unit]
	return strings.TrimPrefix(text.Count(l.Count, unit), "1 ")
}

// after returns the close that lies some lengths after the close from, or before it if times is negative. With dates,
// the lengths are counted from the end of the first period after from. The result is then the close that starts the
// first period to end at least that much later.
func (l Length) after(m *data.Market, from, times int) int {
	count := l.Count * times
	switch {
	case l.Unit == Periods:
		return from + count
	case m.Times == nil:
		years := float64(count) / map[Unit]float64{Weeks: 52, Months: 12, Years: 1}[l.Unit]
		return from + int(math.Round(min(max(years*m.PeriodsPerYear, -math.MaxInt32), math.MaxInt32)))
	}
	ends := m.Times[1:]
	at := ends[from]
	switch l.Unit {
	case Days:
		at = at.AddDate(0, 0, count)
	case Weeks:
		at = at.AddDate(0, 0, 7*count)
	case Years:
		at = addMonths(at, 12*count)
	default:
		at = addMonths(at, count)
	}
	// Half a period early still counts, as a month or week may end on a holiday.
	shortest := time.Duration(math.MaxInt64)
	for i := 1; i < min(len(ends), 4); i++ {
		shortest = min(shortest, ends[i].Sub(ends[i-1]))
	}
	at = at.Add(-shortest / 2)
	return sort.Search(len(ends), func(i int) bool { return ends[i].After(at) })
}

// addMonths stops at the end of a month that lacks the day.
func addMonths(t time.Time, months int) time.Time {
	later := t.AddDate(0, months, 0)
	if later.Day() != t.Day() {
		return later.AddDate(0, 0, -later.Day())
	}
	return later
}

// Windows says how a walk-forward moves: it follows the best setting of the last Train for the next Test, and
// so on. If Expanding, or without Train, it picks from all the history so far. If only one length is given, the other
// equals it. If neither is given, the walk-forward goes by the folds of the validation.
type Windows struct {
	Train, Test Length
	Expanding   bool
}

// Given reports that the windows replace the folds.
func (w Windows) Given() bool { return w.Train != Length{} || w.Test != Length{} }

// Effective fills in what was left out.
func (w Windows) Effective() Windows {
	return Windows{cmp.Or(w.Train, w.Test), cmp.Or(w.Test, w.Train), w.Expanding || w.Train == Length{}}
}

// maxTrainedPeriods caps the sum of the training windows' lengths, since every setting is measured on every window.
const maxTrainedPeriods = 1_000_000_000

// layOut returns a switch at the start of each test window after the close opening, with no setting yet. No switch
// depends on a date after its first test period. The first training window ends delay closes early.
func (w Windows) layOut(m *data.Market, opening, delay int) (switches []Switch, err error) {
	if !w.Given() {
		return nil, nil
	}
	w = w.Effective()
	const least = 2 // periods, for a ratio
	if m.Times == nil && (w.Train.Unit == Days || w.Test.Unit == Days) {
		return nil, option.Invalid("Train", "the data have no dates to count days by; "+
			"give {Train} and {Test} in periods, as in {Test} 20")
	}
	first := w.Train.after(m, opening, 1)
	switch {
	case first < opening+least:
		return nil, option.Invalid("Train", "a training window of %v has under %d periods; give a longer {Train}", w.Train, least)
	case first-delay < opening+least:
		return nil, option.Invalid("Train", "a training window of %v leaves under %d periods before a {Delay} of %d; give a longer {Train}",
			w.Train, least, delay)
	case first >= m.Periods():
		return nil, option.Invalid("Train", "a training window of %v leaves none of the %s to test; give a shorter {Train}",
			w.Train, text.Count(m.Periods()-opening, "period"))
	}
	trained := 0
	for at, times := first, 1; at < m.Periods(); times++ {
		from := opening
		if !w.Expanding {
			from = max(min(w.Train.after(m, at, -1), at-least), opening)
		}
		if switches == nil || at > switches[len(switches)-1].Close { // a weekend may hold a whole window
			switches = append(switches, Switch{Close: at, TrainedFrom: from, TrainedTo: at})
			trained += at - from
		}
		if trained > maxTrainedPeriods || times > maxTrainedPeriods/100 {
			return nil, option.Invalid("Test", "test windows of %v are too many to train for; give a longer {Test}", w.Test)
		}
		at = w.Test.after(m, first, times)
	}
	switches[0].TrainedFrom = max(switches[0].TrainedFrom-delay, opening)
	switches[0].TrainedTo = first - delay
	return switches, nil
}
