package data

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
)

// records are the rows of one table, in the order of the file.
type records struct {
	*plan
	// cells holds a value per record and slot.
	cells  []float64
	lines  []int32
	stamps []stamp
	// assets numbers each record's asset in a long table. names and labels go by that number.
	assets        []int32
	names, labels []string
	marks
	notes []string
	hash  string
}

func (r *records) cell(record int, c *column) *float64 { return &r.cells[record*len(r.values)+c.slot] }

func (r *records) assetOf(record int) int32 {
	if r.asset == nil {
		return 0
	}
	return r.assets[record]
}

// readRecords reads the table at path with the plan that prepare completes.
func readRecords(ctx context.Context, path string, o *Options, jobs int, prepare func(*plan) error) (*records, error) {
	s, err := openSource(ctx, path, o)
	if err != nil {
		return nil, err
	}
	defer s.close()
	buffer := blockBuffers.Get().(*[]byte)
	defer blockBuffers.Put(buffer)
	const headLines = 12
	h, err := readHead(s, buffer, headLines, sampling())
	if err != nil {
		return nil, err
	}
	if err := h.joinCommas(o.Decimal); err != nil {
		return nil, err
	}
	found, err := findShape(h.rows)
	if err != nil {
		return nil, err
	}
	b := &body{plan: newPlan(found), mark: cmp.Or(o.Decimal, found.mark(h.first.separator))}
	if o.decimalIsHint {
		b.mark = cmp.Or(found.mark(h.first.separator), o.Decimal)
	}
	if err := prepare(b.plan); err != nil {
		return nil, err
	}
	r := &records{plan: b.plan}
	switch {
	case s.sheet != nil:
		if s.sheet.Note != "" {
			r.notes = append(r.notes, printable(s.sheet.Note, 300))
		}
		b.readSheet(ctx, h)
	case s.plain != nil && !h.blocks.ended:
		lines := countLines(s.plain, jobs)
		if lines > MaxLines+1 {
			return nil, errTooManyLines()
		}
		b.readText(ctx, h, s.plain.Size(), lines, jobs)
	default:
		b.readText(ctx, h, 0, 0, jobs)
	}
	if err := r.collect(b); err != nil {
		return nil, err
	}
	if err := r.settleMark(o.KeepPrices); err != nil {
		return nil, err
	}
	r.hash, err = s.sum()
	return r, err
}

// collect joins the chunks, up to the end of the table.
func (r *records) collect(b *body) error {
	var asides []aside
	var err error
	count := 0
	for i, c := range b.chunks {
		for _, a := range c.asides {
			a.before += count
			asides = append(asides, a)
		}
		if count += len(c.lines); c.err != nil {
			b.chunks, err = b.chunks[:i+1], c.err
			break
		}
	}
	r.lines = concatenated(b.chunks, func(c *chunk) *[]int32 { return &c.lines })
	if count, err = r.findEnd(asides, err); err != nil {
		return err
	}
	if count == 0 {
		return errNoRows
	}
	r.lines = r.lines[:count]
	if r.date != nil {
		r.stamps = concatenated(b.chunks, func(c *chunk) *[]stamp { return &c.stamps })[:count]
	}
	if r.asset != nil {
		r.numberAssets(b.chunks)
		r.assets = concatenated(b.chunks, func(c *chunk) *[]int32 { return &c.assets })[:count]
	}
	parts := make([][]float64, len(b.chunks))
	at, end := 0, count*len(r.values)
	for i, c := range b.chunks {
		parts[i] = c.values[:min(len(c.values), end-at)]
		r.addMarks(&c.marks, at, len(parts[i]), int(r.lines[count-1]))
		at, c.values = at+len(parts[i]), nil
	}
	r.cells = b.store.gather(parts)
	return nil
}

