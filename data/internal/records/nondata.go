package records

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/cells"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/internal/text"
)

// A nonDataRow is a row of words among the values. What follows decides whether it is a footer, the
// title of another table, or a mistake.
type nonDataRow struct {
	row    layout.Row
	before int // the number of records before it
	err    error
}

// rejectRow deals with a row that did not parse. Comments and repeats of the header are dropped.
func (p *parser) rejectRow(raw []format.Cell, err error) {
	p.forgetRow()
	row := layout.Classify(raw, p.line)
	if errors.Is(err, errRagged) || len(raw) < len(p.Columns) && row.Count[layout.WordCell] == 0 {
		err = fmt.Errorf("line %d has %s where the table has %d; correct the line, and quote any cell that holds the separator",
			p.line, text.PlainCount(len(raw), "cell"), len(p.Columns))
	}
	key := row.FirstFilled()
	if p.Date != nil && row.Cell(p.Date.Index).Class != layout.EmptyCell {
		key = row.Cell(p.Date.Index)
	}
	const mostNonData = 1000 // in a row: longer than any footer
	switch isWords := key.Class == layout.WordCell && !cells.IsDigit(key.Text[0]) || row.Filled() == 1 && key.Class == layout.WordCell; {
	case row.IsComment() || row.Filled() == row.Count[layout.MissingCell] || row.IsEvent():
	case !isWords && !row.IsSummary() && !p.IsHeader(&row) && (row.FirstFilled().Class != layout.WordCell || row.Count[layout.NumberCell] > 0):
		p.err = err
	case len(p.nonData) >= mostNonData && p.nonData[len(p.nonData)-mostNonData].before == p.lines.count:
		p.err = err
	default:
		p.nonData = append(p.nonData, nonDataRow{row, p.lines.count, err})
	}
}

// forgetRow takes back the marks of a row that is no record after all.
func (p *parser) forgetRow() {
	used := len(p.values)
	for i, positions := range p.unsure {
		keep, _ := slices.BinarySearch(positions, used)
		p.unsure[i] = positions[:keep]
	}
	if p.Percents != nil {
		clear(p.Percents[used:min(used+len(p.Values), len(p.Percents))])
	}
	for _, place := range []*layout.CellPlace{&p.Percent, &p.firstUnsure, &p.proves[cells.Point], &p.proves[cells.Comma]} {
		if place.Line == p.line {
			*place = layout.CellPlace{}
		}
	}
}

// findEnd returns how many records the table has. Words end it if nothing else follows, or if they
// are set off by a blank line and head another table. failure is what stopped the last chunk.
func (r *Records) findEnd(nonData []nonDataRow, failure error) (int, error) {
	for len(nonData) > 0 {
		at := nonData[0].before
		size := slices.IndexFunc(nonData, func(a nonDataRow) bool { return a.before != at })
		if size < 0 {
			size = len(nonData)
		}
		group := nonData[:size]
		nonData = nonData[size:]
		first := slices.IndexFunc(group, func(a nonDataRow) bool { return !r.IsHeader(&a.row) })
		if first < 0 {
			continue
		}
		if at == 0 {
			return 0, group[first].err
		}
		setOff := group[0].row.Line > r.Line(at-1)+1
		if at == r.Len() && failure == nil {
			return at, r.skipFooter(group[first:], setOff)
		}
		if header := &group[size-1].row; !setOff || header.Filled() < min(len(r.Columns), 2) && !r.IsFull(header) || !header.WholeNumbers() ||
			size == 1 && (r.Date == nil || header.Count[layout.NumberCell] > 0) {
			return 0, group[first].err
		}
		title := ""
		if r.HeaderRow > 0 {
			title = ", " + text.Quote(r.Above[r.HeaderRow-1].String()) + ","
		}
		r.Notes = append(r.Notes, fmt.Sprintf("read the first table%s and not those from line %d on", title, group[0].row.Line))
		return at, nil
	}
	return r.Len(), failure
}

// skipFooter accepts the last rows unless one could be a row of values with a mistake in it.
func (r *Records) skipFooter(footer []nonDataRow, setOff bool) error {
	for _, a := range footer {
		narrow := len(a.row.Cells) < len(r.Columns)
		wordsOnly := a.row.Count[layout.NumberCell] == 0 && (setOff || r.Date != nil || narrow || strings.HasPrefix(a.row.String(), "```"))
		sparse := setOff && a.row.Filled() < len(r.Columns)
		if !a.row.IsSummary() && !wordsOnly && !sparse {
			return a.err
		}
	}
	r.Notes = append(r.Notes, fmt.Sprintf("skipped the footer from line %d, %s", footer[0].row.Line, text.Quote(footer[0].row.String())))
	return nil
}

// checkEnd looks at the last value of a text whose last line has no end.
func (r *Records) checkEnd(h *layout.Head) error {
	last, column := r.Len()-1, &r.Columns[len(r.Columns)-1]
	if h.Blocks == nil || h.Blocks.Unended == nil || column.Role != layout.ValueRole || column.IsCurrency() || r.FileLine(r.Line(last)) != h.Blocks.Lines() {
		return nil
	}
	previous := math.NaN()
	for i := last - 1; i >= 0 && math.IsNaN(previous); i-- {
		if r.AssetOf(i) == r.AssetOf(last) {
			previous = *r.Cell(i, column)
		}
	}
	cell := h.Blocks.Unended[bytes.LastIndexByte(h.Blocks.Unended, h.First.Separator)+1:]
	return r.CheckEnd(bytes.TrimLeft(cell, " "), r.Line(last), *r.Cell(last, column), previous)
}

// passesOver skips the next row of a text unless it meets the conditions.
func (p *parser) passesOver(c *cells.Cursor) bool {
	for i := range p.Where {
		ahead, cell, ended := *c, []byte(nil), false
		for column := 0; column <= p.Where[i].Column.Index; column++ {
			if ended {
				return false // the row is short, which is a fault of its own
			}
			cell, ended = ahead.Cell()
		}
		if !p.Where[i].Admits(cell) {
			for !ended {
				_, ended = ahead.Cell()
			}
			*c = ahead
			c.Line++
			return true
		}
	}
	return false
}

// meetsConditions reports whether a row of a sheet is to be read.
func (p *parser) meetsConditions(row []format.Cell) bool {
	for i := range p.Where {
		var cell []byte
		if column := p.Where[i].Column.Index; column < len(row) {
			cell = cells.TextOf(&row[column])
		}
		if !p.Where[i].Admits(cell) {
			return false
		}
	}
	return true
}
