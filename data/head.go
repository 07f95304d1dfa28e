package data

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// A class is what a cell looks like.
type class uint8

const (
	emptyCell   class = iota
	missingCell       // NA
	numberCell
	dateCell
	clockCell
	wordCell
	junkCell // more digits than letters, but no number
	classes
)

type headCell struct {
	text   string
	class  class
	number number
}

// A headRow is one of the first rows of a file that are not blank.
type headRow struct {
	line, offset int
	cells        []headCell
	count        [classes]int
	raw          []Cell // of a sheet
}

func classify(cells []Cell, line int) headRow {
	row := headRow{line: line, cells: make([]headCell, len(cells))}
	var parser numberParser
	for i := range cells {
		text, c := cells[i].text(), &row.cells[i]
		var err error
		c.text = decoded(text)
		c.number, err = parser.parse(text)
		if cells[i].IsNumber {
			c.number = number{value: cells[i].Number}
		}
		switch {
		case c.text == "":
		case err == nil && math.IsNaN(c.number.value):
			c.class = missingCell
		case err == nil || errors.Is(err, errInfinite) && c.text != "INF":
			c.class = numberCell
		default:
			c.class = classOfText(text)
		}
		row.count[c.class]++
	}
	return row
}

func classOfText(text []byte) class {
	digits := 0
	for _, b := range text {
		if isDigit(b) {
			digits++
		}
	}
	var clock stamp
	if digits < 2 && !isDigit(text[0]) || isLetter(text[0]) && len(text) < 5 {
		return wordCell
	} else if _, ok := parseStamp(text, calendarDigits); ok {
		return dateCell
	} else if slices.Contains(text, ':') && clock.readClock(text) {
		return clockCell
	} else if 2*digits > len(text) && !slices.ContainsFunc(text, isLetter) {
		return junkCell
	}
	return wordCell
}

func (r *headRow) cell(column int) headCell {
	if column < 0 || column >= len(r.cells) {
		return headCell{}
	}
	return r.cells[column]
}

func (r *headRow) filled() int { return len(r.cells) - r.count[emptyCell] }

// firstFilled returns the first cell that is not empty.
func (r *headRow) firstFilled() headCell {
	return r.cell(slices.IndexFunc(r.cells, func(c headCell) bool { return c.class != emptyCell }))
}

func (r *headRow) wholeNumbers() bool {
	return !slices.ContainsFunc(r.cells, func(c headCell) bool { return c.class == numberCell && !c.whole() })
}

func (c headCell) whole() bool { return strings.Trim(c.text, "0123456789") == "" }

func (r *headRow) String() string { return strings.Join(r.texts(), " ") }

// texts returns the cells that are not empty.
func (r *headRow) texts() (texts []string) {
	for _, c := range r.cells {
		if c.class != emptyCell {
			texts = append(texts, c.text)
		}
	}
	return texts
}

// isComment is true of "# saved on Monday" and false of "#VALUE!".
func (r *headRow) isComment() bool {
	first := r.cell(0)
	return len(first.text) > 0 && first.text[0] == '#' && first.class != missingCell &&
		!strings.ContainsAny(first.text[len(first.text)-1:], "!?")
}

// A head is the start of a file, from which its layout is worked out.
type head struct {
	rows   []headRow
	blocks *blockReader
	first  cursor // the first block of text
	sheet  *Sheet
	lines  int // read from the sheet
}

var (
	errEmpty  = errors.New("the file is empty")
	errNoRows = errors.New("has no rows of numbers; give a table of prices or returns")
)

// readHead reads rows for as long as more says so. Text goes into the buffer.
func readHead(s *source, buffer *[]byte, leastLines int, more func(*headRow) bool) (*head, error) {
	h := &head{sheet: s.sheet}
	add := h.adding(more)
	var err error
	if s.sheet != nil {
		err = h.readSheet(add)
	} else {
		h.blocks = &blockReader{r: s.text}
		err = h.readText(buffer, leastLines, add)
	}
	if err == nil && len(h.rows) == 0 {
		err = errEmpty
	}
	return h, err
}

