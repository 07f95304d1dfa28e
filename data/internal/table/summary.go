package table

import (
	"math"
	"strconv"
	"strings"
)

// A Summary describes one column's values within the window. First and Last are rows.
type Summary struct {
	Values, First, Last int
	Least, Most         float64
}

// Summary describes a column.
func (t *Table) Summary(column int) Summary {
	s := Summary{Least: math.Inf(1), Most: math.Inf(-1)}
	for row := range t.Rows() {
		value := t.At(row, column)
		if math.IsNaN(value) || t.Dated && !t.window.Holds(t.Instants[row]) {
			continue
		}
		if s.Values == 0 {
			s.First = row
		}
		s.Values, s.Last, s.Least, s.Most = s.Values+1, row, min(s.Least, value), max(s.Most, value)
	}
	return s
}

// When returns a number that orders a row in time, and the row's date or number for people.
func (t *Table) When(row int) (order int64, shown string) {
	if t.Instants == nil {
		return int64(row), "row " + strconv.Itoa(row+1)
	}
	return t.Instants[row].Millis(), strings.TrimPrefix(t.when(t.Instants[row]), "date ")
}
