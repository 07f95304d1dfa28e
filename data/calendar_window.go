package data

import (
	"cmp"
	"strconv"
	"strings"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// CloseAt returns the close at which the first period that ends on or after the date starts. In a
// market without dates, date is the number of a period.
func (m *Market) CloseAt(date string, order DateOrder) (int, error) {
	at, _, err := m.closesAround("ScoreFrom", date, order)
	if err == nil && at == m.Periods() && m.Times != nil {
		return 0, option.Invalid("ScoreFrom", "{ScoreFrom}: %s is after the data's last date, %s",
			text.Quote(date), m.Times[at].Format(m.TimeLayout()))
	} else if err == nil && (at < 0 || at >= m.Periods()) {
		return 0, m.noSuchPeriod("ScoreFrom", date)
	}
	return at, err
}

// ClosesAround returns the closes between which lie the periods that end from one date to another, both included.
// An empty date leaves that end open. In a market without dates, they are the numbers of periods. Errors name
// the option Window.
func (m *Market) ClosesAround(from, to string, order DateOrder) (first, last int, err error) {
	first, _, badFrom := m.closesAround("Window", from, order)
	_, last, badTo := m.closesAround("Window", to, order)
	return first, last, cmp.Or(badFrom, badTo)
}

func (m *Market) closesAround(field, date string, order DateOrder) (first, last int, err error) {
	date = strings.TrimSpace(date)
	switch {
	case date == "":
		return 0, m.Periods(), nil
	case m.Times == nil:
		period, err := strconv.Atoi(date)
		if err != nil || period < 0 {
			return 0, 0, m.noSuchPeriod(field, date)
		}
		return period - m.FirstClose - 1, min(period-m.FirstClose, m.Periods()), nil
	}
	s, err := dates.ParseSpan(field, date, order)
	s = s.Among(m.Times[1:])
	return dates.FirstFrom(m.Times[1:], s.Start), dates.FirstFrom(m.Times[1:], s.End), err
}

func (m *Market) noSuchPeriod(field, typed string) error {
	return option.Invalid(field, "{"+field+"}: the data has no dates, so give a period from %d to %d, not %s",
		m.FirstClose+1, m.FirstClose+m.Periods(), text.Quote(typed))
}
