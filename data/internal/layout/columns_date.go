package layout

import (
	"math"
	"slices"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/internal/text"
)

// findDateParts finds a year, a month and perhaps a day in columns of their own.
func (p *Plan) findDateParts() {
	named := func(name string) *Column {
		if i := slices.IndexFunc(p.Columns, func(c Column) bool { return Fold(c.Name) == name }); i >= 0 {
			return &p.Columns[i]
		}
		return nil
	}
	month := named("month")
	if p.Date != named("year") || p.Numeric != dates.CalendarDigits || month == nil {
		return
	}
	if month.Role = MonthRole; named("day") != nil {
		named("day").Role = DayRole
	}
}

// findDates gives their roles to the columns that date or number the rows.
func (p *Plan) findDates() error {
	best, leading := math.MaxInt, true // no column of values has come yet
	free := p.free()
	for _, c := range free {
		rank, numeric := p.dateRank(c, leading)
		switch {
		case rank < best:
			best, p.Date, p.Numeric = rank, c, numeric
		case rank == math.MaxInt && len(p.Columns) > 1 && p.isIndex(c, leading):
			c.Role = IndexRole
		}
		leading = leading && (c.Role == IndexRole || c.IsEmpty() && c.Name == "" || (c.IsText() || p.isConstant(c)) && rank == math.MaxInt)
	}
	switch given := p.Options.DateColumn; {
	case p.says(given, noColumn):
		p.Date = nil
	case given != "":
		c, err := namedColumn("DateColumn", free, given)
		if err != nil {
			return err
		}
		p.useDates(c)
	}
	if p.Date == nil {
		return nil
	}
	p.Date.Role = DateRole
	p.findDateParts()
	for _, c := range p.free() {
		isTime := c.Field.Role == DateField && c.Field.Rank == timeRank && Letters(c.Name) == "time"
		switch {
		case c.count[ClockCell] > 0 && (isTime || c.Index == p.Date.Index+1), isTime && p.isWhole(c.Index) && p.numbers(c.Index)[0] < 24e4:
			c.Role = ClockRole
		case c.Field.Role == DateField && p.isWhole(c.Index):
			c.Role = IndexRole
		}
	}
	return nil
}

// useDates takes a column for the dates, whatever it looks like.
func (p *Plan) useDates(c *Column) {
	p.Date, p.Numeric, c.Role = c, dates.CalendarDigits, DateRole
	if values := p.numbers(c.Index); values != nil {
		if numeric, ok := numericDateOf(values, true, false); ok {
			p.Numeric = numeric
		} else if p.isWhole(c.Index) {
			p.Numeric = dates.PeriodNumbers
		}
	}
}

// dateRank is lower for a likelier date column, and math.MaxInt for no date column.
func (p *Plan) dateRank(c *Column, leading bool) (rank int, numeric dates.NumericDate) {
	const unnamed, counted = timeRank + 1, timeRank + 2
	named := c.Field.Role == DateField || c.Name == "t" && p.isWhole(c.Index)
	if rank = unnamed; c.Field.Role == DateField {
		rank = c.Field.Rank
	}
	values := p.numbers(c.Index)
	switch {
	case c.Index == p.dateColumn, named && c.count[DateCell] > 0:
		return rank, dates.CalendarDigits
	case values == nil:
		if named && c.Field.Rank == dayRank && !c.IsEmpty() && p.dateColumn < 0 {
			return counted, dates.CalendarDigits // so that the error names the cell
		}
		return math.MaxInt, 0
	case p.dateColumn >= 0 || len(p.Columns) == 1:
		return math.MaxInt, 0
	}
	if numeric, ok := numericDateOf(values, named, c.Name == "" && p.HeaderRow >= 0); ok && (named || leading || arePlainDates(values, numeric)) {
		if numeric == dates.CalendarDigits && values[0] < 1e7 {
			rank = max(rank, monthRank)
		}
		return rank, numeric
	}
	switch {
	case named && p.isWhole(c.Index):
		return counted, dates.PeriodNumbers
	case named && c.Index == 0:
		return counted, dates.CalendarDigits
	}
	return math.MaxInt, 0
}

