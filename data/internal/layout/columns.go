package layout

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// A Role is what the row reader does with a column.
type Role uint8

// The roles.
const (
	SkipRole Role = iota
	ValueRole
	DateRole
	ClockRole
	MonthRole // of a date column that holds only the year
	DayRole
	AssetRole
	IssueRole  // tells apart the assets that share a code
	LabelRole  // a name to show for the asset's code
	IndexRole  // must hold a number, which is not used
	RemarkRole // must not hold a number, since that would be a value left out
)

// A Purpose is what the numbers of a column are read for.
type Purpose uint8

// The purposes.
const (
	ForValue Purpose = iota
	ForAdjusting
	ForQuotes
	ForTrading
)

// A Column is what the header and the sample say about one column, and what to do with it.
type Column struct {
	Index   int
	Name    string
	Field   Field
	count   [Classes]int
	Role    Role
	Purpose Purpose
	// Slot is the position of the column's value in a record. Run counts the adjacent value columns from this one on.
	Slot, Run int

	asset   string // whose column it is, if the header says
	leftOut reason
	isKey   bool  // by the file's own metadata
	melt    *melt // that made the column, or nil
}

// IsText reports a column of words or dates, as opposed to one with numbers or nothing yet.
func (c *Column) IsText() bool {
	return c.count[NumberCell]+c.count[JunkCell] == 0 && c.count[WordCell]+c.count[DateCell]+c.count[ClockCell] > 0
}

// IsEmpty reports a column with nothing but missing values in the sample.
func (c *Column) IsEmpty() bool { return c.count[NumberCell]+c.count[JunkCell] == 0 && !c.IsText() }

// A Plan says how to read the rows of one table.
type Plan struct {
	*Shape
	Options *Options
	Where   []Condition
	Columns []Column
	// HeaderRow is a position in above, or -1.
	HeaderRow int
	// Date and Asset are the key columns, or nil.
	Date, Asset *Column
	Numeric     dates.NumericDate
	Values      []*Column // by slot
	Vendor      *Vendor
	// DividesPercents reads 2% as 0.02, and not as 2.
	DividesPercents bool
	// DatesOptional gives the zero stamp for a cell that is no date.
	DatesOptional bool
	melt          *melt
}

// newPlan describes the columns and finds those that date or number the rows.
func newPlan(s *Shape, o *Options) (*Plan, error) {
	p, err := describeColumns(s, o)
	if err != nil {
		return nil, err
	}
	return p, p.findDates()
}

func describeColumns(s *Shape, o *Options) (*Plan, error) {
	p := &Plan{Shape: s, Options: o, Vendor: new(Vendor), HeaderRow: s.header()}
	var names []Cell
	width := s.width
	if p.HeaderRow >= 0 {
		names = s.Above[p.HeaderRow].Cells
		if s.hasRowNames(&s.Above[p.HeaderRow]) {
			names = append([]Cell{{}}, names...)
		}
		// Separators at the end of the header, or of the rows, add no column.
		width = len(names)
		for width > 1 && names[width-1].Class == EmptyCell && (len(names) != s.width || !s.isFilled(width-1)) {
			width--
		}
		if width < s.width && s.showsBars(names) {
			width = s.width // the extra cells come after those that the header names
		}
	}
	p.Columns = make([]Column, width)
	for i := range p.Columns {
		c := &p.Columns[i]
		c.Index = i
		if i < len(names) {
			c.Name = strings.Join(strings.Fields(names[i].Text), " ")
			if i == 0 && len(c.Name) > 2 {
				c.Name = strings.TrimPrefix(c.Name, "# ") // as NumPy writes a header
			}
			c.Field = FieldOf(c.Name)
		}
		for _, row := range s.Sample {
			c.count[row.Cell(i).Class]++
		}
		isDateWord := slices.Contains([]string{"DATE", "TIME", "YEAR", "WEEK"}, c.Name) || i == 0 && c.Name == "DAY"
		if c.Field.isDate() && c.count[DateCell] == 0 && looksLikeTicker(c.Name) && !isDateWord {
			c.Field = UnknownField
		}
	}
	return p, p.findConditions()
}

func (s *Shape) isFilled(column int) bool {
	return slices.ContainsFunc(s.Sample, func(r Row) bool { return r.Cell(column).Class != EmptyCell })
}

// hasRowNames reports R's habit of leaving the first column out of the header.
func (s *Shape) hasRowNames(header *Row) bool {
	if len(header.Cells) != s.width-1 || !s.isFilled(s.width-1) {
		return false
	}
	if first := header.Cell(0).Text; FieldOf(first).isDate() || HasWord(first, "date", "time") && !looksLikeTicker(first) ||
		s.showsBars(header.Cells) {
		return s.dateColumn == 1 && s.counts(0)
	}
	return s.dateColumn == 0 || len(s.Sample) > 1 && s.counts(0)
}

