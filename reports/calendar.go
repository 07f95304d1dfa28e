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
	if c.layout == time.DateOnly { // the same text, by the one layout that has a fast path
		return c.times[period].AppendFormat(dst, time.RFC3339)[:len(dst)+len(time.DateOnly)]
	}
	return c.times[period].AppendFormat(dst, c.layout)
}

func (c calendar) name(period int) string { return string(c.append(nil, period)) }

// positions places closes on a chart's axis: by number, or by the milliseconds from 1970 on the local clock.
func (c calendar) positions(closes []int) []int64 {
	positions := make([]int64, len(closes))
	for i, period := range closes {
		if positions[i] = c.position(period); i > 0 {
			positions[i] = max(positions[i], positions[i-1]) // clocks go back in autumn
		}
	}
	return positions
}

func (c calendar) position(period int) int64 {
	switch {
	case c.times == nil:
		return int64(period)
	case period > 0 || !c.times[0].IsZero():
		_, offset := c.times[period].Zone()
		return c.times[period].UnixMilli() + 1000*int64(offset)
	case len(c.times) > 2: // a file of returns does not date its first close
		return 2*c.position(1) - c.position(2)
	}
	return c.position(1) - (24 * time.Hour).Milliseconds()
}

func (w *CSVWriter) period(c calendar, period int) { w.buffer = c.append(w.cell(), period) }
