package layout

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/source"
)

// Open reads the start of a file into the buffer, and plans its dates. If it melts the table, it leaves
// the long one as the source's sheet.
func Open(s *source.Source, buffer *[]byte, o *Options) (*Head, *Plan, error) {
	const headLines = 12
	h, err := ReadHead(s, buffer, headLines, Sampling())
	if err != nil {
		return nil, nil, err
	}
	if err := h.joinCommas(o.Decimal); err != nil {
		return nil, nil, err
	}
	h.MarkMissing(o.Missing)
	mayMelt := !o.IsTyped && o.DateColumn == ""
	m := assetsInRows(h.Rows)
	if m == nil || !mayMelt {
		shape, err := findShape(h.Rows)
		if err != nil {
			return nil, nil, err
		}
		p, err := newPlan(shape, o)
		for i := 0; err == nil && i < len(p.Columns); i++ {
			p.Columns[i].isKey = i < o.IndexColumns || s.Sheet != nil && slices.Contains(s.Sheet.Keys, i)
		}
		if err != nil || !mayMelt || o.AssetColumn != "" {
			return h, p, err
		}
		m = datePerAsset(p)
		if m == nil {
			return h, p, nil
		}
	}
	long := m.sheet(h)
	if s.Sheet != nil {
		long.Note = s.Sheet.Note
	}
	s.Sheet = long
	return m.open(s, h, *o)
}

// open plans the long table, whose keys are known.
func (m *melt) open(s *source.Source, wide *Head, o Options) (*Head, *Plan, error) {
	h, err := ReadHead(s, nil, 0, Sampling())
	if err != nil {
		return nil, nil, err
	} else if len(h.Rows) < 2 {
		return nil, nil, ErrNoRows
	}
	h.Blocks, h.First.Separator = wide.Blocks, wide.First.Separator
	h.MarkMissing(o.Missing)
	p, err := describeColumns(&Shape{
		Above: h.Rows[:1], Sample: h.Rows[1:], width: len(m.header), filledWidth: len(m.header), dateColumn: -1,
	}, &o)
	if err != nil {
		return nil, nil, err
	}
	p.melt = m
	for i := range p.Columns {
		p.Columns[i].melt = m
	}
	p.useDates(&p.Columns[m.date])
	return h, p, p.settleNumericDates()
}

// MarkMissing counts as missing the words that the user says mean no value.
func (h *Head) MarkMissing(words []string) {
	for i := 0; i < len(h.Rows) && len(words) > 0; i++ {
		row := &h.Rows[i]
		for j := range row.Cells {
			if c := &row.Cells[j]; c.Class >= WordCell && saysMissing(words, c.Text) {
				row.Count[c.Class]--
				row.Count[MissingCell]++
				c.Class = MissingCell
			}
		}
	}
}

func saysMissing(words []string, cell string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(strings.TrimSpace(word), cell) })
}

// RowsFrom returns a function that gives the file's rows and their lines, from one of the head's on.
func (h *Head) RowsFrom(first int) func() ([]format.Cell, int, error) {
	if h.Sheet != nil {
		held, line := h.Rows[first:], h.Lines
		return func() ([]format.Cell, int, error) {
			if len(held) > 0 {
				row := held[0]
				held = held[1:]
				return row.Raw, row.Line, nil
			}
			line++
			row, err := h.Sheet.Next()
			return row, line, err
		}
	}
	c, buffer := h.First, new([]byte)
	c.At, c.Line = h.Rows[first].Offset, h.Rows[first].Line
	return func() ([]format.Cell, int, error) {
		if c.At == len(c.Text) {
			block, lines, err := h.Blocks.Next(buffer, 1)
			if lines == 0 {
				return nil, 0, cmp.Or(err, io.EOF)
			}
			c = block
			c.Separator = h.First.Separator
		}
		line := c.Line
		return c.Row(), line, nil
	}
}