// numbers returns a column of the sample, or nil unless it is all numbers.
func (s *Shape) numbers(column int) []float64 {
	var values []float64
	for _, row := range s.Sample {
		if c := row.Cell(column); c.Class == NumberCell {
			values = append(values, c.number.Value)
		} else if row.Count[NumberCell] > 0 {
			return nil
		}
	}
	return values
}

// counts reports a column that runs 0, 1, 2 or 1, 2, 3, or downward.
func (s *Shape) counts(column int) bool {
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

func (s *Shape) isWhole(column int) bool {
	values := s.numbers(column)
	return values != nil && !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) || v < 0 })
}

func (p *Plan) all() []*Column {
	all := make([]*Column, len(p.Columns))
	for i := range all {
		all[i] = &p.Columns[i]
	}
	return all
}

// free returns the columns that have no role, nor a reason to be left out.
func (p *Plan) free() []*Column {
	return slices.DeleteFunc(p.all(), func(c *Column) bool { return c.Role != SkipRole || c.leftOut != "" })
}

// isIndex reports the row numbers that pandas, R and people add to a table.
func (p *Plan) isIndex(c *Column, leading bool) bool {
	madeUp := strings.HasPrefix(c.Name, "Unnamed: 0") || c.Name == "...1" || strings.HasPrefix(c.Name, "__index_level_")
	switch {
	case p.Options.Wanted.Lists(c.Name) && c.Name != "":
		return false
	case madeUp, c.Name == "index" && c.Index < p.dateColumn, leading && p.HeaderRow >= 0 && (c.Name == "" || c.Name == "#"):
		return p.isWhole(c.Index)
	case !leading || !p.counts(c.Index):
		return false
	}
	// The more the column looks like an asset, the longer it must go on counting.
	rows := 30
	switch isCounter := c.Field == CounterField || Letters(c.Name) == "id"; {
	case isCounter && !looksLikeTicker(c.Name), c.Index < p.dateColumn, p.Sample[0].Cell(c.Index).number.Value == 0:
		rows = 2
	case isCounter, p.HeaderRow < 0:
		rows = 9
	}
	return len(p.Sample) >= rows
}

// Take marks a column's numbers to be read, if they are not already, and returns the column, which may be nil.
func (p *Plan) Take(c *Column, purpose Purpose) *Column {
	if c != nil && c.Role != ValueRole {
		c.Role, c.Purpose = ValueRole, purpose
	}
	return c
}

// Seal numbers the value columns once all are taken.
func (p *Plan) Seal() {
	for i := range p.Columns {
		if c := &p.Columns[i]; c.Role == ValueRole {
			c.Slot, p.Values = len(p.Values), append(p.Values, c)
		}
	}
	run := 0
	for i := len(p.Columns) - 1; i >= 0; i-- {
		run++
		if p.Columns[i].Role != ValueRole {
			run = 0
		}
		p.Columns[i].Run = run
	}
}

// Place names a cell in an error.
func (c *Column) Place(line int) string {
	index, name := c.Index, c.Name
	if c.melt != nil {
		line, index = c.melt.origin(line, index)
		name = c.melt.headings.Cell(index).Text
	}
	if name == "" {
		return fmt.Sprintf("line %d, column %d", line, index+1)
	}
	return fmt.Sprintf("line %d, column %d (%s)", line, index+1, text.Name(name))
}

// FileLine returns the line of the file from which a line of the table came.
func (p *Plan) FileLine(line int) int {
	if p.melt != nil {
		line, _ = p.melt.origin(line, len(p.Columns)-1)
	}
	return line
}

// Label returns the column's name, or else its number.
func (c *Column) Label() string {
	if c.Name == "" {
		return strconv.Itoa(c.Index + 1)
	}
	return c.Name
}

// Labels returns each column's label.
func Labels(columns []*Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Label()
	}
	return names
}

// IsHeader reports a repeat of the header, as where files were joined end to end.
func (p *Plan) IsHeader(row *Row) bool {
	return p.HeaderRow >= 0 && slices.ContainsFunc(p.Above[max(p.HeaderRow-1, 0):], func(header Row) bool {
		return header.Count[WordCell] > 0 && len(header.Cells) >= len(p.Columns) && header.String() == row.String()
	})
}

// A CellPlace is a cell that an error may need to name. The zero value is no cell.
type CellPlace struct {
	Line   int
	Column *Column
	Text   string
}

// Errorf returns an error about the cell, which may name options.
func (c CellPlace) Errorf(problem string, args ...any) error {
	if c.Text == format.Uncalculated {
		return fmt.Errorf("%s: the formula was never calculated; open the workbook in a spreadsheet program, recalculate and save it",
			c.Column.Place(c.Line))
	}
	return fmt.Errorf("%s: %s %w", c.Column.Place(c.Line), text.Quote(c.Text), option.Errorf(problem, args...))
}
