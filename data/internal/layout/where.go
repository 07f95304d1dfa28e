package layout

import (
	"cmp"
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

// findConditions reads the option Where. A column that only chooses rows has no other use.
func (p *Plan) findConditions() error {
	all := p.free()
	for _, typed := range p.Options.Where {
		name, value, found := strings.Cut(typed, "=")
		if !found {
			return option.Invalid("Where", "{Where}: %s is not of the form COLUMN=VALUE", text.Quote(typed))
		}
		c, err := namedColumn("Where", all, strings.TrimSpace(name))
		if err != nil {
			return err
		}
		i := slices.IndexFunc(p.Where, func(w Condition) bool { return w.Column == c })
		if i < 0 {
			i, p.Where = len(p.Where), append(p.Where, Condition{Column: c})
		}
		w := &p.Where[i]
		w.values = append(w.values, strings.TrimSpace(value))
		w.numbers = NumbersAmong(w.values)
		if c.Field.Role != AssetField && c.Field.Role != DateField && c != findColumn(all, cmp.Or(p.Options.AssetColumn, "0")) {
			c.leftOut = choosesRows
		}
	}
	return nil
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

// Conflict words the refusal of two rows for one date, with the option most likely to tell them apart.
func (l *Layout) Conflict(what string) error {
	c, value := l.distinguishing()
	switch {
	case c != nil && c.count[DateCell] > 0:
		return Doubtf("DateColumn", "%s; give {DateColumn} %s if that dates the rows, or remove one of them", what, text.Quote(c.Label()))
	case c != nil && l.Asset == nil && l.Options.AssetColumn == "":
		return Doubtf("AssetColumn", "%s; give {AssetColumn} %s if that names the assets, or remove one of the rows", what, text.Quote(c.Label()))
	case c != nil:
		return Doubtf("Where", "%s; choose rows as with {Where} %s, or remove one of them", what, text.Quote(c.Label()+"="+value))
	case l.Asset == nil:
		return Doubtf("AssetColumn", "%s; remove one of the rows, or give {AssetColumn} if a column names the assets", what)
	}
	return Doubtf("Where", "%s; remove one of the rows, or choose rows with {Where} COLUMN=VALUE", what)
}

// distinguishing returns the first column that is no measurement and tells apart two rows of the sample
// that have one date and asset, and its text in the earlier row.
func (l *Layout) distinguishing() (*Column, string) {
	seen := map[[2]string]*Row{}
	for i := range l.Sample {
		row := &l.Sample[i]
		key := [2]string{row.Cell(l.Date.Index).Text}
		if l.Asset != nil {
			key[1] = row.Cell(l.Asset.Index).Text
		}
		if seen[key] == nil {
			seen[key] = row
		}
		for j := range l.Columns {
			c, earlier := &l.Columns[j], seen[key].Cell(j).Text
			couldBeKey := c.IsText() || l.isWhole(j) && c.Field.Role < ValueField && len(l.Columns) > 2
			if couldBeKey && c.leftOut != choosesRows && c.Role != IndexRole && c.Role != ClockRole && earlier != row.Cell(j).Text {
				return c, earlier
			}
		}
	}
	return nil, ""
}