func (h *head) adding(more func(*headRow) bool) func(headRow) bool {
	return func(row headRow) bool {
		if row.filled() == 0 {
			return true
		}
		h.rows = append(h.rows, row)
		return more(&row)
	}
}

// joinCommas cuts the rows again where one name heads numbers such as 1,100 that have no quotes.
// They could be two columns under a title, so it takes a decimal mark to say so.
func (h *head) joinCommas(mark Decimal) error {
	if h.first.separator != ',' || len(h.rows[0].cells) != 1 || h.rows[0].count[wordCell] != 1 || h.rows[0].isComment() {
		return nil
	}
	split := slices.IndexFunc(h.rows, func(r headRow) bool { return len(r.cells) > 1 })
	if split < 0 || slices.ContainsFunc(h.rows[1:], func(r headRow) bool {
		_, err := new(numberParser).parse([]byte(strings.Join(r.texts(), ",")))
		return err != nil || r.count[numberCell] < len(r.cells)
	}) {
		return nil
	}
	if row := h.rows[split]; mark == AutoDecimal {
		return fmt.Errorf("line %d: %s can be one number or several; give --decimal point or --decimal comma, or name every column",
			row.line, quote(strings.Join(row.texts(), ",")))
	}
	h.rows = nil
	return h.cutRows(';', h.adding(sampling()))
}

func (h *head) readText(buffer *[]byte, leastLines int, add func(headRow) bool) (err error) {
	if h.first, _, err = h.blocks.next(buffer, leastLines); err != nil {
		return err
	}
	start := string(h.first.text[:min(len(h.first.text), 512)])
	if strings.Contains(start, "\x00") {
		return errors.New("is not text; give CSV, Parquet or .xlsx, and save UTF-16 with a byte-order mark")
	}
	if strings.HasPrefix(start, "\ufeff") {
		h.first.at = len("\ufeff")
	}
	if start = strings.TrimLeft(start, "\ufeff \r\n\t"); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[{") ||
		strings.HasPrefix(start, "[[") || strings.HasPrefix(start, "<!") || strings.HasPrefix(start, "<html") || strings.HasPrefix(start, "<?") {
		return errors.New("holds JSON or a web page, not a table; download it again as CSV")
	}
	return h.cutRows(findSeparator(h.first.text), add)
}

func (h *head) cutRows(separator byte, add func(headRow) bool) error {
	h.first.separator = separator
	for c := h.first; c.at < len(c.text); {
		if c.skipBlankRow() {
			continue
		}
		offset, line := c.at, c.line
		cells := c.row()
		if len(cells) == maxColumns {
			return checkSize(0, maxColumns)
		}
		row := classify(cells, line)
		if row.offset = offset; !add(row) {
			break
		}
	}
	return nil
}

func (h *head) readSheet(add func(headRow) bool) error {
	for more := true; more; {
		cells, err := h.sheet.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		h.lines++
		row := classify(cells, h.lines)
		row.raw = slices.Clone(cells)
		for i := range row.raw {
			row.raw[i].Text = slices.Clone(cells[i].Text)
		}
		more = add(row)
	}
	width := 0
	for _, row := range h.rows {
		width = max(width, len(row.cells))
	}
	for i := range h.rows {
		row := &h.rows[i]
		row.count[emptyCell] += width - len(row.cells)
		row.cells = append(row.cells, make([]headCell, width-len(row.cells))...)
	}
	return nil
}

// sampling returns a limit for readHead: enough rows to judge by, and fewer of them if they are wide.
func sampling() func(*headRow) bool {
	rows, numeric, cells := 0, 0, 0
	return func(row *headRow) bool {
		rows, cells = rows+1, cells+len(row.cells)
		if row.count[numberCell] > 0 {
			numeric++
		}
		return numeric < 32 && (numeric < 5 || cells < 600) && rows < 2000 && cells < 8*maxColumns
	}
}