// arePlainDates reports numbers that are dates even among the values: days such as 20200131, or a long
// run of months or years.
func arePlainDates(values []float64, numeric dates.NumericDate) bool {
	return numeric == dates.CalendarDigits && (len(values) > 8 || len(values) > 2 && values[0] > 1e7)
}

// numericDateOf tells which sort of date a column of numbers is. Unless its name says that it holds
// dates, it must also move one way, and unless its name is blank, in the steps that dates take.
func numericDateOf(values []float64, named, blank bool) (dates.NumericDate, bool) {
	least, most := slices.Min(values), slices.Max(values)
	all := func(numeric dates.NumericDate) bool {
		return !slices.ContainsFunc(values, func(v float64) bool { _, ok := dates.NumericStamp(v, numeric); return !ok })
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
	case least >= 1.7e7 && most < 2.2e7 && all(dates.CalendarDigits):
		return dates.CalendarDigits, sure || len(values) > 1 && least < most
	case least >= 1.7e5 && most < 2.2e5 && all(dates.CalendarDigits):
		return dates.CalendarDigits, sure || steady && len(values) > 2
	case least >= 1700 && most < 2200 && all(dates.CalendarDigits):
		return dates.CalendarDigits, sure && (named || widest == 1) || steady && widest == 1 && (len(values) > 8 || len(values) > 2 && least >= 1900)
	case least >= 1e4 && most < 8e4:
		return dates.SerialDays, named || steady && widest <= 31 && len(values) > 8
	case named:
		return dates.EpochCount, max(most, -least) >= 1e8 && all(dates.EpochCount)
	}
	return dates.EpochCount, least >= 1e8 && whole && areEpochs(values) && (sure || len(values) > 2 || math.Mod(least, 60) == 0)
}

// checkUndated refuses a table without dates that may have some after all.
func (p *Plan) checkUndated() error {
	switch free := p.free(); {
	case p.Date != nil || p.Options.DateColumn != "" || len(free) < 2:
	case !p.Options.Wanted.included[Fold(free[0].Name)] && stepLikeDays(p.numbers(free[0].Index)):
		return Doubtf("DateColumn", "column %s may hold a spreadsheet's serial dates; give {DateColumn} %[1]s, or {DateColumn} none if they are prices", text.Quote(free[0].Label()))
	case len(p.Above) > 0 && p.Above[len(p.Above)-1].Count[DateCell] > 2:
		return Doubtf("DateColumn", "has dates across its header, but no names for the rows; add a column of names, or give {DateColumn} none if each column is an asset")
	}
	return nil
}

// stepLikeDays reports serial numbers of days from 1954 to 2050 that move one way by days, weeks, months,
// quarters or years, give or take a long weekend.
func stepLikeDays(values []float64) bool {
	if len(values) < 3 || slices.ContainsFunc(values, func(v float64) bool { return v < 2e4 || v > 5.5e4 || v != math.Trunc(v) }) {
		return false
	}
	steps := make([]float64, len(values)-1)
	for i := range steps {
		steps[i] = (values[i+1] - values[i]) * math.Copysign(1, values[1]-values[0])
	}
	least, most := slices.Min(steps), slices.Max(steps)
	return least > 0 && slices.ContainsFunc([]float64{1, 7, 30, 91, 365}, func(days float64) bool { return least >= days-4 && most <= days+4 })
}

// areEpochs reports counts from 1970 that move one way within a few years. Their unit may change on the way.
func areEpochs(values []float64) bool {
	millis := make([]float64, len(values))
	for i, value := range values {
		millis[i] = dates.EpochMillis(value)
	}
	if millis[0] > millis[len(millis)-1] {
		slices.Reverse(millis)
	}
	const from1980, to2100 = 3.15e11, 4.1e12
	first, last := millis[0], millis[len(millis)-1]
	return slices.IsSorted(millis) && first >= from1980 && first < last && last < min(1.2*first, to2100)
}
