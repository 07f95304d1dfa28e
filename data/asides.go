package data

import (
	"errors"
	"fmt"
	"slices"
)

// An aside is a row of words among the values. What follows decides whether it is a footer, the
// title of another table, or a mistake.
type aside struct {
	row    headRow
	before int // the number of records before it
	err    error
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
	case row.isComment() || row.filled() == row.count[missingCell] || row.isEvent():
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

// isEvent reports the rows such as "0.77 Dividend" that Yahoo's pages have among the prices.
func (r *headRow) isEvent() bool {
	return r.filled() == 2 && r.cell(0).class == dateCell && hasWord(r.cell(1).text, "dividend", "split", "splits")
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
