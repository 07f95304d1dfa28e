package layout

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/backtest/data/internal/cells"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// A Condition keeps the rows that have one of some values in a column.
type Condition struct {
	Column  *Column
	values  []string
	numbers []float64 // those of the values that are numbers
}

// FindConditions reads the option Where.
func FindConditions(columns []*Column, where []string) (conditions []Condition, _ error) {
	for _, typed := range where {
		name, value, found := strings.Cut(typed, "=")
		if !found {
			return nil, option.Invalid("Where", "{Where}: %s is not of the form COLUMN=VALUE", text.Quote(typed))
		}
		c, err := NamedColumn("Where", columns, strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(conditions, func(w Condition) bool { return w.Column == c })
		if i < 0 {
			i, conditions = len(conditions), append(conditions, Condition{Column: c})
		}
		w := &conditions[i]
		w.values = append(w.values, strings.TrimSpace(value))
		w.numbers = NumbersAmong(w.values)
	}
	return conditions, nil
}

// findConditions reads the conditions, and leaves out a column that serves only to choose rows.
func (p *Plan) findConditions() (err error) {
	p.Where, err = FindConditions(p.all(), p.Options.Where)
	for _, w := range p.Where {
		if c := w.Column; !c.Field.IsAsset() && !c.Field.isDate() && c != findColumn(p.all(), p.Options.AssetColumn) {
			c.leftOut = choosesRows
		}
	}
	return err
}

// Admits reports a cell with one of the values, in any letter case or spelling of a number.
func (w *Condition) Admits(cell []byte) bool {
	plain := !slices.ContainsFunc(cell, func(b byte) bool { return b >= utf8.RuneSelf })
	for _, value := range w.values {
		if plain && strings.EqualFold(string(cell), value) || !plain && Fold(cells.Decoded(cell)) == Fold(value) {
			return true
		}
	}
	if w.numbers == nil {
		return false
	}
	number, err := strconv.ParseFloat(string(cell), 64)
	return err == nil && slices.Contains(w.numbers, number)
}

// NumbersAmong returns the values of those texts that are numbers.
func NumbersAmong(texts []string) (numbers []float64) {
	for _, typed := range texts {
		if n, err := new(cells.NumberParser).Parse([]byte(typed)); err == nil && !math.IsNaN(n.Value) {
			numbers = append(numbers, n.Value)
		}
	}
	return numbers
}

// ErrNoRecords says why a table that seemed to have rows has none.
func (p *Plan) ErrNoRecords() error {
	if p.Where == nil {
		return ErrNoRows
	}
	seen := slices.Compact(slices.Sorted(slices.Values(p.texts(p.Where[0].Column))))
	return noRows{option.Errorf("no row meets {Where} %s; the first rows of %s hold %s",
		text.List(p.Options.Where), text.Name(p.Where[0].Column.Label()), text.List(seen))}
}

// noRows is [ErrNoRows] in other words.
type noRows struct{ error }

func (e noRows) Unwrap() []error { return []error{e.error, ErrNoRows} }
