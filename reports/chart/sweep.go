package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

// A measure is what a sweep's charts can show of each setting.
type measure struct {
	metrics.Metric
	axis Axis
	mean string // what its mean is called
	sign float64
	// benchmark is the benchmark's value of the measure, or NaN.
	benchmark float64
}

func (m measure) of(f *metrics.Figures) float64 {
	if m.axis.Scale == Log {
		return toLog10(m.Of(f).Log())
	}
	return m.Of(f).Float()
}

// measuresOf returns the ranking's measure and wealth, or wealth and the Sharpe ratio.
func measuresOf(r *research.Result) []measure {
	rankings := []research.Ranking{r.RankBy, research.ByWealth}
	if folds, _ := r.RankBy.InFolds(); folds == research.ByWealth {
		rankings = []research.Ranking{research.ByWealth, research.BySharpe}
	}
	var measures []measure
	for _, k := range rankings {
		m := measure{Metric: k.Metric(), axis: Axis{Title: k.Metric().Title, Scale: Linear}, mean: "mean", sign: k.Sign()}
		switch m.Display {
		case metrics.Wealth:
			m.axis.Scale = Log
			m.mean = "geometric mean"
		case metrics.Percent:
			m.axis.Scale = Share
		}
		m.benchmark = m.of(new(r.FiguresOf(r.Benchmark)))
		measures = append(measures, m)
	}
	return measures
}

func (m measure) view() View {
	return View{Name: m.Title, Suffix: "-" + m.Name, Y: m.axis, Empty: "None of these settings has this figure. " + m.Definition}
}

// OfSweep charts a sweep, whose settings the blocks cover in order: a map for each pair of a block's axes, and a
// curve for each axis. The winner's block comes first.
func OfSweep(r *research.Result, blocks []strategies.Block) (s Set) {
	const mostOfAKind, binsOnCurve, binsOnMap = 12, 200, 100
	var maps, curves []Chart
	measures := measuresOf(r)
	winner := slices.IndexFunc(blocks, func(b strategies.Block) bool { return r.Winner < b.First+b.Len })
	for _, block := range slices.Concat(blocks[winner:winner+1], blocks[:winner], blocks[winner+1:]) {
		g := grid{r, block, measures}
		for i := range block.Axes {
			if len(curves) == mostOfAKind {
				s.Omitted = true
				break
			}
			curves = append(curves, g.curve(fmt.Sprint("curve", len(curves)+1), newBins(block, i, binsOnCurve)))
			s.Omitted = s.Omitted || len(maps)+i > mostOfAKind
			for j := range min(i, mostOfAKind-len(maps)) {
				maps = append(maps, g.heatMap(fmt.Sprint("map", len(maps)+1), newBins(block, i, binsOnMap), newBins(block, j, binsOnMap)))
			}
		}
	}
	s.Charts = slices.Concat(maps, curves)
	return s
}

// A grid is one block's results.
type grid struct {
	*research.Result
	block    strategies.Block
	measures []measure
}

// spreads gathers each measure into so many bins.
func (g grid) spreads(bins int, binOf func(setting int) int) (spreads []spread) {
	for range g.measures {
		spreads = append(spreads, newSpread(bins))
	}
	var figures metrics.Figures // declared outside the loop, so that it is allocated once
	for i := range g.block.Len {
		figures = g.Figures(g.block.First + i)
		for k, m := range g.measures {
			spreads[k].add(binOf(i), m.of(&figures))
		}
	}
	return spreads
}

// winner returns the winner's place in the block, if it is there.
func (g grid) winner() (setting int, found bool) {
	setting = g.Winner - g.block.First
	return setting, setting >= 0 && setting < g.block.Len && !math.IsInf(g.Criterion(g.Winner), -1)
}

func (g grid) title(what string) string {
	strategy, _, _ := strings.Cut(g.block.Spec, ":")
	return text.Printable(strategy) + ", " + what
}

func (g grid) curve(id string, across bins) Chart {
	c := Chart{
		ID: id, Kind: Lines, Title: g.title("by " + across.name),
		Caption: text.Printable(g.block.Spec) + ". The axis gives each value the same room, so it may not be to scale.",
		X:       Axis{Title: across.name, Scale: Category, Labels: across.labels},
	}
	for k, s := range g.spreads(len(across.labels), across.of) {
		m := g.measures[k]
		v := m.view()
		line := func(label string, colour int, values []float64) Line {
			return Line{Label: label, Strategy: NoStrategy, Colour: colour, Values: SeriesOf(values...)}
		}
		v.Lines = []Line{line(m.Title, 0, s.mean)}
		if len(across.labels) < g.block.Len {
			v.Lines = []Line{line("highest", 2, s.highest), line(m.mean, 0, s.mean), line("lowest", 1, s.lowest)}
		}
		if Finite(m.benchmark) {
			v.Marks = append(v.Marks, Mark{Label: text.Printable(g.Benchmark.Label), At: m.benchmark})
		}
		if setting, found := g.winner(); found {
			v.Marks = append(v.Marks, Mark{"winner", float64(across.of(setting)), true})
		}
		c.Views = append(c.Views, v)
	}
	return c
}

func (g grid) heatMap(id string, across, down bins) Chart {
	c := Chart{ID: id, Kind: Map, Title: g.title("by " + down.name + " and " + across.name), Caption: text.Printable(g.block.Spec) + "."}
	c.X = Axis{Title: across.name, Scale: Category, Labels: across.labels}
	width := len(across.labels)
	gathered := width*len(down.labels) < g.block.Len
	for k, s := range g.spreads(width*len(down.labels), func(i int) int { return down.of(i)*width + across.of(i) }) {
		m := g.measures[k]
		v := m.view()
		for row, label := range down.labels {
			line := Line{Label: label, Strategy: NoStrategy, Values: SeriesOf(s.mean[row*width:][:width]...)}
			if gathered {
				line.Counts = SeriesOf(s.counts[row*width:][:width]...)
				v.Y.Title = m.Title + ", " + m.mean + " of a cell's settings"
			}
			v.Lines = append(v.Lines, line)
		}
		h := &Heat{Rows: down.name, CentreLabel: text.Printable(g.Benchmark.Label), Centre: m.benchmark}
		if !Finite(h.Centre) {
			h.CentreLabel = "the median cell"
			h.Centre = quantile(v.Lines, 0.5, func(x float64) float64 { return x })
		}
		h.Reach = m.sign * max(quantile(v.Lines, 0.98, func(x float64) float64 { return math.Abs(x - h.Centre) }), 1e-6)
		if setting, found := g.winner(); found {
			h.Winner = &[2]int{down.of(setting), across.of(setting)}
		}
		v.Heat = h
		c.Views = append(c.Views, v)
	}
	return c
}
