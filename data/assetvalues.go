package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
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
// the measure. Of the options it uses Stdin and Formats, and Decimal if the file leaves that open.
func ReadAssetValues(path string, want Measure, o Options) ([]AssetValue, error) {
	values, err := readAssetValues(path, want, &o)
	if err != nil {
		return nil, inFile(path, err)
	}
	return values, nil
}

func readAssetValues(path string, want Measure, o *Options) ([]AssetValue, error) {
	o.SkipHash = true
	s, err := openSource(context.Background(), path, o)
	if err != nil {
		return nil, err
	}
	defer s.close()
	rows := 0
	h, err := readHead(s, new([]byte), MaxAssets+100, func(*headRow) bool { rows++; return rows <= MaxAssets+1 })
	if err != nil {
		return nil, err
	}
	if rows > MaxAssets+1 || h.blocks != nil && !h.blocks.ended {
		return nil, checkSize(0, MaxAssets+1)
	}
	list := valueList{want: want, asset: 0, value: 1}
	body, err := list.skipHeader(h.rows)
	if err != nil {
		return nil, err
	}
	if len(body) == 0 {
		return nil, errors.New("has no rows; give an asset and a number on each line")
	}
	list.numbers.mark = cmp.Or(list.provenMark(body, h.first.separator), o.Decimal)
	var values []AssetValue
	lines := map[string]int{}
	for _, row := range body {
		if row.isComment() {
			continue
		}
		value, err := list.read(&row)
		if err != nil {
			return nil, err
		}
		if first, seen := lines[value.Asset]; seen {
			return nil, fmt.Errorf("line %d: duplicate of asset %s on line %d; remove one of the rows", row.line, quote(value.Asset), first)
		}
		value.Place = showInput(path) + ": " + value.Place
		values, lines[value.Asset] = append(values, value), row.line
	}
	return values, nil
}

// A valueList says how to read the rows of a file of assets and values.
type valueList struct {
	want         Measure
	width        int // of a header that has further columns, or 0
	asset, value int
	unit         string // that the header gives
	numbers      numberParser
}

// skipHeader passes over titles and a header. A header must look like one, so that a first row with
// a mistake in it is not taken for it.
func (l *valueList) skipHeader(rows []headRow) ([]headRow, error) {
	for i, row := range rows {
		if strings.ContainsAny(row.cell(1).text, "0123456789") && i > 2 {
			break
		}
		if asset, others := headingsOf(&row); asset >= 0 && len(others) > 0 && !row.isComment() {
			l.asset = asset
			return rows[i+1:], l.chooseValue(&row, others)
		}
	}
	for len(rows) > 1 && len(rows[0].cells) == 1 && rows[0].count[wordCell] == 1 && strings.Contains(rows[0].cells[0].text, " ") {
		rows = rows[1:]
	}
	return rows, nil
}

// headingsOf returns the column that a header gives the assets, or -1, and the others that it names.
func headingsOf(row *headRow) (asset int, others []int) {
	asset, best := -1, labelRank+2
	for i, c := range row.cells {
		switch f := fieldOf(strings.TrimSuffix(c.text, "s")); {
		case f.role == assetField && f.rank < best:
			asset, best = i, f.rank
		case f.role == assetField:
		case c.class == emptyCell && i == 0:
			asset, best = 0, labelRank+1
		case c.class == wordCell && !strings.ContainsAny(c.text, "0123456789"):
			others = append(others, i)
		}
	}
	return asset, others
}

// chooseValue picks the column headed as the measure, or the only one unless it is headed as another.
func (l *valueList) chooseValue(header *headRow, columns []int) error {
	own, other := l.want.headings()
	fitting := slices.DeleteFunc(slices.Clone(columns), func(i int) bool {
		name := header.cells[i].text
		return hasWord(name, other...) || isMoney(name) || len(columns) > 1 && !hasWord(name, own...)
	})
	if len(fitting) != 1 {
		return fmt.Errorf("line %d: cannot take the %s from a header of %s; give one column headed %q",
			header.line, l.want, listed(header.texts()), l.want)
	}
	l.value, l.unit = fitting[0], unitInName(header.cells[fitting[0]].text)
	if header.filled() > 2 || max(l.asset, l.value) > 1 {
		l.width = len(header.cells)
	}
	return nil
}

// isMoney reports text with a currency's sign or code in it.
func isMoney(text string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.Sc) }), isCurrency)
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
		return trim([]byte(text[:end])), "bp"
	}
	return []byte(text), ""
}

func (l *valueList) provenMark(rows []headRow, separator byte) Decimal {
	var numbers shape
	for _, row := range rows {
		text, _ := cutBasisPoints(row.cell(l.value).text)
		if row.raw != nil && l.value < len(row.raw) && row.raw[l.value].IsNumber {
			return Point
		}
		numbers.sample = append(numbers.sample, classify([]Cell{{Text: text}}, row.line))
	}
	return numbers.mark(separator)
}

func (l *valueList) read(row *headRow) (AssetValue, error) {
	asset, cell := row.cell(l.asset), row.cell(l.value)
	if l.width == 0 && row.filled() != 2 || l.width > 0 && (row.cell(l.width).class != emptyCell || len(row.cells) < l.width) || asset.class == emptyCell || cell.class == emptyCell {
		return AssetValue{}, fmt.Errorf("line %d has %s; give an asset and a number, and quote a number that holds the separator",
			row.line, counted(row.filled(), "filled cell"))
	}
	place := cellPlace{row.line, &column{index: l.value, name: asset.text}, cell.text}
	text, unit := cutBasisPoints(cell.text)
	n, err := l.numbers.parse(text)
	switch {
	case errors.Is(err, errOtherMark):
		return AssetValue{}, place.errorf("%v", err)
	case err != nil || math.IsNaN(n.value) || n.percent && unit != "":
		return AssetValue{}, place.errorf("is not a number; correct the cell, or start a header with \"asset\"")
	case isMoney(cell.text):
		return AssetValue{}, place.errorf("is an amount of money; give %s", [...]string{"a rate such as 10bp", "a number of shares"}[l.want])
	case n.assumes != AutoDecimal:
		return AssetValue{}, place.errorf("%v", errOpenMark)
	case n.percent:
		unit = "%"
	}
	return AssetValue{unguarded(asset.text), string(l.numbers.plain) + cmp.Or(unit, l.unit), place.column.place(row.line)}, nil
}

// unguarded takes off the apostrophe that keeps a spreadsheet from running a name as a formula.
func unguarded(name string) string {
	if len(name) > 1 && name[0] == '\'' && strings.IndexByte("=+-@", name[1]) >= 0 {
		return name[1:]
	}
	return name
}
