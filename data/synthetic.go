package data

import (
	"bufio"
	"cmp"
	"io"
	"math"
	"strconv"
	"time"

	"example.com/backtest/data/synthetic"
	"example.com/backtest/internal/shortest"
)

// Synthetic describes a seeded market. An empty Model, and zero Assets or Periods, mean the default.
type Synthetic struct {
	Model           string
	Assets, Periods int
	Seed            uint64
}

// Generate makes a synthetic market, dated by weekdays: the one that [WriteSynthetic] writes.
func Generate(o Synthetic) (*Market, error) {
	g, err := synthetic.New(synthetic.Spec(o))
	if err != nil {
		return nil, err
	}
	v := Values{Assets: g.Names(), Kind: Relatives, Cells: make([]float64, 0, g.Assets*g.Periods)}
	first := g.Date
	for range g.Periods {
		g.Advance()
		v.Cells = append(v.Cells, g.Relatives...)
		if g.Dated() {
			v.Times = append(v.Times, g.Date)
		}
	}
	b := newBuilder(v, 0)
	m, err := b.build()
	if err == nil && g.Dated() {
		m.Times[0] = first
	}
	return m, err
}

// WriteSynthetic streams a synthetic market as CSV. Auto means prices. Relatives have six decimals
// and no dates; other kinds have dates for up to two million periods.
func WriteSynthetic(w io.Writer, o Synthetic, kind Kind) error {
	g, err := synthetic.New(synthetic.Spec(o))
	if err != nil {
		return err
	}
	kind = cmp.Or(kind, Prices)
	dated := g.Dated() && kind != Relatives
	out := bufio.NewWriterSize(w, 64<<10)
	var line []byte
	endLine := func() error {
		line[len(line)-1] = '\n'
		_, err := out.Write(line)
		line = line[:0]
		return err
	}
	if dated {
		line = append(line, "date,"...)
	}
	for _, name := range g.Names() {
		line = append(append(line, name...), ',')
	}
	row := g.Quotes
	if kind != Prices {
		row = g.Relatives
		g.Advance()
	}
	for ; g.Period <= g.Periods; g.Advance() {
		if err := endLine(); err != nil {
			return err
		}
		if dated {
			line = append(g.Date.AppendFormat(line, time.DateOnly), ',')
		}
		for _, value := range row {
			line = append(appendCell(line, value, kind), ',')
		}
	}
	return cmp.Or(endLine(), out.Flush())
}

// appendCell writes a price, or a relative as the given kind.
func appendCell(line []byte, value float64, kind Kind) []byte {
	switch {
	case math.IsNaN(value):
		return line
	case kind == Prices:
		return shortest.Append(line, value)
	case kind == LogReturns:
		return shortest.Append(line, math.Log(value))
	}
	millionths := int64(value*1e6 + 0.5)
	if kind != Relatives {
		millionths -= 1e6
	}
	if millionths < 0 {
		line, millionths = append(line, '-'), -millionths
	}
	unit := int64(1e6)
	if kind == Percent {
		unit = 1e4
	}
	line = strconv.AppendInt(line, millionths/unit, 10)
	point := len(line)
	line = strconv.AppendInt(line, unit+millionths%unit, 10) // the leading 1 holds the zeros' place
	line[point] = '.'
	return line
}
