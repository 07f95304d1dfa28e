package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
)

// An AssetValue is one row of a file such as asset,fee.
type AssetValue struct {
	Asset string
	// Text is the number with a decimal point and no grouping or currency, then any unit: "bp" or "%".
	Text string
	// Place names the file, line and column, for errors.
	Place string
}

// ReadAssetValues reads a file of two columns, asset and value, with or without a header. Of the
// options it uses Stdin and Formats, and Decimal if the file leaves that open.
func ReadAssetValues(path string, o Options) ([]AssetValue, error) {
	values, err := readAssetValues(path, &o)
	if err != nil {
		return nil, inFile(path, err)
	}
	return values, nil
}

func readAssetValues(path string, o *Options) ([]AssetValue, error) {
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
	list := valueList{asset: 0, value: 1}
	body := list.skipHeader(h.rows)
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

// A valueList says how to read the rows of a file of two columns.
type valueList struct {
	asset, value int
	unit         string // that the header gives
	numbers      numberParser
}

// skipHeader passes over titles and a header. A header must look like one, so that a first row with
// a mistake in it is not taken for it.
func (l *valueList) skipHeader(rows []headRow) []headRow {
	isAsset := func(c headCell) bool {
		return fieldOf(strings.TrimSuffix(c.text, "s")).role == assetField || c.class == emptyCell
	}
	for i, row := range rows {
		if strings.ContainsAny(row.cell(1).text, "0123456789") && i > 2 {
			break
		}
		if row.isComment() || len(row.cells) < 2 {
			continue
		}
		for _, asset := range []int{0, 1} {
			name := row.cell(1 - asset)
			if name.class == wordCell && !strings.ContainsAny(name.text, "0123456789") && isAsset(row.cell(asset)) && (asset == 0 || row.filled() > 1) {
				l.asset, l.value, l.unit = asset, 1-asset, unitInName(name.text)
				return rows[i+1:]
			}
		}
	}
	for len(rows) > 1 && len(rows[0].cells) == 1 && rows[0].count[wordCell] == 1 && strings.Contains(rows[0].cells[0].text, " ") {
		rows = rows[1:]
	}
	return rows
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
	if row.filled() != 2 || asset.class == emptyCell || cell.class == emptyCell {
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
