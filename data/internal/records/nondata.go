package records

import (
	"errors"
	"fmt"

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
	p.marked = p.marked[:0]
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
	case !isWords && !row.IsSummary() && !p.IsHeader(&row) &&
		(row.FirstFilled().Class != layout.WordCell || row.Count[layout.NumberCell] > 0):
		p.err = err
	case len(p.nonData) >= mostNonData && p.nonData[len(p.nonData)-mostNonData].before == p.lines.count:
		p.err = err
	default:
		p.nonData = append(p.nonData, nonDataRow{row, p.lines.count, err})
	}
}
