package records

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/cells"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/option"
)

// A chunk is the records of some consecutive lines.
type chunk struct {
	values []float64
	lines  lineRuns
	stamps []dates.Stamp
	// A long table has numbers of dates and assets in place of stamps. The numbers are the parser's own, and the
	// counts say how many dates and assets it knew at the end of the chunk.
	dates, assets         []int32
	stampCount, nameCount int
	parser                *parser
	marks
	nonData []nonDataRow
	// err stopped the chunk.
	err error
}

// marks is what the cells showed beyond their values.
type marks struct {
	// proves holds a cell that proves each decimal mark, and assumes one such as 1,234 that was read with it.
	proves, assumes [3]layout.CellPlace
	unsure          int // how many cells assumed a mark
	// Percent is the first number but 0 with a percent sign, and Percents their count.
	Percent  layout.CellPlace
	Percents int
}

// A parser turns rows into records. Each goroutine has its own.
type parser struct {
	*layout.Plan
	numbers cells.NumberParser
	*chunk
	marked []markedCell // of this row
	line   int
	stamp  dates.Stamp
	clock  []byte
	// month and day come from columns of their own, or are 0.
	month, day  int16
	code, issue []byte // of the asset
	merged      []byte // keeps code for a sheet's next row

	names  lists.Interner[string]
	labels []label // by asset
	label  []byte
	// A long table repeats its dates, so each spelling is parsed once.
	dateTexts    lists.Interner[string]
	spellings    []spelling
	spelling     *spelling // of this row, if it is remembered
	readsColumns bool      // and so meets each date once
	stampKeys    lists.Interner[dates.Stamp]
}

// A spelling is what the text of a date gave, with its number in stampKeys once a record has had it, or -1.
type spelling struct {
	stamp  dates.Stamp
	number int32
}

type label struct {
	line int
	text string
}

// nextRow returns the room for the values of the next record.
func (p *parser) nextRow() []float64 {
	used := len(p.values)
	return p.values[used : used+len(p.Values)]
}

// parseText adds the rows of a block to the chunk.
func (p *parser) parseText(c cells.Cursor) {
	for c.At < len(c.Text) && p.err == nil {
		if c.SkipBlankRow() || c.SkipComment() || p.Where != nil && p.passesOver(&c) {
			continue
		}
		start := c
		p.line = c.Line
		if err := p.parseLine(&c); err != nil {
			c = start
			p.rejectRow(c.Row(), err)
			continue
		}
		c.Line++
		p.endRow()
	}
}

var errRagged = errors.New("ragged")

func (p *parser) parseLine(c *cells.Cursor) error {
	// Beyond this a row has more values than the room reserved for the block allows, so it is short.
	if cap(p.values)-len(p.values) < len(p.Values) {
		return errRagged
	}
	row, point := p.nextRow(), p.numbers.Mark.Symbol()
	start := *c
	i := 0
	ended := false
	for !ended && i < len(p.Columns) {
		column := &p.Columns[i]
		if column.Role == layout.ValueRole {
			var taken int
			taken, c.At, ended = cells.ScanPlain(row[column.Slot:][:column.Run], c.Text, c.At, c.Separator, point)
			i += taken
			if ended || taken == column.Run {
				continue
			}
			column = &p.Columns[i]
		}
		var text []byte
		text, ended = c.Cell()
		i++
		if column.Role == layout.AssetRole {
			p.code = text
		} else if column.Role != layout.SkipRole {
			if err := p.parseCell(column, text, row); err != nil {
				return err
			}
		}
	}
	for !ended {
		var text []byte
		text, ended = c.Cell()
		if len(text) > 0 {
			return errRagged
		}
	}
	if i < len(p.Columns) {
		if !p.lacksOnlyVolume(start.Row()) {
			return errRagged
		} else if last := &p.Columns[i]; last.Role == layout.ValueRole {
			row[last.Slot] = math.NaN()
		}
	}
	return p.joinStamp()
}

// lacksOnlyVolume accepts a short row as Stooq writes it. The last two cells must be alike, as a low
// and a close are, or else the row has lost a cell before them.
func (p *parser) lacksOnlyVolume(cells []format.Cell) bool {
	n := len(cells)
	if n < 3 || n != len(p.Columns)-1 || p.Columns[n].Field < layout.VolumeField ||
		p.Columns[n].Role != layout.SkipRole && p.Columns[n].Purpose != layout.ForTrading {
		return false
	}
	low, _ := p.numbers.Parse(cells[n-2].Text)
	last, _ := p.numbers.Parse(cells[n-1].Text)
	return last.Value >= low.Value && last.Value < 2*low.Value
}

