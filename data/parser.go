package data

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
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

// An aside is a row of words among the values. What follows decides whether it is a footer, the
// title of another table, or a mistake.
type aside struct {
	row    headRow
	before int // the number of records before it
	err    error
}

// A parser turns rows into records. Each goroutine has its own.
type parser struct {
	*plan
	numbers numberParser
	*chunk
	line  int
	stamp stamp
	clock []byte
	asset int32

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
	if p.plan.asset != nil {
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
	return p.joinClock()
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
		err = p.joinClock()
	}
	if err != nil {
		p.setAside(cells, err)
		return
	}
	p.endRow()
}

func (p *parser) parseCell(column *column, text []byte, row []float64) error {
	var problem error
	switch column.role {
	case valueRole:
		row[column.slot], problem = p.parseValue(column, text)
	case dateRole:
		problem = p.parseDate(text)
	case clockRole:
		p.clock = text
	case assetRole:
		p.asset = numberText(&p.names, text)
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
		if code := strings.TrimPrefix(string(text), "."); p.isCRSP && len(code) == 1 && isLetter(code[0]) {
			return math.NaN(), nil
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
	remember := p.plan.asset != nil && len(p.dateStamps) < remembered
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

// joinClock adds the time of day from a column of its own.
func (p *parser) joinClock() error {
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
	if p.plan.asset != nil {
		c.assets = append(c.assets, p.asset)
	}
	if len(p.label) > 0 {
		for int(p.asset) >= len(p.labels) {
			p.labels = append(p.labels, label{})
		}
		latest := &p.labels[p.asset]
		if latest.line = p.line; latest.text != string(p.label) {
			latest.text = string(p.label)
		}
	}
}

// setAside deals with a row that did not parse. Comments and repeats of the header are dropped.
func (p *parser) setAside(cells []Cell, err error) {
	p.forgetRow()
	row := classify(cells, p.line)
	if errors.Is(err, errRagged) || len(cells) < len(p.columns) && row.count[wordCell] == 0 {
		err = fmt.Errorf("line %d has %s where the table has %d; correct the line, and quote any cell that holds the separator",
			p.line, counted(len(cells), "cell"), len(p.columns))
	}
	key := row.firstFilled()
	if p.date != nil && row.cell(p.date.index).class != emptyCell {
		key = row.cell(p.date.index)
	}
	const mostAsides = 1000 // in a row: longer than any footer
	switch isWords := key.class == wordCell && !isDigit(key.text[0]) || row.filled() == 1 && key.class == wordCell; {
	case row.isComment() || row.filled() == row.count[missingCell]:
	case !isWords && !row.isSummary() && !p.isHeader(&row) && (row.firstFilled().class != wordCell || row.count[numberCell] > 0):
		p.err = err
	case len(p.asides) >= mostAsides && p.asides[len(p.asides)-mostAsides].before == len(p.lines):
		p.err = err
	default:
		p.asides = append(p.asides, aside{row, len(p.lines), err})
	}
}

// forgetRow takes back the marks of a row that is no record after all.
func (p *parser) forgetRow() {
	used := len(p.chunk.values)
	for i, positions := range p.unsure {
		keep, _ := slices.BinarySearch(positions, used)
		p.unsure[i] = positions[:keep]
	}
	if p.percents != nil {
		clear(p.percents[used:min(used+len(p.plan.values), len(p.percents))])
	}
	for _, place := range []*cellPlace{&p.percent, &p.firstUnsure, &p.proves[Point], &p.proves[Comma]} {
		if place.line == p.line {
			*place = cellPlace{}
		}
	}
}

func (r *headRow) isSummary() bool {
	return slices.ContainsFunc(r.cells, func(c headCell) bool { return c.class == wordCell && isSummary(c.text) })
}

// isHeader reports a repeat of the header, as where files were joined end to end.
func (p *plan) isHeader(row *headRow) bool {
	return p.headerRow >= 0 && slices.ContainsFunc(p.above[max(p.headerRow-1, 0):], func(header headRow) bool {
		return header.count[wordCell] > 0 && len(header.cells) >= len(p.columns) && header.String() == row.String()
	})
}