// concatenated joins one list from every chunk, and takes it from the chunk.
func concatenated[T any](chunks []*chunk, list func(*chunk) *[]T) []T {
	parts := make([][]T, len(chunks))
	for i, c := range chunks {
		parts[i], *list(c) = *list(c), nil
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return slices.Concat(parts...)
}

// findEnd returns how many records the table has. Words end it if nothing else follows, or if they
// are set off by a blank line and head another table. failure is what stopped the last chunk.
func (r *records) findEnd(asides []aside, failure error) (int, error) {
	for len(asides) > 0 {
		at := asides[0].before
		size := slices.IndexFunc(asides, func(a aside) bool { return a.before != at })
		if size < 0 {
			size = len(asides)
		}
		group := asides[:size]
		asides = asides[size:]
		first := slices.IndexFunc(group, func(a aside) bool { return !r.isHeader(&a.row) })
		if first < 0 {
			continue
		}
		if at == 0 {
			return 0, group[first].err
		}
		setOff := group[0].row.line > int(r.lines[at-1])+1
		if at == len(r.lines) && failure == nil {
			return at, r.skipFooter(group[first:], setOff)
		}
		if header := &group[size-1].row; !setOff || header.filled() < min(len(r.columns), 2) || !header.wholeNumbers() ||
			size == 1 && (r.date == nil || header.count[numberCell] > 0) {
			return 0, group[first].err
		}
		title := ""
		if r.headerRow > 0 {
			title = ", " + quote(r.above[r.headerRow-1].String()) + ","
		}
		r.notes = append(r.notes, fmt.Sprintf("read the first table%s and not those from line %d on", title, group[0].row.line))
		return at, nil
	}
	return len(r.lines), failure
}

// skipFooter accepts the last rows unless one could be a row of values with a mistake in it.
func (r *records) skipFooter(footer []aside, setOff bool) error {
	for _, a := range footer {
		narrow := len(a.row.cells) < len(r.columns)
		wordsOnly := a.row.count[numberCell] == 0 && (setOff || r.date != nil || narrow || strings.HasPrefix(a.row.String(), "```"))
		sparse := setOff && a.row.filled() < len(r.columns)
		if !a.row.isSummary() && !wordsOnly && !sparse {
			return a.err
		}
	}
	r.notes = append(r.notes, fmt.Sprintf("skipped the footer from line %d, %s", footer[0].row.line, quote(footer[0].row.String())))
	return nil
}

// numberAssets replaces the parsers' own numbers of assets by common ones.
func (r *records) numberAssets(chunks []*chunk) {
	var names interner[string]
	var latest []label
	common := map[*parser][]int32{}
	for _, c := range chunks {
		p := c.parser
		if p == nil {
			continue
		}
		numbers, known := common[p]
		if !known {
			for own, name := range p.names.keys {
				number := names.number(decoded([]byte(name)))
				if numbers = append(numbers, number); int(number) == len(latest) {
					latest = append(latest, label{})
				}
				if own < len(p.labels) && p.labels[own].line > latest[number].line {
					latest[number] = p.labels[own]
				}
			}
			common[p] = numbers
		}
		for i, own := range c.assets {
			c.assets[i] = numbers[own]
		}
	}
	r.names = names.keys
	for _, l := range latest {
		r.labels = append(r.labels, decoded([]byte(l.text)))
	}
}

// addMarks takes in the marks of a chunk, of which size values are kept, from position at.
func (m *marks) addMarks(chunk *marks, at, size, lastLine int) {
	first := func(have *cellPlace, next cellPlace) {
		if have.column == nil && next.line <= lastLine {
			*have = next
		}
	}
	first(&m.firstUnsure, chunk.firstUnsure)
	first(&m.percent, chunk.percent)
	for mark, positions := range chunk.unsure {
		first(&m.proves[mark], chunk.proves[mark])
		for _, position := range positions {
			if position < size {
				m.unsure[mark] = append(m.unsure[mark], at+position)
			}
		}
	}
	if chunk.percents != nil {
		m.percents = append(append(m.percents, make([]bool, at-len(m.percents))...), chunk.percents[:size]...)
	}
}

// settleMark decides the cells such as 1,234 that the start of the file left open. If every value is
// like that, both readings give the same returns, and only the size of prices is in doubt.
func (r *records) settleMark(sizeMatters bool) error {
	point, comma := r.proves[Point], r.proves[Comma]
	var thousands []int
	switch unsure := len(r.unsure[Point]) + len(r.unsure[Comma]); {
	case point.column != nil && comma.column != nil:
		return slices.MaxFunc([]cellPlace{point, comma}, func(a, b cellPlace) int { return a.line - b.line }).errorf("%v", errOtherMark)
	case point.column != nil:
		thousands = r.unsure[Comma]
	case comma.column != nil:
		thousands = r.unsure[Point]
	case unsure > 0 && (sizeMatters || max(len(r.unsure[Point]), len(r.unsure[Comma])) < countPresent(r.cells)):
		return r.firstUnsure.errorf("%v", errOpenMark)
	}
	for _, position := range thousands {
		r.cells[position] = math.Round(1000 * r.cells[position])
	}
	return nil
}

func countPresent(cells []float64) (count int) {
	for _, value := range cells {
		if !math.IsNaN(value) {
			count++
		}
	}
	return count
}

// dividePercents turns the cells that had a percent sign into fractions.
func (r *records) dividePercents() {
	for position, isPercent := range r.percents {
		if isPercent {
			r.cells[position] /= 100
		}
	}
}

// readDates returns the instants of the stamps, where stamp i first occurs in record(i).
func (r *records) readDates(stamps []stamp, order DateOrder, record func(i int) int) ([]instant, DateOrder, error) {
	instants, order, problem := readCalendar(stamps, order, r.asset == nil)
	if problem == nil {
		return instants, order, nil
	}
	cell := cellPlace{int(r.lines[record(problem.at)]), r.date, stamps[problem.at].spelled()}
	if i := slices.IndexFunc(r.sample, func(row headRow) bool { return row.line == cell.line }); i >= 0 {
		cell.text = r.sample[i].cell(r.date.index).text
	}
	err := cell.errorf("%s", problem.problem)
	if problem.ambiguous {
		err = openOrderError{err}
	}
	return nil, AutoOrder, err
}

// An openOrderError means that the dates fit several orders. Other files may settle it.
type openOrderError struct{ error }
