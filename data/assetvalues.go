package data

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/cells"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/limits"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/internal/text"
)

// An AssetValue is one row of a file such as asset,fee.
type AssetValue struct {
	Asset string
	// Text is the number with a decimal point and no grouping, then any unit: "bp" or "%".
	Text string
	// Place names the file, line and column, for errors.
	Place string
}

// A Measure is what a file gives for each asset.
type Measure int

// The measures.
const (
	Fees   Measure = iota // as a share of the value traded
	Shares                // held
)

func (m Measure) String() string { return [...]string{"fee", "shares"}[m] }

// headings returns words that head a column of the measure, and words that rule it out.
func (m Measure) headings() (own, other []string) {
	money := []string{"price", "weight", "weights", "allocation", "usd", "eur", "gbp", "dollars"}
	shares := []string{"shares", "quantity", "qty", "units"}
	if m == Fees {
		return []string{"fee", "fees", "cost", "costs", "commission", "bp", "bps"}, slices.Concat(money, shares)
	}
	return append(shares, "position", "holding", "holdings"), append(money, "value", "amount", "cost", "fee", "%", "pct", "percent")
}

// ReadAssetValues reads a file of two columns, asset and value, or of more under a header that names
// the measure. Of the options it uses Stdin and Formats, and Decimal and Encoding if the file leaves those open.
func ReadAssetValues(path string, want Measure, o Options) ([]AssetValue, error) {
	return readSideFile(path, textKeys, o.forSideFile(), &o, func(path string, own Options) ([]AssetValue, error) { return readAssetValues(path, want, &own) })
}

func readAssetValues(path string, want Measure, o *Options) ([]AssetValue, error) {
	h, err := readRows(path, *o, limits.MaxAssets)
	if err != nil {
		return nil, err
	}
	list := valueList{want: want, asset: 0, value: 1}
	body, err := list.skipHeader(h.Rows)
	if err != nil {
		return nil, err
	}
	if len(body) == 0 {
		return nil, errors.New("has no rows; give an asset and a number on each line")
	}
	list.numbers.Mark = cmp.Or(provenMark(body, h.First.Separator, list.value), o.Decimal)
	var values []AssetValue
	lines := map[string]int{}
	for _, row := range body {
		if row.IsComment() {
			continue
		}
		value, err := list.read(&row)
		if err != nil {
			return nil, err
		}
		if first, seen := lines[value.Asset]; seen {
			return nil, fmt.Errorf("line %d: duplicate of asset %s on line %d; remove one of the rows", row.Line, text.Quote(value.Asset), first)
		}
		value.Place = source.Show(path) + ": " + value.Place
		values, lines[value.Asset] = append(values, value), row.Line
	}
	return values, nil
}

// A valueList says how to read the rows of a file of assets and values.
type valueList struct {
	want         Measure
	width        int // of a header that has further columns, or 0
	asset, value int
	unit         string // that the header gives
	numbers      cells.NumberParser
}

// skipHeader passes over titles and a header. A header must look like one, so that a first row with
// a mistake in it is not taken for it.
func (l *valueList) skipHeader(rows []layout.Row) ([]layout.Row, error) {
	for i, row := range rows {
		if strings.ContainsAny(row.Cell(1).Text, "0123456789") && i > 2 {
			break
		}
		if asset, others := headingsOf(&row); asset >= 0 && len(others) > 0 && !row.IsComment() {
			l.asset = asset
			return rows[i+1:], l.chooseValue(&row, others)
		}
	}
	for len(rows) > 1 && len(rows[0].Cells) == 1 && rows[0].Count[layout.WordCell] == 1 && strings.Contains(rows[0].Cells[0].Text, " ") {
		rows = rows[1:]
	}
	return rows, nil
}

// headingsOf returns the column that a header gives the assets, or -1, and the others that it names.
func headingsOf(row *layout.Row) (asset int, others []int) {
	asset, best := -1, layout.NameField+2
	for i, c := range row.Cells {
		switch f := layout.FieldOf(strings.TrimSuffix(c.Text, "s")); {
		case f.IsAsset() && f < best:
			asset, best = i, f
		case f.IsAsset():
		case c.Class == layout.EmptyCell && i == 0:
			asset, best = 0, layout.NameField+1
		case c.Class == layout.WordCell && !strings.ContainsAny(c.Text, "0123456789"):
			others = append(others, i)
		}
	}
	return asset, others
}

