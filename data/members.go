package data

import (
	"slices"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
)

// A MemberRow is one stay of an asset in a universe: it joins at the close From and leaves at the close
// To. A date after the last close is T+1. Place names the file, line and column, for errors.
type MemberRow struct {
	Asset, Place string
	From, To     int
}

// ReadMembers reads a file of asset,from,to rows, which hold dates or, for a market without any,
// numbers of closes. A date means the close at which [ReadWeights] would trade. Of the options it uses
// Stdin, Formats and DateOrder.
func ReadMembers(path string, m *Market, o Options) ([]MemberRow, error) {
	own := o.forSideFile()
	own.DateOrder = o.DateOrder
	return readSideFile(path, textKeys, own, &o, func(path string, own Options) ([]MemberRow, error) { return readMembers(path, m, &own) })
}

func readMembers(path string, m *Market, o *Options) ([]MemberRow, error) {
	l, err := readList(path, o, listField{name: "asset"},
		listField{"from", []string{"start", "begin", "since", "added", "joined", "entry", "in", "mbrstartdt"}},
		listField{"to", []string{"end", "ending", "until", "thru", "through", "removed", "left", "exit", "out", "mbrenddt"}})
	if err != nil {
		return nil, err
	}
	bounds, err := readBounds(l, m.Times != nil, o.DateOrder)
	if err != nil {
		return nil, err
	}
	members := make([]MemberRow, len(l.rows))
	for i, row := range l.rows {
		members[i] = MemberRow{l.name(&row), l.place(&row), 0, m.Periods() + 1}
	}
	closeOf := m.boundCloses()
	for k, b := range bounds {
		if b.cell.Column == l.columns[1] {
			members[b.row].From = closeOf(b)
			continue
		}
		members[b.row].To = closeOf(b)
		if k > 0 && bounds[k-1].row == b.row && b.precedes(bounds[k-1]) {
			return nil, b.cell.Errorf("is before the asset joins, at %s; correct one of them", bounds[k-1].cell.Text)
		}
	}
	return members, nil
}

// A bound is the date at which an asset joins or leaves.
type bound struct {
	row      int
	cell     layout.CellPlace
	at       dates.Instant
	wholeDay bool
}

func (b bound) precedes(other bound) bool {
	if b.wholeDay {
		return b.at.NextDay().Millis() <= other.at.Millis()
	}
	return b.at.Millis() < other.at.Millis()
}

// readBounds returns the dates that the rows give, in the order of the file.
func readBounds(l *sideList, dated bool, order dates.Order) ([]bound, error) {
	numeric := dates.PeriodNumbers
	if dated {
		numeric = dates.CalendarDigits
	}
	var bounds []bound
	var stamps []dates.Stamp
	for i, row := range l.rows {
		for _, c := range l.columns[1:] {
			cell := l.cell(&row, c)
			if isOpenEnded(row.Cell(c.Index)) {
				continue
			}
			stamp, ok := dates.ParseStamp([]byte(cell.Text), numeric)
			if !dated && (!ok || stamp.Form != dates.PeriodCount) {
				return nil, cell.Errorf("is not the number of a close, and the data has no dates; give a whole number from 0")
			} else if !ok {
				return nil, cell.Errorf("%w", dates.ErrNotDate)
			}
			bounds = append(bounds, bound{row: i, cell: cell, wholeDay: dated && stamp.Form&dates.FormMask != dates.TimeOfDay})
			stamps = append(stamps, stamp)
		}
	}
	_, order, problem := dates.ReadCalendar(stamps, order, false)
	if problem != nil {
		return nil, bounds[problem.At].cell.Errorf("%w", problem.Problem)
	}
	for i := range bounds {
		// The rows are in no order of time, so one says nothing of the next one's century.
		instants, _, problem := dates.ReadCalendar(stamps[i:i+1], order, false)
		if problem != nil {
			return nil, bounds[i].cell.Errorf("%w", problem.Problem)
		}
		bounds[i].at = instants[0]
	}
	return bounds, nil
}

func isOpenEnded(c layout.Cell) bool {
	return c.Class == layout.EmptyCell || c.Class == layout.MissingCell || slices.Contains([]string{"nat", "present", "current"}, layout.Fold(c.Text))
}

// boundCloses returns a function that finds the close of a bound.
func (m *Market) boundCloses() func(bound) int {
	if m.Times == nil {
		return func(b bound) int { return min(max(int(b.at.Millis())-m.FirstClose, 0), m.Periods()+1) }
	}
	closeOf, ends := m.datedCloses(), map[dates.Instant]dates.Instant{}
	return func(b bound) int {
		if _, known := ends[b.at]; !known {
			ends[b.at] = m.periodEnds([]dates.Instant{b.at})[0]
		}
		return closeOf(ends[b.at], b.wholeDay)
	}
}
