package data

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A chunk is the records of some consecutive lines.
type chunk struct {
	values []float64
	lines  []int32
	stamps []stamp
	assets []int32 // numbered by the parser
	parser *parser
	marks
	asides []aside
	// err stopped the chunk.
	err error
}

// marks is what the cells showed beyond their values. Positions count values.
type marks struct {
	proves [3]cellPlace // a cell that proves each decimal mark
	// unsure lists cells such as 1,234, by the mark that they were read with.
	unsure      [3][]int
	firstUnsure cellPlace
	percents    []bool // by position, or nil while there are none
	percent     cellPlace
}

// A cellPlace is a cell that an error may need to name. The zero value is no cell.
type cellPlace struct {
	line   int
	column *column
	text   string
}

func (c cellPlace) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s %s", c.column.place(c.line), quote(c.text), fmt.Sprintf(format, args...))
}

// A parser turns rows into records. Each goroutine has its own.
type parser struct {
	*plan
	numbers numberParser
	*chunk
	line  int
	stamp stamp
	clock []byte
	// month and day come from columns of their own, or are 0.
	month, day  int16
	code, issue []byte // of the asset
	merged      []byte // keeps code for a sheet's next row

	names  interner[string]
	labels []label // by asset
	label  []byte
	// A long table repeats its dates, so each spelling is parsed once.
	dates      interner[string]
	dateStamps []stamp
}

type label struct {
	line int
	text string
}

func (p *parser) begin(c *chunk, room []float64, rows int) {
	p.chunk, c.parser = c, p
	c.values, c.lines = room[:0], make([]int32, 0, rows)
	if p.date != nil {
		c.stamps = make([]stamp, 0, rows)
	}
	if p.asset != nil {
		c.assets = make([]int32, 0, rows)
	}
}

// nextRow returns the room for the values of the next record.
func (p *parser) nextRow() []float64 {
	used := len(p.chunk.values)
	return p.chunk.values[used : used+len(p.plan.values)]
}

// parseText adds the rows of a block to the chunk.
func (p *parser) parseText(c cursor) {
	for c.at < len(c.text) && p.err == nil {
		if c.skipBlankRow() || c.skipComment() {
			continue
		}
		start := c
		p.line = c.line
		if err := p.parseLine(&c); err != nil {
			c = start
			p.setAside(c.row(), err)
			continue
		}
		c.line++
		p.endRow()
	}
}

var errRagged = errors.New("ragged")

func (p *parser) parseLine(c *cursor) error {
	// Beyond this a row has more values than the room reserved for the block allows, so it is short.
	if cap(p.chunk.values)-len(p.chunk.values) < len(p.plan.values) {
		return errRagged
	}
	row, point := p.nextRow(), p.numbers.mark.symbol()
	start, i, ended := *c, 0, false
	for !ended && i < len(p.columns) {
		column := &p.columns[i]
		if column.role == valueRole {
			var taken int
			taken, c.at, ended = scanPlain(row[column.slot:][:column.run], c.text, c.at, c.separator, point)
			if i += taken; ended || taken == column.run {
				continue
			}
			column = &p.columns[i]
		}
		var text []byte
		text, ended = c.cell()
		if i++; column.role != skipRole {
			if err := p.parseCell(column, text, row); err != nil {
				return err
			}
		}
	}
	for !ended {
		var text []byte
		if text, ended = c.cell(); len(text) > 0 {
			return errRagged
		}
	}
	if i < len(p.columns) && !p.lacksOnlyVolume(start.row()) {
		return errRagged
	}
	return p.joinStamp()
}

// lacksOnlyVolume accepts a short row as Stooq writes it. The last two cells must be alike, as a low
// and a close are, or else the row has lost a cell before them.
func (p *parser) lacksOnlyVolume(cells []Cell) bool {
	n := len(cells)
	if n < 3 || n != len(p.columns)-1 || p.columns[n].field.role != otherField || p.columns[n].role != skipRole {
		return false
	}
	low, _ := p.numbers.parse(cells[n-2].Text)
	last, _ := p.numbers.parse(cells[n-1].Text)
	return last.value >= low.value && last.value < 2*low.value
}

// parseCells adds a row of a sheet to the chunk.
func (p *parser) parseCells(cells []Cell, line int) {
	isFilled := func(c Cell) bool { return c.IsNumber || len(trim(c.Text)) > 0 }
	if !slices.ContainsFunc(cells, isFilled) {
		return
	}
	p.line = line
	row := p.nextRow()
	var err error
	for i := 0; i < len(p.columns) && err == nil; i++ {
		switch column := &p.columns[i]; {
		case column.role == skipRole:
		case p.isMerged(column, cells):
		case i >= len(cells):
			err = p.parseCell(column, nil, row)
		case column.role == valueRole && cells[i].IsNumber:
			row[column.slot] = cells[i].Number
		default:
			err = p.parseCell(column, cells[i].text(), row)
		}
	}
	if err == nil && slices.ContainsFunc(cells[min(len(cells), len(p.columns)):], isFilled) {
		err = errRagged
	}
	if err == nil {
		err = p.joinStamp()
	}
	if err != nil {
		p.setAside(cells, err)
		return
	}
	p.endRow()
	p.merged = append(p.merged[:0], p.code...)
	p.code = p.merged
}

