package records

import (
	"context"
	"errors"
	"math"
	"slices"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/cells"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/internal/parallel"
)

// readColumns reads a sheet by columns on all cores, and parses each distinct key of a part once. It reports whether
// every row was a plain record. If not, the body is left unchanged to be read by rows, which handles the other rows.
func (b *body) readColumns(ctx context.Context, sheet format.Columns) bool {
	if sheet == nil || b.Where != nil || len(b.Above) != 1 || b.Above[0].Line != 1 {
		return false
	}
	trial, parts := &body{Plan: b.Plan, mark: b.mark}, sheet.Parts()
	for _, rows := range parts {
		trial.expected += rows
		if rows < 0 || trial.expected > min(capacity.MaxLines, capacity.MaxValues/len(b.Columns)) {
			return false
		}
	}
	// A worker takes its parts in the file's order, and so numbers the keys as a parser of text does.
	parsers := make([]*parser, parallel.Workers())
	for i := range parsers {
		parsers[i] = trial.newParser()
		parsers[i].readsColumns = true
	}
	var tasks []func(*parser) error
	for part, rows := range parts {
		line := trial.parsed + 2
		trial.parsed += rows
		if !trial.nextChunk(parsers[0], rows, nil) {
			return false
		}
		c := parsers[0].chunk
		c.values = c.values[:rows*len(b.Values)]
		tasks = append(tasks, func(p *parser) error {
			p.chunk, c.parser = c, p
			return p.readKeys(sheet, part, line, rows)
		})
		// A worker takes adjacent columns, so that two cores seldom write to the same cache line.
		for columns := range slices.Chunk(b.Values, 64) {
			tasks = append(tasks, func(*parser) (err error) {
				for i := 0; i < len(columns) && err == nil && rows > 0; i++ {
					err = b.readValues(sheet, part, rows, columns[i], c.values)
				}
				return err
			})
		}
	}
	if parallel.For(ctx, len(tasks), func(_ context.Context, worker, i int) error { return tasks[i](parsers[worker]) }) != nil ||
		b.Date == nil && slices.ContainsFunc(trial.chunks, func(c *chunk) bool { return hasBlankRow(c.values, len(b.Values)) }) {
		return false
	}
	b.chunks, b.stores = trial.chunks, trial.stores
	return true
}

func (b *body) readValues(sheet format.Columns, part, rows int, c *layout.Column, values []float64) error {
	if !c.IsCurrency() {
		return sheet.Numbers(part, c.Index, values[c.Slot:], len(b.Values))
	}
	codes := make([]int32, rows)
	distinct, err := sheet.Codes(part, c.Index, codes)
	for row := 0; row < rows && err == nil; row++ {
		var code []byte
		if codes[row] != format.NoCode {
			code = cells.TextOf(&distinct[codes[row]])
		}
		values[row*len(b.Values)+c.Slot] = layout.PackCurrency(code)
	}
	return err
}

func hasBlankRow(values []float64, width int) bool {
	for row := range slices.Chunk(values, max(width, 1)) {
		if math.IsNaN(row[0]) && lists.CountPresent(row) == 0 {
			return true
		}
	}
	return false
}

// readKeys reads all but the values of a part, whose first row is on a line.
func (p *parser) readKeys(sheet format.Columns, part, line, rows int) (err error) {
	p.lines.add(line, rows)
	var labels *layout.Column
	for i := 0; i < len(p.Columns) && err == nil; i++ {
		switch c := &p.Columns[i]; {
		case c.Role == layout.SkipRole || c.Role == layout.ValueRole:
		case c.Role == layout.LabelRole:
			labels = c
		case c.Role == layout.AssetRole:
			p.assets = p.assets[:rows]
			err = p.readCodes(sheet, part, c, p.assets, func() int32 { return lists.NumberText(&p.names, p.code) })
		case c.Role == layout.DateRole && p.Asset != nil:
			p.dates = p.dates[:rows]
			err = p.readCodes(sheet, part, c, p.dates, func() int32 { return p.stampKeys.Number(p.stamp) })
		case c.Role == layout.DateRole:
			err = sheet.Cells(part, c.Index, func(cell *format.Cell) error {
				err := p.parseKey(c, cell)
				p.stamps = append(p.stamps, p.stamp)
				return err
			})
		case c.Role == layout.IndexRole:
			err = sheet.Numbers(part, c.Index, make([]float64, rows), 1)
		default:
			err = errors.ErrUnsupported
		}
	}
	p.stampCount, p.nameCount = len(p.stampKeys.Keys), len(p.names.Keys)
	if labels == nil || err != nil {
		return err
	}
	codes := make([]int32, rows)
	distinct, err := sheet.Codes(part, labels.Index, codes)
	for row := 0; row < rows && err == nil; row++ {
		if codes[row] != format.NoCode {
			p.noteLabel(p.assets[row], line+row, cells.TextOf(&distinct[codes[row]]))
		}
	}
	return err
}

// readCodes parses the different cells of a key column in the order in which the rows first have them,
// and gives each row the number that its cell then gets.
func (p *parser) readCodes(sheet format.Columns, part int, c *layout.Column, codes []int32, number func() int32) error {
	distinct, err := sheet.Codes(part, c.Index, codes)
	if err != nil {
		return err
	}
	if c.Role == layout.DateRole {
		p.stampKeys.Reserve(len(distinct))
	} else {
		p.names.Reserve(len(distinct))
	}
	numbers := slices.Repeat([]int32{-1}, len(distinct))
	for row, code := range codes {
		if code == format.NoCode {
			return errors.ErrUnsupported
		}
		if numbers[code] < 0 {
			if err := p.parseKey(c, &distinct[code]); err != nil {
				return err
			}
			numbers[code] = number()
		}
		codes[row] = numbers[code]
	}
	return nil
}

// parseKey reads the date or the asset of a plain record.
func (p *parser) parseKey(c *layout.Column, cell *format.Cell) error {
	if text := cells.TextOf(cell); len(text) > 0 {
		return p.parseCell(c, text, nil)
	}
	return errors.ErrUnsupported
}
