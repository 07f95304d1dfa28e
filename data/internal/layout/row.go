package layout

import (
	"errors"
	"math"
	"slices"
	"strings"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/cells"
	"example.com/backtest/data/internal/dates"
)

// A Class is what a cell looks like.
type Class uint8

// The classes.
const (
	EmptyCell   Class = iota
	MissingCell       // NA
	NumberCell
	DateCell
	ClockCell
	WordCell
	JunkCell // more digits than letters, but no number
	Classes
)

// Cell is one cell of a [Row].
type Cell struct {
	Text   string
	Class  Class
	number cells.Number
}

// A Row is one of the first rows of a file that are not blank.
type Row struct {
	Line, Offset int
	Cells        []Cell
	Count        [Classes]int
	Raw          []format.Cell // of a sheet
}

// Classify says what each cell of a row looks like.
func Classify(raw []format.Cell, line int) Row {
	row := Row{Line: line, Cells: make([]Cell, len(raw))}
	var parser cells.NumberParser
	for i := range raw {
		text, c := cells.TextOf(&raw[i]), &row.Cells[i]
		var err error
		c.Text = cells.Decoded(text)
		c.number.Value = raw[i].Number
		if !raw[i].IsNumber {
			c.number, err = parser.Parse(text)
		}
		switch {
		case c.Text == "":
		case err == nil && math.IsNaN(c.number.Value):
			c.Class = MissingCell
		case err == nil || errors.Is(err, cells.ErrInfinite) && c.Text != "INF", c.Text == format.Uncalculated:
			c.Class = NumberCell
		default:
			c.Class = classOfText(text)
		}
		row.Count[c.Class]++
	}
	return row
}

func classOfText(text []byte) Class {
	digits := 0
	for _, b := range text {
		if cells.IsDigit(b) {
			digits++
		}
	}
	var clock dates.Stamp
	if digits < 2 && !cells.IsDigit(text[0]) || cells.IsLetter(text[0]) && len(text) < 5 {
		return WordCell
	} else if _, ok := dates.ParseStamp(text, dates.CalendarDigits); ok {
		return DateCell
	} else if slices.Contains(text, ':') && clock.ReadClock(text) {
		return ClockCell
	} else if 2*digits > len(text) && !slices.ContainsFunc(text, cells.IsLetter) {
		return JunkCell
	}
	return WordCell
}

// Cell returns an empty cell for a column that the row lacks.
func (r *Row) Cell(column int) Cell {
	if column < 0 || column >= len(r.Cells) {
		return Cell{}
	}
	return r.Cells[column]
}

// Filled counts the cells that are not empty.
func (r *Row) Filled() int { return len(r.Cells) - r.Count[EmptyCell] }

// FirstFilled returns the first cell that is not empty.
func (r *Row) FirstFilled() Cell {
	return r.Cell(slices.IndexFunc(r.Cells, func(c Cell) bool { return c.Class != EmptyCell }))
}

// WholeNumbers reports that no number has a sign or a fraction.
func (r *Row) WholeNumbers() bool {
	return !slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.Class == NumberCell && !c.whole() })
}

func (c Cell) whole() bool { return strings.Trim(c.Text, "0123456789") == "" }

func (r *Row) String() string { return strings.Join(r.Texts(), " ") }

// Texts returns the cells that are not empty.
func (r *Row) Texts() (texts []string) {
	for _, c := range r.Cells {
		if c.Class != EmptyCell {
			texts = append(texts, c.Text)
		}
	}
	return texts
}

// IsComment is true of "# saved on Monday" and false of "#VALUE!".
func (r *Row) IsComment() bool {
	first := r.Cell(0)
	return len(first.Text) > 0 && first.Text[0] == '#' && first.Class != MissingCell &&
		!strings.ContainsAny(first.Text[len(first.Text)-1:], "!?")
}

// IsEvent reports the rows such as "0.77 Dividend" that Yahoo's pages have among the prices.
func (r *Row) IsEvent() bool {
	return r.Filled() == 2 && r.Cell(0).Class == DateCell && HasWord(r.Cell(1).Text, "dividend", "split", "splits")
}

// IsSummary reports a row with a label such as Total.
func (r *Row) IsSummary() bool {
	return slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.Class == WordCell && IsSummary(c.Text) })
}
