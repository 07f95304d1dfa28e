package layout

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/cells"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// A Head is the start of a file, from which its layout is worked out.
type Head struct {
	Rows   []Row
	Blocks *source.BlockReader
	First  cells.Cursor // the first block of text
	Sheet  *format.Sheet
	Lines  int // read from the sheet
}

// The errors of a file that holds no table.
var (
	ErrEmpty  = errors.New("the file is empty")
	ErrNoRows = errors.New("has no rows of numbers; give a table of prices or returns")
)

// ReadHead reads rows for as long as more says so. Text goes into the buffer.
func ReadHead(s *source.Source, buffer *[]byte, leastLines int, more func(*Row) bool) (*Head, error) {
	h := &Head{Sheet: s.Sheet}
	add := h.adding(more)
	var err error
	if s.Sheet != nil {
		err = h.readSheet(add)
	} else {
		h.Blocks = s.Blocks()
		err = h.readText(buffer, leastLines, add)
	}
	if err == nil && len(h.Rows) == 0 {
		err = ErrEmpty
	}
	return h, err
}

func (h *Head) adding(more func(*Row) bool) func(Row) bool {
	return func(row Row) bool {
		if row.Filled() == 0 {
			return true
		}
		h.Rows = append(h.Rows, row)
		return more(&row)
	}
}

// joinCommas cuts the rows into cells again where a single heading stands over unquoted numbers such as 1,100. Those
// could also be two columns under a title, so they are joined only if a decimal mark says so.
func (h *Head) joinCommas(mark cells.Decimal) error {
	if h.First.Separator != ',' || len(h.Rows[0].Cells) != 1 || h.Rows[0].Count[WordCell] != 1 || h.Rows[0].IsComment() {
		return nil
	}
	split := slices.IndexFunc(h.Rows, func(r Row) bool { return len(r.Cells) > 1 })
	if split < 0 || slices.ContainsFunc(h.Rows[1:], func(r Row) bool {
		_, err := new(cells.NumberParser).Parse([]byte(strings.Join(r.Texts(), ",")))
		return err != nil || r.Count[NumberCell] < len(r.Cells)
	}) {
		return nil
	}
	if row := h.Rows[split]; mark == cells.AutoDecimal {
		return option.Errorf("line %d: %s can be one number or several; give {Decimal} point or {Decimal} comma, or name every column",
			row.Line, text.Quote(strings.Join(row.Texts(), ",")))
	}
	h.Rows = nil
	return h.cutRows(';', h.adding(Sampling()))
}

func (h *Head) readText(buffer *[]byte, leastLines int, add func(Row) bool) (err error) {
	if h.First, _, err = h.Blocks.Next(buffer, leastLines); err != nil {
		return err
	}
	start := string(h.First.Text[:min(len(h.First.Text), 512)])
	if strings.Contains(start, "\x00") {
		return option.Errorf("is not text; give CSV, Parquet, .xlsx or a .mat file of version 5, " +
			"or {Encoding} utf-16le for UTF-16 without a byte-order mark")
	}
	if at := foreignScript(h.First.Text); at >= 0 {
		return option.Errorf("line %d is neither UTF-8 nor Western text; name its encoding, "+
			"as in {Encoding} gbk, shift_jis, euc-kr, big5 or windows-1251",
			1+bytes.Count(h.First.Text[:at], []byte{'\n'}))
	}
	if strings.HasPrefix(start, "\ufeff") {
		h.First.At = len("\ufeff")
	}
	start = strings.TrimLeft(start, "\ufeff \r\n\t")
	if strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[{") ||
		strings.HasPrefix(start, "[[") || strings.HasPrefix(start, "<!") ||
		strings.HasPrefix(start, "<html") || strings.HasPrefix(start, "<?") {
		return errors.New("holds JSON or a web page, not a table; download it again as CSV")
	}
	if err := h.cutRows(cells.FindSeparator(h.First.Text), add); err != nil || h.First.Separator != ' ' {
		return err
	}
	h.joinSpacedNames()
	return nil
}

// joinSpacedNames mends a header such as "Lo 30  Hi 30" over aligned numbers, where it takes two spaces to part names.
func (h *Head) joinSpacedNames() {
	for i := 1; i < len(h.Rows); i++ {
		header, values := &h.Rows[i-1], len(h.Rows[i].Cells)
		if header.Count[WordCell] == 0 || h.Rows[i].Count[WordCell] > 0 {
			continue
		}
		line, _, _ := bytes.Cut(h.First.Text[header.Offset:], []byte{'\n'})
		var names []format.Cell
		for name := range bytes.SplitSeq(line, []byte("  ")) {
			name = cells.Trim(name)
			if len(name) > 0 {
				names = append(names, format.Cell{Text: name})
			}
		}
		if len(names) == values-1 && line[0] == ' ' && (len(names) > 1 || len(header.Cells) == 1) { // nothing heads the dates
			names = append([]format.Cell{{}}, names...)
		}
		if len(names) == values && values > 1 && !bytes.Contains(line, []byte{'"'}) {
			joined := Classify(names, header.Line)
			header.Cells, header.Count = joined.Cells, joined.Count
		}
	}
}

func (h *Head) cutRows(separator byte, add func(Row) bool) error {
	h.First.Separator = separator
	for c := h.First; c.At < len(c.Text); {
		if c.SkipBlankRow() {
			continue
		}
		offset, line := c.At, c.Line
		cells := c.Row()
		if len(cells) == capacity.MaxColumns {
			return capacity.CheckSize(0, capacity.MaxColumns)
		}
		row := Classify(cells, line)
		row.Offset = offset
		if !add(row) {
			break
		}
	}
	return nil
}

func (h *Head) readSheet(add func(Row) bool) error {
	for more := true; more; {
		cells, err := h.Sheet.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		h.Lines++
		row := Classify(cells, h.Lines)
		row.Raw = slices.Clone(cells)
		for i := range row.Raw {
			row.Raw[i].Text = slices.Clone(cells[i].Text)
		}
		more = add(row)
	}
	width := 0
	for _, row := range h.Rows {
		width = max(width, len(row.Cells))
	}
	for i := range h.Rows {
		row := &h.Rows[i]
		row.Count[EmptyCell] += width - len(row.Cells)
		row.Cells = append(row.Cells, make([]Cell, width-len(row.Cells))...)
	}
	return nil
}

// Sampling returns a function that tells [ReadHead] when to stop: after enough rows to judge by, or fewer if the rows
// are wide.
func Sampling() func(*Row) bool {
	rows, numeric, cells := 0, 0, 0
	return func(row *Row) bool {
		rows, cells = rows+1, cells+len(row.Cells)
		if row.Count[NumberCell] > 0 {
			numeric++
		}
		return numeric < 32 && (numeric < 5 || cells < 600) && rows < 2000 && cells < 8*capacity.MaxColumns
	}
}

// foreignScript returns where the start of a text has three bytes in a row that are neither ASCII nor
// UTF-8, or -1. Those would be read as Windows-1252, whose languages write no such thing.
func foreignScript(content []byte) int {
	content = content[:min(len(content), 8<<10)]
	for start, i := 0, 0; i < len(content); i++ {
		if content[i] >= utf8.RuneSelf {
			continue
		}
		if i-start >= 3 && !utf8.Valid(content[start:i]) {
			return start
		}
		start = i + 1
	}
	return -1
}