// chooseValue picks the column headed as the measure, or the only one unless it is headed as another.
func (l *valueList) chooseValue(header *layout.Row, columns []int) error {
	own, other := l.want.headings()
	fitting := slices.DeleteFunc(slices.Clone(columns), func(i int) bool {
		name := header.Cells[i].Text
		return layout.HasWord(name, other...) || isMoney(name) || len(columns) > 1 && !layout.HasWord(name, own...)
	})
	if len(fitting) != 1 {
		return fmt.Errorf("line %d: cannot take the %s from a header of %s; give one column headed %q",
			header.Line, l.want, text.List(header.Texts()), l.want)
	}
	l.value, l.unit = fitting[0], unitInName(header.Cells[fitting[0]].Text)
	if header.Filled() > 2 || max(l.asset, l.value) > 1 {
		l.width = len(header.Cells)
	}
	return nil
}

// isMoney reports text with a currency's sign or code in it.
func isMoney(text string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.Sc) }), cells.IsCurrency)
}

func unitInName(name string) string {
	name = strings.TrimRight(strings.ToLower(name), ")] ")
	switch {
	case strings.HasSuffix(name, "bp"), strings.HasSuffix(name, "bps"):
		return "bp"
	case strings.HasSuffix(name, "%"), strings.HasSuffix(name, "pct"), strings.HasSuffix(name, "percent"):
		return "%"
	}
	return ""
}

func cutBasisPoints(text string) (number []byte, unit string) {
	if end := len(strings.TrimRight(text, "sS")) - 2; end > 0 && strings.EqualFold(text[end:end+2], "bp") {
		return cells.Trim([]byte(text[:end])), "bp"
	}
	return []byte(text), ""
}

// provenMark returns the decimal mark that the numbers in some columns show, if they do.
func provenMark(rows []layout.Row, separator byte, columns ...int) cells.Decimal {
	var numbers layout.Shape
	for _, row := range rows {
		for _, column := range columns {
			text, _ := cutBasisPoints(row.Cell(column).Text)
			if column >= 0 && column < len(row.Raw) && row.Raw[column].IsNumber {
				return cells.Point
			}
			numbers.Sample = append(numbers.Sample, layout.Classify([]format.Cell{{Text: text}}, row.Line))
		}
	}
	return numbers.Mark(separator)
}

func (l *valueList) read(row *layout.Row) (AssetValue, error) {
	asset, cell := row.Cell(l.asset), row.Cell(l.value)
	if l.width == 0 && row.Filled() != 2 || l.width > 0 && (row.Cell(l.width).Class != layout.EmptyCell || len(row.Cells) < l.width) || asset.Class == layout.EmptyCell || cell.Class == layout.EmptyCell {
		return AssetValue{}, fmt.Errorf("line %d has %s; give an asset and a number, and quote a number that holds the separator",
			row.Line, text.PlainCount(row.Filled(), "filled cell"))
	}
	column := &layout.Column{Index: l.value, Name: asset.Text}
	place := layout.CellPlace{Line: row.Line, Column: column, Text: cell.Text}
	if isMoney(cell.Text) && cell.Class == layout.NumberCell {
		return AssetValue{}, place.Errorf("is an amount of money; give %s", [...]string{"a rate such as 10bp", "a number of shares"}[l.want])
	}
	number, err := plainNumber(&l.numbers, place, l.unit)
	return AssetValue{unguarded(asset.Text), number, column.Place(row.Line)}, err
}

// plainNumber spells a cell as [AssetValue.Text] does. A cell without a unit has that of its heading.
func plainNumber(numbers *cells.NumberParser, cell layout.CellPlace, headingUnit string) (string, error) {
	text, unit := cutBasisPoints(cell.Text)
	n, err := numbers.Parse(text)
	switch {
	case errors.Is(err, cells.ErrOtherMark):
		return "", cell.Errorf("%w", err)
	case err != nil || math.IsNaN(n.Value) || n.Percent && unit != "" || isMoney(cell.Text):
		return "", cell.Errorf("is not a number; correct the cell, or start a header with \"asset\"")
	case n.Assumes != cells.AutoDecimal:
		return "", cell.Errorf("%w", cells.ErrOpenMark)
	case n.Percent:
		unit = "%"
	}
	return string(numbers.Plain) + cmp.Or(unit, headingUnit), nil
}

// unguarded takes off the apostrophe that keeps a spreadsheet from running a name as a formula.
func unguarded(name string) string {
	if len(name) > 1 && name[0] == '\'' && strings.IndexByte("=+-@", name[1]) >= 0 {
		return name[1:]
	}
	return name
}