// parseCells adds a row of a sheet to the chunk.
func (p *parser) parseCells(raw []format.Cell, line int) {
	isFilled := func(c format.Cell) bool { return c.IsNumber || len(cells.Trim(c.Text)) > 0 }
	if !slices.ContainsFunc(raw, isFilled) || !p.meetsConditions(raw) {
		return
	}
	p.line = line
	row := p.nextRow()
	var err error
	for i := 0; i < len(p.Columns) && err == nil; i++ {
		switch column := &p.Columns[i]; {
		case column.Role == layout.SkipRole:
		case p.isMerged(column, raw):
		case i >= len(raw):
			err = p.parseCell(column, nil, row)
		case column.Role == layout.ValueRole && raw[i].IsNumber:
			row[column.Slot] = raw[i].Number
		default:
			err = p.parseCell(column, cells.TextOf(&raw[i]), row)
		}
	}
	if err == nil && slices.ContainsFunc(raw[min(len(raw), len(p.Columns)):], isFilled) {
		err = errRagged
	}
	if err == nil {
		err = p.joinStamp()
	}
	if err != nil {
		p.rejectRow(raw, err)
		return
	}
	p.endRow()
	p.merged = append(p.merged[:0], p.code...)
	p.code = p.merged
}

// isMerged reports an empty date or asset in a long sheet, where one cell may span its run of rows.
func (p *parser) isMerged(c *layout.Column, row []format.Cell) bool {
	if len(p.names.Keys) == 0 || p.Date == nil || c.Index != min(p.Date.Index, p.Asset.Index) ||
		max(p.Date.Index, p.Asset.Index) >= len(row) || row[c.Index].IsNumber || len(row[c.Index].Text) > 0 {
		return false
	}
	inner := cells.TextOf(&row[max(p.Date.Index, p.Asset.Index)])
	return len(inner) > 0 && !layout.IsSummary(string(inner))
}

func (p *parser) parseCell(column *layout.Column, text []byte, row []float64) error {
	var problem error
	switch column.Role {
	case layout.ValueRole:
		row[column.Slot], problem = p.parseValue(column, text)
	case layout.DateRole:
		problem = p.parseDate(text)
		if problem != nil && p.DatesOptional {
			p.stamp, problem = dates.Stamp{}, nil
		}
	case layout.ClockRole:
		p.clock = text
	case layout.AssetRole:
		p.code = text
	case layout.IssueRole:
		p.issue = text
	case layout.MonthRole:
		p.month, problem = dates.DatePart(text, 12)
	case layout.DayRole:
		p.day, problem = dates.DatePart(text, 31)
	case layout.LabelRole:
		p.label = text
	case layout.IndexRole:
		if dates.DigitsValue(text) < 0 {
			_, problem = new(cells.NumberParser).Parse(text)
		}
	case layout.RemarkRole:
		if n, err := p.numbers.Parse(text); err == nil && !math.IsNaN(n.Value) {
			problem = option.Errorf("is a number in a column that starts with text or has no name; " +
				"give {Missing} with that text if it means no value, or drop the column with {Exclude}")
		} else if p.Date == nil && layout.IsSummary(string(text)) {
			problem = cells.ErrNotNumber
		}
	}
	if problem != nil {
		return layout.CellPlace{Line: p.line, Column: column, Text: cells.Decoded(text)}.Errorf("%w", problem)
	}
	return nil
}

func (p *parser) parseValue(column *layout.Column, text []byte) (float64, error) {
	if column.IsCurrency() {
		return layout.PackCurrency(text), nil
	}
	n, err := p.numbers.Parse(text)
	if err != nil {
		if value, ok := p.Code(column, text, &p.numbers); ok {
			return value, nil
		}
		return 0, err
	} else if n.Percent && column.Purpose == layout.ForTrading {
		return layout.Unreadable, nil
	}
	if n.Percent || p.numbers.Mark == cells.AutoDecimal && n.Proves+n.Assumes != cells.AutoDecimal {
		p.marked = append(p.marked, markedCell{n, column, text})
	}
	if n.Percent && p.DividesPercents {
		return n.Value / 100, nil
	}
	return n.Value, nil
}

