package layout

import (
	"math"
	"slices"
	"strings"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// findDateParts finds a year, a month and perhaps a day in columns of their own. Without headings, those must be
// the first three.
func (p *Plan) findDateParts() []*Column {
	all := p.all()
	year, month, day := findHeading(all, "year"), findHeading(all, "month"), findHeading(all, "day")
	within := func(column int, least, most float64) bool {
		return p.isWhole(column) && slices.Min(p.numbers(column)) >= least && slices.Max(p.numbers(column)) <= most
	}
	switch {
	case p.HeaderRow < 0 && len(all) > 3 && within(0, 1700, 2199) && within(1, 1, 12) && within(2, 1, 31):
		return all[:3]
	case year == nil || month == nil || p.dateColumn >= 0 || !within(year.Index, 1700, 2199) ||
		p.isWhole(month.Index) && !within(month.Index, 1, 12):
		return nil
	case day == nil:
		return []*Column{year, month}
	}
	return []*Column{year, month, day}
}

// givenDates returns the column that the option names, or the two or three of a year, a month and a day.
func (p *Plan) givenDates(columns []*Column) (parts []*Column, err error) {
	names := []string{p.Options.DateColumn}
	if findHeading(columns, names[0]) == nil {
		names = strings.SplitN(names[0], ",", 3)
	}
	for _, name := range names {
		c, err := NamedColumn("DateColumn", columns, strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		parts = append(parts, c)
	}
	return parts, nil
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
	parts := p.findDateParts()
	switch given := p.Options.DateColumn; {
	case p.says(given, noColumn):
		p.Date, parts = nil, nil
	case given != "":
		named, err := p.givenDates(free)
		if err != nil {
			return err
		}
		if len(named) > 1 || parts == nil || parts[0] != named[0] {
			parts = named
		}
	case p.Date != nil && p.Date.Field == DayField && p.Numeric != dates.PeriodNumbers:
		parts = nil
	}
	for i, c := range parts {
		c.Role = [...]Role{DateRole, MonthRole, DayRole}[i]
		if i == 0 {
			p.useDates(c)
		}
	}
	if p.Date == nil {
		return nil
	}
	p.Date.Role = DateRole
	for _, c := range p.free() {
		isTime := c.Field == TimeField && Letters(c.Name) == "time"
		switch {
		case c.count[ClockCell] > 0 && (isTime || c.Index == p.Date.Index+1), isTime && p.isWhole(c.Index) && p.numbers(c.Index)[0] < 24e4:
			c.Role = ClockRole
		case c.Field.isDate() && p.isWhole(c.Index):
			c.Role = IndexRole
		}
	}
	return p.settleNumericDates()
}

// useDates takes a column for the dates, whatever it looks like.
func (p *Plan) useDates(c *Column) {
	p.Date = c
	p.Numeric = dates.CalendarDigits
	c.Role = DateRole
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
	const unnamed, counted = int(TimeField) + 1, int(TimeField) + 2
	named := c.Field.isDate() || (c.Name == "t" || c.Index == 0 && HasWord(c.Name, "date", "datum")) && p.isWhole(c.Index)
	rank = unnamed
	if c.Field.isDate() {
		rank = int(c.Field)
	}
	values := p.numbers(c.Index)
	switch {
	case c.Index == p.dateColumn, named && c.count[DateCell] > 0:
		return rank, dates.CalendarDigits
	case values == nil:
		if c.Field == DayField && !c.IsEmpty() && p.dateColumn < 0 {
			return counted, dates.CalendarDigits // so that the error names the cell
		}
		return math.MaxInt, 0
	case p.dateColumn >= 0 || len(p.Columns) == 1:
		return math.MaxInt, 0
	}
	if numeric, ok := numericDateOf(values, named, c.Name == "" && p.HeaderRow >= 0); ok &&
		(named || leading || arePlainDates(values, numeric)) {
		if numeric == dates.CalendarDigits && values[0] < 1e7 {
			rank = max(rank, int(MonthField))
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

// checkUndated refuses a table without dates that may have some after all.
func (p *Plan) checkUndated() error {
	free := p.free()
	if p.Date != nil || p.Options.DateColumn != "" || len(free) < 2 {
		return nil
	}
	switch i := slices.IndexFunc(free, func(c *Column) bool {
		return !p.Options.Wanted.Lists(c.Name) && stepLikeDays(p.numbers(c.Index))
	}); {
	case i >= 0:
		return option.Errorf(
			"column %s may hold a spreadsheet's serial dates; give {DateColumn} %[1]s, or {DateColumn} none if they are prices",
			text.Quote(free[i].Label()))
	case len(p.Above) > 0 && p.Above[len(p.Above)-1].Count[DateCell] > 2:
		return option.Errorf("has dates across its header, but no names for the rows; " +
			"add a column of names, or give {DateColumn} none if each column is an asset")
	}
	return nil
}
