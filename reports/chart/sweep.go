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

// Sweep holds the charts of a sweep: a heat map for each pair of a block's axes, and a curve for each axis.
type Sweep struct {
	HeatMaps []Surface `json:"heatMaps,omitempty"`
	Curves   []Surface `json:"curves,omitempty"`
	// WalkForward may be nil.
	*WalkForward
	// Omitted reports that there were too many to draw them all.
	Omitted bool `json:"-"`
	// Measure is the title of what is drawn besides wealth: the ranking's measure, or the Sharpe ratio if WealthFirst.
	Measure     string  `json:"measure"`
	Sign        float64 `json:"sign"`
	Percent     bool    `json:"percent"`
	WealthFirst bool    `json:"wealthFirst"`
}

// A Surface is a block's results along one or two of its axes, gathered into as many bins as can be drawn.
type Surface struct {
	ID          string `json:"id"`
	Title, Spec string `json:"-"`
	// Gathered reports that a bin holds several settings.
	Gathered bool `json:"gathered"`
	// Axes holds the columns, and then the rows if there are any.
	Axes                 []Bins `json:"axes"`
	Measure, Log10Wealth Spread `json:"-"`
}

// Bins divides the values of a parameter.
type Bins struct {
	Name   string   `json:"name"`
	Labels []string `json:"labels"` // each bin's first value

	values, stride int // stride is the settings from one value to the next
}

// A Spread sums up the defined values in each bin, row by row.
type Spread struct{ Lowest, Mean, Highest, counts []float64 }

func newSpread(bins int) Spread {
	undefined := slices.Repeat([]float64{math.NaN()}, bins)
	return Spread{undefined, slices.Clone(undefined), slices.Clone(undefined), make([]float64, bins)}
}

func (s Spread) add(bin int, x float64) {
	if math.IsNaN(x) {
		return
	}
	n := s.counts[bin]
	if n == 0 {
		s.Lowest[bin], s.Mean[bin], s.Highest[bin] = x, x, x
	}
	s.Lowest[bin], s.Mean[bin], s.Highest[bin], s.counts[bin] = min(s.Lowest[bin], x), (n*s.Mean[bin]+x)/(n+1), max(s.Highest[bin], x), n+1
}

// OfSweep charts a sweep, whose settings the blocks cover in order.
func OfSweep(r *research.Result, blocks []strategies.Block) Sweep {
	const mostOfAKind, binsOnCurve, binsOnHeatMap = 12, 200, 30
	drawn := r.RankBy
	if folds, _ := drawn.InFolds(); folds == research.ByWealth {
		drawn = research.BySharpe
	}
	measure := drawn.Metric()
	c := Sweep{Measure: measure.Title, Sign: drawn.Sign(), Percent: measure.Display == metrics.Percent, WealthFirst: drawn != r.RankBy}
	add := func(to *[]Surface, block strategies.Block, bins int, axes ...int) {
		if len(*to) == mostOfAKind {
			c.Omitted = true
			return
		}
		s := newSurface(fmt.Sprint("surface", len(c.HeatMaps)+len(c.Curves)), block, bins, axes)
		s.fill(r, block, measure)
		*to = append(*to, s)
	}
	for _, block := range blocks {
		for i := range block.Axes {
			add(&c.Curves, block, binsOnCurve, i)
			for j := range i {
				add(&c.HeatMaps, block, binsOnHeatMap, i, j)
			}
		}
	}
	return c
}

func newSurface(id string, block strategies.Block, mostBins int, axes []int) Surface {
	s, bins := Surface{ID: id, Spec: text.Printable(block.Spec)}, 1
	var names []string
	for _, i := range axes {
		axis := block.Axes[i]
		b := Bins{axis.Name, make([]string, min(axis.Len, mostBins)), axis.Len, 1}
		for _, later := range block.Axes[i+1:] {
			b.stride *= later.Len
		}
		for bin := range b.Labels {
			b.Labels[bin] = axis.Value((bin*axis.Len + len(b.Labels) - 1) / len(b.Labels))
		}
		s.Axes, names, bins = append(s.Axes, b), slices.Insert(names, 0, axis.Name), bins*len(b.Labels)
	}
	s.Title, s.Gathered, s.Measure, s.Log10Wealth = strings.Join(names, " against "), bins < block.Len, newSpread(bins), newSpread(bins)
	return s
}

func (s *Surface) fill(r *research.Result, block strategies.Block, measure metrics.Metric) {
	var figures metrics.Figures // out here, since it escapes
	for i := range block.Len {
		bin := 0
		for _, a := range slices.Backward(s.Axes) {
			bin = bin*len(a.Labels) + i/a.stride%a.values*len(a.Labels)/a.values
		}
		figures = r.Figures(block.First + i)
		s.Measure.add(bin, measure.Of(&figures).Float())
		s.Log10Wealth.add(bin, r.Scores[block.First+i].LogWealth/math.Ln10)
	}
}