// A markedCell has a percent sign or says something of the decimal mark. It counts once its row proves to be a record.
type markedCell struct {
	cells.Number
	column *layout.Column
	text   []byte
}

func (p *parser) countMarks() {
	for _, cell := range p.marked {
		first := func(place *layout.CellPlace) {
			if place.Column == nil {
				*place = layout.CellPlace{Line: p.line, Column: cell.column, Text: cells.Decoded(cell.text)}
			}
		}
		first(&p.proves[cell.Proves])
		first(&p.assumes[cell.Assumes])
		if cell.Assumes != cells.AutoDecimal {
			p.unsure++
		}
		if cell.Percent && cell.Value != 0 {
			first(&p.Percent)
			p.Percents++
		}
	}
	p.marked = p.marked[:0]
}

func (p *parser) parseDate(text []byte) error {
	const remembered = 1 << 18
	remember := p.Asset != nil && !p.readsColumns && len(p.spellings) < remembered
	p.spelling = nil
	if remember {
		if number, known := lists.FindText(&p.dateTexts, text); known {
			p.spelling = &p.spellings[number]
			p.stamp = p.spelling.stamp
			return nil
		}
	}
	var ok bool
	p.stamp, ok = dates.ParseStamp(text, p.Numeric)
	if !ok || (p.stamp.Form == dates.PeriodCount) != (p.Numeric == dates.PeriodNumbers) {
		return dates.ErrNotDate
	}
	if remember {
		p.dateTexts.Number(string(text))
		p.spellings = append(p.spellings, spelling{p.stamp, -1})
	}
	return nil
}

// joinStamp adds the month, day and time of day from columns of their own.
func (p *parser) joinStamp() error {
	if p.month > 0 {
		p.stamp.Parts[1], p.stamp.Form = p.month, dates.WholeMonth
		if p.day > 0 {
			p.stamp.Parts[2], p.stamp.Form = p.day, dates.WholeDay
		}
		if !p.stamp.Plausible() {
			return fmt.Errorf("%s: month %d has no day %d; correct the date", p.Date.Place(p.line), p.month, p.day)
		}
	}
	if len(p.clock) == 0 || p.stamp.ReadClock(p.clock) {
		return nil
	}
	column := slices.IndexFunc(p.Columns, func(c layout.Column) bool { return c.Role == layout.ClockRole })
	place := layout.CellPlace{Line: p.line, Column: &p.Columns[column], Text: cells.Decoded(p.clock)}
	return place.Errorf("is not a time of day; write it as 16:00:00")
}

func (p *parser) endRow() {
	if len(p.marked) > 0 {
		p.countMarks()
	}
	c := p.chunk
	c.values = c.values[:len(c.values)+len(p.Values)]
	c.lines.add(p.line, 1)
	if p.Asset == nil {
		if p.Date != nil {
			c.stamps = append(c.stamps, p.stamp)
		}
		return
	}
	c.dates = append(c.dates, p.dateNumber())
	key := p.code
	if len(p.issue) > 0 {
		key = append(append(slices.Clip(key), '-'), p.issue...)
	}
	asset := lists.NumberText(&p.names, key)
	c.stampCount, c.nameCount = len(p.stampKeys.Keys), len(p.names.Keys)
	c.assets = append(c.assets, asset)
	if len(p.label) > 0 {
		p.noteLabel(asset, p.line, p.label)
	}
}

// dateNumber returns the number of the row's date in stampKeys.
func (p *parser) dateNumber() int32 {
	if p.spelling == nil || p.month > 0 || len(p.clock) > 0 {
		return p.stampKeys.Number(p.stamp)
	}
	if p.spelling.number < 0 {
		p.spelling.number = p.stampKeys.Number(p.stamp)
	}
	return p.spelling.number
}

// noteLabel keeps an asset's latest label that is not empty.
func (p *parser) noteLabel(asset int32, line int, text []byte) {
	for int(asset) >= len(p.labels) {
		p.labels = append(p.labels, label{})
	}
	if latest := &p.labels[asset]; len(text) > 0 {
		latest.line = line
		if latest.text != string(text) {
			latest.text = string(text)
		}
	}
}
