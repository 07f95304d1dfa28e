// Package records parses all the rows of a file, on all cores, by the plan that its first rows gave.
package records

import (
	"cmp"
	"context"
	"slices"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/cells"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/internal/text"
)

// Records are the rows of one table, in the order of the file.
type Records struct {
	*layout.Plan
	// Cells holds a value per record and slot.
	Cells []float64
	lineRuns
	// Stamps holds each record's date or, in a long table, the different dates.
	Stamps []dates.Stamp
	// In a long table, Dates holds each record's position in Stamps, and Assets that in Names and Labels.
	Dates, Assets []int32
	Names, Labels []string
	marks
	Notes  []string
	Inputs []source.Input
}

// Cell returns a record's value in a column.
func (r *Records) Cell(record int, c *layout.Column) *float64 {
	return &r.Cells[record*len(r.Values)+c.Slot]
}

// AssetOf returns the number of a record's asset, which is 0 outside a long table.
func (r *Records) AssetOf(record int) int32 {
	if r.Asset == nil {
		return 0
	}
	return r.Assets[record]
}

// Read reads the table in a file, or in its parts, with the plan that prepare completes.
func Read(ctx context.Context, paths []string, o *layout.Options, workers int, prepare func(*layout.Plan) error) (*Records, error) {
	s, err := source.OpenParts(ctx, paths, &o.Source)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	buffer := source.BlockBuffers.Get().(*[]byte)
	defer source.BlockBuffers.Put(buffer)
	h, plan, err := layout.Open(s, buffer, o)
	if err != nil {
		return nil, err
	}
	b := &body{Plan: plan, mark: cmp.Or(o.Decimal, plan.Mark(h.First.Separator))}
	if err := prepare(b.Plan); err != nil {
		return nil, err
	}
	r := &Records{Plan: b.Plan}
	switch {
	case s.Sheet != nil:
		if s.Sheet.Note != "" {
			r.Notes = append(r.Notes, text.Short(s.Sheet.Note, 300))
		}
		if !b.readColumns(ctx, s.Sheet.Columns) {
			b.readSheet(ctx, h)
		}
	case s.Plain != nil && !h.Blocks.Ended:
		lines := source.CountLines(s.Plain, workers)
		if lines > capacity.MaxLines+1 {
			return nil, source.ErrTooManyLines()
		}
		b.readText(ctx, h, s.Plain.Size(), lines, workers)
	default:
		b.readText(ctx, h, 0, 0, workers)
	}
	if err := r.collect(b); err != nil {
		return nil, err
	}
	if err := r.checkMark(o.KeepPrices); err != nil {
		return nil, err
	}
	if err := r.checkEnd(h); err != nil {
		return nil, err
	}
	r.Inputs, err = s.Inputs()
	return r, err
}

// collect joins the chunks, up to the end of the table.
func (r *Records) collect(b *body) error {
	var nonData []nonDataRow
	var err error
	for i, c := range b.chunks {
		for _, a := range c.nonData {
			a.before += r.count
			nonData = append(nonData, a)
		}
		r.take(&c.lines)
		if c.err != nil {
			b.chunks, err = b.chunks[:i+1], c.err
			break
		}
	}
	count, err := r.findEnd(nonData, err)
	if err != nil {
		return err
	}
	if count == 0 {
		return r.ErrNoRecords()
	}
	r.count = count
	if r.Asset != nil {
		r.numberKeys(b.chunks)
		r.Assets = b.assets.gather(b.chunks, func(c *chunk) *[]int32 { return &c.assets })
		r.Dates = b.dates.gather(b.chunks, func(c *chunk) *[]int32 { return &c.dates })
		r.keepKeys(count)
	} else if r.Date != nil {
		r.Stamps = b.stamps.gather(b.chunks, func(c *chunk) *[]dates.Stamp { return &c.stamps })[:count]
	}
	at, end := 0, count*len(r.Values)
	for _, c := range b.chunks {
		c.values = c.values[:min(len(c.values), end-at)]
		r.addMarks(&c.marks, r.Line(count-1))
		at += len(c.values)
	}
	r.Cells = b.values.gather(b.chunks, func(c *chunk) *[]float64 { return &c.values })
	return nil
}

// addMarks takes in the marks of a chunk, up to the table's last line.
func (m *marks) addMarks(chunk *marks, lastLine int) {
	first := func(have *layout.CellPlace, next layout.CellPlace) {
		if have.Column == nil && next.Line <= lastLine {
			*have = next
		}
	}
	first(&m.Percent, chunk.Percent)
	for mark := range chunk.proves {
		first(&m.proves[mark], chunk.proves[mark])
		first(&m.assumes[mark], chunk.assumes[mark])
	}
	m.unsure, m.Percents = m.unsure+chunk.unsure, m.Percents+chunk.Percents
}

// checkMark refuses cells such as 1,234 whose decimal mark the start of the file left open, unless a later cell proves
// the mark that they were read with. If every value is like that, both readings give the same returns, and only the
// size of prices is in doubt.
func (r *Records) checkMark(sizeMatters bool) error {
	point, comma := r.proves[cells.Point], r.proves[cells.Comma]
	if point.Column != nil && comma.Column != nil {
		later := slices.MaxFunc([]layout.CellPlace{point, comma}, func(a, b layout.CellPlace) int { return a.Line - b.Line })
		return later.Errorf("%w", cells.ErrOtherMark)
	}
	for _, mark := range []cells.Decimal{cells.Point, cells.Comma} {
		open := r.assumes[mark]
		if open.Column != nil && r.proves[mark].Column == nil &&
			(sizeMatters || r.assumes[mark.Other()].Column != nil || r.unsure < lists.CountPresent(r.Cells)) {
			return open.Errorf("%w", cells.ErrOpenMark)
		}
	}
	return nil
}

// ReadDates returns the instants of the stamps.
func (r *Records) ReadDates(order dates.Order) ([]dates.Instant, error) {
	instants, _, problem := dates.ReadCalendar(r.Stamps, order, r.Asset == nil)
	if problem == nil {
		return instants, nil
	}
	record := problem.At
	if r.Asset != nil { // records share their stamps, so name the first that has this one
		record = slices.Index(r.Dates, int32(problem.At))
	}
	cell := layout.CellPlace{Line: r.Line(record), Column: r.Date, Text: r.Stamps[problem.At].Spelled()}
	if i := slices.IndexFunc(r.Sample, func(row layout.Row) bool { return row.Line == cell.Line }); i >= 0 {
		cell.Text = r.Sample[i].Cell(r.Date.Index).Text
	}
	return nil, cell.Errorf("%w", problem.Problem)
}