// isMerged reports an empty date or asset in a long sheet, where one cell may span its run of rows.
func (p *parser) isMerged(c *column, cells []Cell) bool {
	if len(p.names.keys) == 0 || p.date == nil || c.index != min(p.date.index, p.asset.index) ||
		max(p.date.index, p.asset.index) >= len(cells) || cells[c.index].IsNumber || len(cells[c.index].Text) > 0 {
		return false
	}
	inner := cells[max(p.date.index, p.asset.index)].text()
	return len(inner) > 0 && !isSummary(string(inner))
}

func (p *parser) parseCell(column *column, text []byte, row []float64) error {
	var problem error
	switch column.role {
	case valueRole:
		row[column.slot], problem = p.parseValue(column, text)
	case dateRole:
		if problem = p.parseDate(text); problem != nil && p.datesOptional {
			p.stamp, problem = stamp{}, nil
		}
	case clockRole:
		p.clock = text
	case assetRole:
		p.code = text
	case issueRole:
		p.issue = text
	case monthRole:
		p.month, problem = datePart(text, 12)
	case dayRole:
		p.day, problem = datePart(text, 31)
	case labelRole:
		p.label = text
	case indexRole:
		if digitsValue(text) < 0 {
			_, problem = new(numberParser).parse(text)
		}
	case remarkRole:
		if n, err := p.numbers.parse(text); err == nil && !math.IsNaN(n.value) {
			problem = errors.New("is a number in a column that starts with text or has no name; correct the column, or drop it with --exclude")
		} else if p.date == nil && isSummary(string(text)) {
			problem = errNotNumber
		}
	}
	if problem != nil {
		return cellPlace{p.line, column, decoded(text)}.errorf("%v", problem)
	}
	return nil
}

// numberText is interner.number without making a string of text that it has seen.
func numberText(in *interner[string], text []byte) int32 {
	if number, known := in.find(string(text)); known {
		return number
	}
	return in.number(string(text))
}

func (p *parser) parseValue(column *column, text []byte) (float64, error) {
	n, err := p.numbers.parse(text)
	if err != nil {
		if value, ok := crspLetter(column, text); ok && p.isCRSP {
			return value, nil
		}
		return 0, err
	}
	first := func(place *cellPlace) {
		if place.column == nil {
			*place = cellPlace{p.line, column, decoded(text)}
		}
	}
	position := len(p.chunk.values) + column.slot
	if n.proves != AutoDecimal && p.numbers.mark == AutoDecimal {
		first(&p.proves[n.proves])
	}
	if n.assumes != AutoDecimal {
		first(&p.firstUnsure)
		p.unsure[n.assumes] = append(p.unsure[n.assumes], position)
	}
	if n.percent {
		if first(&p.percent); p.percents == nil {
			p.percents = make([]bool, cap(p.chunk.values))
		}
		p.percents[position] = true
	}
	return n.value, nil
}

var errNotDate = errors.New("is not a date like the others; correct the cell, or write dates as 2020-01-31")

func (p *parser) parseDate(text []byte) error {
	const remembered = 1 << 18
	remember := p.asset != nil && len(p.dateStamps) < remembered
	if remember {
		if number, known := p.dates.find(string(text)); known {
			p.stamp = p.dateStamps[number]
			return nil
		}
	}
	var ok bool
	if p.stamp, ok = parseStamp(text, p.numeric); !ok || (p.stamp.form == periodCount) != (p.numeric == periodNumbers) {
		return errNotDate
	}
	if remember {
		p.dates.number(string(text))
		p.dateStamps = append(p.dateStamps, p.stamp)
	}
	return nil
}

// datePart reads a day or a month, which pandas may have written as 1.0.
func datePart(text []byte, most int) (int16, error) {
	value := digitsValue(bytes.TrimSuffix(text, []byte(".0")))
	if value < 0 && most == 12 {
		value = monthNamed(fold(string(text)))
	}
	if value < 1 || value > most {
		return 0, errNotDate
	}
	return int16(value), nil
}

// joinStamp adds the month, day and time of day from columns of their own.
func (p *parser) joinStamp() error {
	if p.month > 0 {
		if p.stamp.parts[1], p.stamp.form = p.month, wholeMonth; p.day > 0 {
			p.stamp.parts[2], p.stamp.form = p.day, wholeDay
		}
		if !p.stamp.plausible() {
			return fmt.Errorf("%s: month %d has no day %d; correct the date", p.date.place(p.line), p.month, p.day)
		}
	}
	if len(p.clock) == 0 || p.stamp.readClock(p.clock) {
		return nil
	}
	column := slices.IndexFunc(p.columns, func(c column) bool { return c.role == clockRole })
	return cellPlace{p.line, &p.columns[column], decoded(p.clock)}.errorf("is not a time of day; write it as 16:00:00")
}

func (p *parser) endRow() {
	c := p.chunk
	c.values, c.lines = c.values[:len(c.values)+len(p.plan.values)], append(c.lines, int32(p.line))
	if p.date != nil {
		c.stamps = append(c.stamps, p.stamp)
	}
	if p.asset == nil {
		return
	}
	key := p.code
	if len(p.issue) > 0 {
		key = append(append(slices.Clip(key), '-'), p.issue...)
	}
	asset := numberText(&p.names, key)
	if c.assets = append(c.assets, asset); len(p.label) > 0 {
		for int(asset) >= len(p.labels) {
			p.labels = append(p.labels, label{})
		}
		latest := &p.labels[asset]
		if latest.line = p.line; latest.text != string(p.label) {
			latest.text = string(p.label)
		}
	}
}
