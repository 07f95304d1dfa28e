package data

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"
)

// Synthetic describes a seeded market. An empty Model, and zero Assets or Periods, mean the default.
type Synthetic struct {
	Model           string
	Assets, Periods int
	Seed            uint64
}

// maxDatedPeriods is about how many weekdays lie between 2020 and the last year of four digits.
const maxDatedPeriods = 2_000_000

// A generator makes a synthetic market one close at a time.
type generator struct {
	Synthetic
	random *rand.Rand
	step   step
	lives  []life
	period int
	date   time.Time
	// quotes and relatives are the current row of a file of prices and of relatives, NaN where empty.
	quotes, relatives []float64
	prices            []float64
}

func newGenerator(o Synthetic) (*generator, error) {
	models := Models()
	names := make([]string, len(models))
	for i, model := range models {
		names[i] = model.Name
	}
	index, err := parseChoice[int]("--model", o.Model, names)
	if err != nil {
		return nil, err
	}
	model := models[index]
	o.Assets, o.Periods = cmp.Or(o.Assets, model.Assets), cmp.Or(o.Periods, model.Periods)
	switch err := checkSize(o.Periods, o.Assets); {
	case o.Assets < 0:
		return nil, optionErrorf("--assets", "%d is not a number of assets; give 1 or more", o.Assets)
	case o.Periods < 0:
		return nil, optionErrorf("--periods", "%d is not a number of periods; give 1 or more", o.Periods)
	case model.pair && o.Assets != 2:
		return nil, optionErrorf("--assets", "the model %s always has 2 assets", model.Name)
	case err != nil:
		return nil, optionErrorf("--assets and --periods", "%v", err)
	}
	g := &generator{Synthetic: o, random: rand.New(rand.NewPCG(o.Seed, 0x9e3779b97f4a7c15))}
	g.date = time.Date(2020, time.January, 2, 0, 0, 0, 0, time.UTC)
	g.step = model.start(o, g.random)
	g.prices = slices.Repeat([]float64{startPrice}, o.Assets)
	g.quotes, g.relatives = slices.Clone(g.prices), make([]float64, o.Assets)
	if model.Name == "listings" {
		g.lives = newLives(o, g.random)
	}
	for i, l := range g.lives {
		if l.first > 0 {
			g.quotes[i] = math.NaN()
		}
	}
	return g, nil
}

func (g *generator) names() []string {
	names := make([]string, g.Assets)
	for i := range names {
		names[i] = fmt.Sprintf("SYN%0*d", len(strconv.Itoa(g.Assets)), i+1)
	}
	return names
}

func (g *generator) dated() bool { return g.Periods <= maxDatedPeriods }

// advance moves to the next close. Relatives are rounded to six decimals before they move the
// prices, so that every kind of file holds the same market.
func (g *generator) advance() {
	g.period++
	days := time.Duration(1)
	if g.date.Weekday() == time.Friday {
		days = 3
	}
	g.date = g.date.Add(days * 24 * time.Hour)
	g.step(g.period, g.prices, g.relatives)
	for i, relative := range g.relatives {
		if g.lives != nil && !g.lives[i].priced(g.period, i > 0, g.random) {
			g.relatives[i], g.quotes[i] = math.NaN(), math.NaN()
			continue
		}
		g.relatives[i] = math.RoundToEven(relative*1e6) / 1e6
		g.prices[i] *= g.relatives[i]
		g.quotes[i] = g.prices[i]
	}
}

// Generate makes a synthetic market, dated by weekdays: the one that [WriteSynthetic] writes.
func Generate(o Synthetic) (*Market, error) {
	g, err := newGenerator(o)
	if err != nil {
		return nil, err
	}
	v := Values{Assets: g.names(), Kind: Relatives, Cells: make([]float64, 0, g.Assets*g.Periods)}
	first := g.date
	for range g.Periods {
		g.advance()
		v.Cells = append(v.Cells, g.relatives...)
		if g.dated() {
			v.Times = append(v.Times, g.date)
		}
	}
	b := builder{Values: v}
	m, err := b.build()
	if err == nil && g.dated() {
		m.Times[0] = first
	}
	return m, err
}

// WriteSynthetic streams a synthetic market as CSV. Auto means prices. Relatives have six decimals
// and no dates; other kinds have dates for up to two million periods.
func WriteSynthetic(w io.Writer, o Synthetic, kind Kind) error {
	g, err := newGenerator(o)
	if err != nil {
		return err
	}
	kind = cmp.Or(kind, Prices)
	dated := g.dated() && kind != Relatives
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
	for _, name := range g.names() {
		line = append(append(line, name...), ',')
	}
	row := g.quotes
	if kind != Prices {
		row = g.relatives
		g.advance()
	}
	for ; g.period <= g.Periods; g.advance() {
		if err := endLine(); err != nil {
			return err
		}
		if dated {
			line = append(g.date.AppendFormat(line, time.DateOnly), ',')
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
		return strconv.AppendFloat(line, value, 'g', -1, 64)
	case kind == LogReturns:
		return strconv.AppendFloat(line, math.Log(value), 'g', -1, 64)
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
