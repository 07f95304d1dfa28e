package layout

import (
	"fmt"
	"slices"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/cells"
	"example.com/backtest/internal/text"
)

// A melt rewrites a table as a long one, with a row per date and asset, while it is read. That serves
// the shapes in which one row of the file holds several dates.
type melt struct {
	name   string
	header []string
	// key and date are positions in the header.
	key, date int
	// pieces are the rows that each row of the file becomes.
	pieces []piece
	// from is the position of the file's first row of values, and headings the row that names the columns.
	from     int
	headings *Row
	// unused names the columns of the file that are in no piece.
	unused []string
	// origins holds the line and the piece of each row after the header.
	origins [][2]int32
}

// A piece takes each of its cells from a column of the file's row, or else from the header.
type piece []struct {
	column int
	fixed  *format.Cell
}

func (p piece) with(column int, fixed *format.Cell) piece {
	return append(slices.Clip(p), piece{{column, fixed}}...)
}

// sheet returns the long table, whose rows are made as the file's are read.
func (m *melt) sheet(h *Head) *format.Sheet {
	next := h.RowsFrom(m.from)
	var row, out []format.Cell
	line, done := 0, len(m.pieces)
	return &format.Sheet{Next: func() (_ []format.Cell, err error) {
		if out == nil {
			for _, name := range m.header {
				out = append(out, format.Cell{Text: []byte(name)})
			}
			return out, nil
		}
		for {
			for ; done == len(m.pieces); done = m.firstPiece(row) {
				if row, line, err = next(); err != nil {
					return nil, err
				}
				if err := m.checkWidth(row, line, h.Sheet == nil); err != nil {
					return nil, err
				}
			}
			blank := m.pieces[done].fill(out, row)
			done++
			if !blank {
				m.origins = append(m.origins, [2]int32{int32(line), int32(done - 1)})
				return out, nil
			}
		}
	}}
}

// firstPiece passes over a row that holds no values: a title, a footer, a total or the header again.
func (m *melt) firstPiece(raw []format.Cell) int {
	row := Classify(raw[:min(len(raw), len(m.header)+1)], 0)
	headings := m.headings.Cells[:min(len(row.Cells), len(m.headings.Cells))]
	isHeader := row.Filled() > 0 && slices.EqualFunc(row.Cells, headings, func(a, b Cell) bool { return a.Text == b.Text })
	if isHeader || row.IsComment() || IsSummary(row.FirstFilled().Text) && !looksLikeTicker(row.FirstFilled().Text) ||
		filledEnd(raw) <= 1 && row.Count[DateCell] == 0 {
		return len(m.pieces)
	}
	return 0
}

// checkWidth refuses a row whose cells would fall under other headings than their own.
func (m *melt) checkWidth(row []format.Cell, line int, isText bool) error {
	last := m.pieces[len(m.pieces)-1]
	width := max(last[len(last)-1].column+1, len(m.headings.Cells))
	inRows := last[m.key].fixed == nil
	if filledEnd(row) > width || isText && inRows && len(row) <= last[len(last)-1].column && filledEnd(row) > m.pieces[0][m.date].column {
		return fmt.Errorf("line %d has %s where the table has %d; correct the line, and quote any cell that holds the separator",
			line, text.PlainCount(len(row), "cell"), width)
	}
	return nil
}

// filledEnd returns the position after a row's last cell that is not empty.
func filledEnd(row []format.Cell) int {
	end := len(row)
	for end > 0 && !row[end-1].IsNumber && len(row[end-1].Text) == 0 {
		end--
	}
	return end
}

// fill copies the piece out of a row, and reports whether all that it took from the row is missing.
func (p piece) fill(out, row []format.Cell) (blank bool) {
	blank = true
	for i, part := range p {
		switch {
		case part.fixed != nil:
			out[i] = *part.fixed
		case part.column < len(row):
			out[i] = row[part.column]
			blank = blank && !out[i].IsNumber && cells.IsMissing(out[i].Text)
		default:
			out[i] = format.Cell{}
		}
	}
	return blank
}

// origin returns where the file has a cell of the long table.
func (m *melt) origin(line, column int) (fileLine, fileColumn int) {
	if line < 2 {
		return m.headings.Line, column
	}
	from := m.origins[line-2]
	part := m.pieces[from[1]][column]
	if part.fixed != nil && column == m.date {
		return m.headings.Line, part.column
	}
	return int(from[0]), part.column
}
