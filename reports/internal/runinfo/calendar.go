package runinfo

import (
	"strconv"
	"time"

	"example.com/backtest/data"
)

// A Calendar names the closes of a market: by date if it has dates, and else by number.
type Calendar struct {
	// Heading is that of a CSV column of such names: date or period.
	Heading    string
	times      []time.Time
	layout     string
	firstClose int
}

// CalendarOf returns the calendar of a market.
func CalendarOf(m *data.Market) Calendar {
	if m.Times == nil {
		return Calendar{Heading: "period", firstClose: m.FirstClose}
	}
	return Calendar{Heading: "date", times: m.Times, layout: m.TimeLayout()}
}

// CloseName returns the name of a close, which is also the name of the period that ends at that close.
func (c Calendar) CloseName(at int) string {
	switch {
	case c.times == nil:
		return strconv.Itoa(c.firstClose + at)
	case c.layout == time.DateOnly: // package time has a fast path only for RFC 3339, which starts with the date
		return c.times[at].Format(time.RFC3339)[:len(time.DateOnly)]
	}
	return c.times[at].Format(c.layout)
}
