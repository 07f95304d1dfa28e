package reports

import (
	"strconv"
	"time"

	"example.com/backtest/data"
)

// A calendar names the closes of a market: by date if it has dates, and else by number.
type calendar struct {
	times           []time.Time
	layout, heading string
	firstClose      int
}

func calendarOf(m *data.Market) calendar {
	if m.Times == nil {
		return calendar{heading: "period", firstClose: m.FirstClose}
	}
	return calendar{m.Times, m.TimeLayout(), "date", 0}
}

// appendClose appends the name of a close, which is also that of the period that ends at it.
func (c calendar) appendClose(dst []byte, at int) []byte {
	switch {
	case c.times == nil:
		return strconv.AppendInt(dst, int64(c.firstClose+at), 10)
	case c.layout == time.DateOnly: // the same text, by the one layout that has a fast path
		return c.times[at].AppendFormat(dst, time.RFC3339)[:len(dst)+len(time.DateOnly)]
	}
	return c.times[at].AppendFormat(dst, c.layout)
}

func (c calendar) closeName(at int) string { return string(c.appendClose(make([]byte, 0, 32), at)) }
