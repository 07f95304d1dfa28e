package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A role is what the row reader does with a column.
type role uint8

const (
	skipRole role = iota
	valueRole
	dateRole
	clockRole
	monthRole // of a date column that holds only the year
	dayRole
	assetRole
	issueRole  // tells apart the assets that share a code
	labelRole  // a name to show for the asset's code
	indexRole  // must hold a number, which is not used
	remarkRole // must not hold a number, since that would be a value left out
)

// A column is what the header and the sample say about one column, and what to do with it.
type column struct {
	index int
	name  string
	field field
	count [classes]int
	role  role
	// slot is a value's place in a row of records, and run counts the adjacent values from it on.
	slot, run int
}

// isText reports a column of words or dates, as opposed to one with numbers or nothing yet.
func (c *column) isText() bool {
	return c.count[numberCell]+c.count[junkCell] == 0 && c.count[wordCell]+c.count[dateCell]+c.count[clockCell] > 0
}

func (c *column) isEmpty() bool { return c.count[numberCell]+c.count[junkCell] == 0 && !c.isText() }

// A plan says how to read the rows of one table.
type plan struct {
	*shape
	columns []column
	// headerRow is a position in above, or -1.
	headerRow int
	// date and asset are the key columns, or nil.
	date, asset *column
	numeric     numericDate
	values      []*column // by slot
	// isCRSP allows CRSP's codes for why a value is missing.
	isCRSP bool
	// datesOptional gives the zero stamp for a cell that is no date.
	datesOptional bool
}

// newPlan describes the columns and finds those that date or number the rows.
func newPlan(s *shape) *plan {
	p := &plan{shape: s, headerRow: s.header()}
	var names []headCell
	width := s.width
	if p.headerRow >= 0 {
		names = s.above[p.headerRow].cells
		if s.hasRowNames(&s.above[p.headerRow]) {
			names = append([]headCell{{}}, names...)
		}
		// Separators at the end of the header, or of the rows, add no column.
		width = len(names)
		for width > 1 && names[width-1].class == emptyCell && (len(names) != s.width || !s.isFilled(width-1)) {
			width--
		}
	}
	p.columns = make([]column, width)
	for i := range p.columns {
		c := &p.columns[i]
		if c.index = i; i < len(names) {
			c.name = strings.Join(strings.Fields(names[i].text), " ")
			if i == 0 && len(c.name) > 2 {
				c.name = strings.TrimPrefix(c.name, "# ") // as NumPy writes a header
			}
			c.field = fieldOf(c.name)
		}
		for _, row := range s.sample {
			c.count[row.cell(i).class]++
		}
		isDateWord := slices.Contains([]string{"DATE", "TIME", "YEAR", "WEEK"}, c.name) || i == 0 && c.name == "DAY"
		if c.field.role == dateField && c.count[dateCell] == 0 && looksLikeTicker(c.name) && !isDateWord {
			c.field = field{}
		}
	}
	p.findDates()
	return p
}

func (s *shape) isFilled(column int) bool {
	return slices.ContainsFunc(s.sample, func(r headRow) bool { return r.cell(column).class != emptyCell })
}

// hasRowNames reports R's habit of leaving the first column out of the header.
func (s *shape) hasRowNames(header *headRow) bool {
	if len(header.cells) != s.width-1 || !s.isFilled(s.width-1) {
		return false
	}
	if fieldOf(header.cell(0).text).role == dateField {
		return s.dateColumn == 1 && s.counts(0)
	}
	return s.dateColumn == 0 || len(s.sample) > 1 && s.counts(0)
}

// numbers returns a column of the sample, or nil unless it is all numbers.
func (s *shape) numbers(column int) []float64 {
	var values []float64
	for _, row := range s.sample {
		if c := row.cell(column); c.class == numberCell {
			values = append(values, c.number.value)
		} else if row.count[numberCell] > 0 {
			return nil
		}
	}
	return values
}

// counts reports a column that runs 0, 1, 2 or 1, 2, 3, or downward.
func (s *shape) counts(column int) bool {
	values := s.numbers(column)
	step := 1.0
	if len(values) > 1 && values[1] < values[0] {
		step = -1
	}
	for i, value := range values {
		if value != math.Trunc(values[0])+step*float64(i) {
			return false
		}
	}
	return len(values) > 0 && (values[0] <= 1 || step < 0 && len(values) > 8)
}

func (s *shape) isWhole(column int) bool {
	values := s.numbers(column)
	return values != nil && !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) || v < 0 })
}

// free returns the columns that have no role yet.
func (p *plan) free() []*column {
	free := make([]*column, 0, len(p.columns))
	for i := range p.columns {
		if p.columns[i].role == skipRole {
			free = append(free, &p.columns[i])
		}
	}
	return free
}

// isIndex reports the row numbers that pandas, R and people add to a table.
func (p *plan) isIndex(c *column, leading bool) bool {
	madeUp := strings.HasPrefix(c.name, "Unnamed: 0") || c.name == "...1" || strings.HasPrefix(c.name, "__index_level_")
	switch {
	case madeUp, c.name == "index" && c.index < p.dateColumn, leading && p.headerRow >= 0 && (c.name == "" || c.name == "#"):
		return p.isWhole(c.index)
	case !leading || !p.counts(c.index):
		return false
	}
	// The more the column looks like an asset, the longer it must go on counting.
	rows := 30
	switch isCounter := c.field.role == counterField || letters(c.name) == "id"; {
	case isCounter && !looksLikeTicker(c.name), c.index < p.dateColumn, p.sample[0].cell(c.index).number.value == 0:
		rows = 2
	case isCounter, p.headerRow < 0:
		rows = 9
	}
	return len(p.sample) >= rows
}

func looksLikeTicker(name string) bool { return len(name) <= 4 && name == strings.ToUpper(name) }

// take makes a column one of the values, and returns it. The column may be nil.
func (p *plan) take(c *column) *column {
	if c != nil {
		c.role = valueRole
	}
	return c
}

// seal numbers the value columns once all are taken.
func (p *plan) seal() {
	for i := range p.columns {
		if c := &p.columns[i]; c.role == valueRole {
			c.slot, p.values = len(p.values), append(p.values, c)
		}
	}
	run := 0
	for i := len(p.columns) - 1; i >= 0; i-- {
		if run++; p.columns[i].role != valueRole {
			run = 0
		}
		p.columns[i].run = run
	}
}

// place names a cell in an error.
func (c *column) place(line int) string {
	if c.name == "" {
		return fmt.Sprintf("line %d, column %d", line, c.index+1)
	}
	return fmt.Sprintf("line %d, column %d (%s)", line, c.index+1, showName(c.name))
}

func (c *column) label() string { return cmp.Or(c.name, fmt.Sprint(c.index+1)) }

func labels(columns []*column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.label()
	}
	return names
}
