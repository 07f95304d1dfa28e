package data

import (
	"math"
	"slices"
)

// findDateParts finds a year, a month and perhaps a day in columns of their own.
func (p *plan) findDateParts() {
	named := func(name string) *column {
		if i := slices.IndexFunc(p.columns, func(c column) bool { return fold(c.name) == name }); i >= 0 {
			return &p.columns[i]
		}
		return nil
	}
	month := named("month")
	if p.date != named("year") || p.numeric != calendarDigits || month == nil {
		return
	}
	if month.role = monthRole; named("day") != nil {
		named("day").role = dayRole
	}
}

func (p *plan) findDates() {
	best := math.MaxInt
	leading := true // no column of values has come yet
	for i := range p.columns {
		c := &p.columns[i]
		rank, numeric := p.dateRank(c, leading)
		switch {
		case rank < best:
			best, p.date, p.numeric = rank, c, numeric
		case rank == math.MaxInt && len(p.columns) > 1 && p.isIndex(c, leading):
			c.role = indexRole
		}
		leading = leading && (c.role == indexRole || c.isEmpty() && c.name == "" || c.isText() && rank == math.MaxInt)
	}
	if p.date == nil {
		return
	}
	p.date.role = dateRole
	p.findDateParts()
	for _, c := range p.free() {
		isTime := c.field.role == dateField && c.field.rank == timeRank && letters(c.name) == "time"
		switch {
		case c.count[clockCell] > 0 && (isTime || c.index == p.date.index+1), isTime && p.isWhole(c.index) && p.numbers(c.index)[0] < 24e4:
			c.role = clockRole
		case c.field.role == dateField && p.isWhole(c.index):
			c.role = indexRole
		}
	}
}

// dateRank is lower for a likelier date column, and math.MaxInt for no date column.
func (p *plan) dateRank(c *column, leading bool) (rank int, numeric numericDate) {
	const unnamed, counted = timeRank + 1, timeRank + 2
	named := c.field.role == dateField || c.name == "t" && p.isWhole(c.index)
	if rank = unnamed; c.field.role == dateField {
		rank = c.field.rank
	}
	values := p.numbers(c.index)
	switch {
	case c.index == p.dateColumn, named && c.count[dateCell] > 0:
		return rank, calendarDigits
	case values == nil:
		if named && c.field.rank == dayRank && !c.isEmpty() && p.dateColumn < 0 {
			return counted, calendarDigits // so that the error names the cell
		}
		return math.MaxInt, 0
	case p.dateColumn >= 0 || len(p.columns) == 1 || !named && !leading:
		return math.MaxInt, 0
	}
	if numeric, ok := numericDateOf(values, named, c.name == "" && p.headerRow >= 0); ok {
		if numeric == calendarDigits && values[0] < 1e7 {
			rank = max(rank, monthRank)
		}
		return rank, numeric
	}
	switch {
	case named && p.isWhole(c.index):
		return counted, periodNumbers
	case named && c.index == 0:
		return counted, calendarDigits
	}
	return math.MaxInt, 0
}

// numericDateOf tells which sort of date a column of numbers is. Unless its name says that it holds
// dates, it must also move one way, and unless its name is blank, in the steps that dates take.
func numericDateOf(values []float64, named, blank bool) (numericDate, bool) {
	least, most := slices.Min(values), slices.Max(values)
	all := func(numeric numericDate) bool {
		return !slices.ContainsFunc(values, func(v float64) bool { _, ok := numericStamp(v, numeric); return !ok })
	}
	widest, whole, rises, falls := 0.0, true, false, false
	for i, value := range values[1:] {
		step := value - values[i]
		widest, whole = max(widest, math.Abs(step)), whole && value == math.Trunc(value)
		rises, falls = rises || step > 0, falls || step < 0
	}
	steady := rises != falls && whole
	sure := named || blank && whole
	switch {
	case least >= 1.7e7 && most < 2.2e7 && all(calendarDigits):
		return calendarDigits, sure || len(values) > 1 && least < most
	case least >= 1.7e5 && most < 2.2e5 && all(calendarDigits):
		return calendarDigits, sure || steady && len(values) > 2
	case least >= 1700 && most < 2200 && all(calendarDigits):
		return calendarDigits, sure && (named || widest == 1) || steady && widest == 1 && (len(values) > 8 || len(values) > 2 && least >= 1900)
	case least >= 1e4 && most < 8e4:
		return serialDays, named || steady && widest <= 31 && len(values) > 8
	case named:
		return epochCount, max(most, -least) >= 1e8 && all(epochCount)
	}
	first, _ := numericStamp(values[0], epochCount)
	return epochCount, least >= 1e8 && steady && first.parts[0] >= 1980 && first.parts[0] < 2100 && most < 1.2*least &&
		(sure || len(values) > 2 || math.Mod(least, 60) == 0)
}
