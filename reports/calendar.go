package reports

import (
	"strconv"
	"time"

	"example.com/backtest/data"
)

// A calendar names the closes of a market: by date if it has dates, and else by number.
type calendar struct {
	times  []time.Time
	layout string
}

func calendarOf(m *data.Market) calendar { return calendar{m.Times, m.TimeLayout()} }

func (c calendar) heading() string {
	if c.times == nil {
		return "period"
	}
	return "date"
}

// append appends the name of a close, which is also that of the period that ends at it.
func (c calendar) append(dst []byte, period int) []byte {
	if c.times == nil {
		return strconv.AppendInt(dst, int64(period), 10)
	}
	return c.times[period].AppendFormat(dst, c.layout)
}

func (c calendar) name(period int) string { return string(c.append(nil, period)) }

func (w *CSVWriter) period(c calendar, period int) { w.buffer = c.append(w.cell(), period) }
