package records

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/internal/text"
)

// findEnd returns how many records the table has. Words end it if nothing else follows, or if they
// are set off by a blank line and head another table. failure is what stopped the last chunk.
func (r *Records) findEnd(nonData []nonDataRow, failure error) (int, error) {
	for len(nonData) > 0 {
		at := nonData[0].before
		size := slices.IndexFunc(nonData, func(a nonDataRow) bool { return a.before != at })
		if size < 0 {
			size = len(nonData)
		}
		group := nonData[:size]
		nonData = nonData[size:]
		first := slices.IndexFunc(group, func(a nonDataRow) bool { return !r.IsHeader(&a.row) })
		if first < 0 {
			continue
		}
		if at == 0 {
			return 0, group[first].err
		}
		setOff := group[0].row.Line > r.Line(at-1)+1
		if at == r.Len() && failure == nil {
			return at, r.skipFooter(group[first:], setOff)
		}
		if header := &group[size-1].row; !setOff || header.Filled() < min(len(r.Columns), 2) && !r.IsFull(header) ||
			!header.WholeNumbers() ||
			size == 1 && (r.Date == nil || header.Count[layout.NumberCell] > 0) {
			return 0, group[first].err
		}
		title := ""
		if r.HeaderRow > 0 {
			title = ", " + text.Quote(r.Above[r.HeaderRow-1].String()) + ","
		}
		r.Notes = append(r.Notes, fmt.Sprintf("read the first table%s and not those from line %d on", title, group[0].row.Line))
		return at, nil
	}
	return r.Len(), failure
}

// skipFooter accepts the last rows unless one could be a row of values with a mistake in it.
func (r *Records) skipFooter(footer []nonDataRow, setOff bool) error {
	for _, a := range footer {
		narrow := len(a.row.Cells) < len(r.Columns)
		wordsOnly := a.row.Count[layout.NumberCell] == 0 && (setOff || r.Date != nil || narrow || strings.HasPrefix(a.row.String(), "```"))
		sparse := setOff && a.row.Filled() < len(r.Columns)
		if !a.row.IsSummary() && !wordsOnly && !sparse {
			return a.err
		}
	}
	r.Notes = append(r.Notes, fmt.Sprintf("skipped the footer from line %d, %s", footer[0].row.Line, text.Quote(footer[0].row.String())))
	return nil
}

// checkEnd looks at the last value of a text whose last line has no end.
func (r *Records) checkEnd(h *layout.Head) error {
	last, column := r.Len()-1, &r.Columns[len(r.Columns)-1]
	if h.Blocks == nil || h.Blocks.Unended == nil || column.Role != layout.ValueRole || r.FileLine(r.Line(last)) != h.Blocks.Lines() {
		return nil
	}
	previous := math.NaN()
	for i := last - 1; i >= 0 && math.IsNaN(previous); i-- {
		if r.AssetOf(i) == r.AssetOf(last) {
			previous = *r.Cell(i, column)
		}
	}
	cell := h.Blocks.Unended[bytes.LastIndexByte(h.Blocks.Unended, h.First.Separator)+1:]
	return r.CheckEnd(string(bytes.TrimLeft(cell, " ")), r.Line(last), *r.Cell(last, column), previous)
}
