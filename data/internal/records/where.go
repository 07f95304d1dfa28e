package records

import (
	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/cells"
)

// passesOver skips the next row of a text unless it meets the conditions.
func (p *parser) passesOver(c *cells.Cursor) bool {
	for i := range p.Where {
		ahead := *c
		var cell []byte
		ended := false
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
