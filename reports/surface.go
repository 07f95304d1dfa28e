package reports

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/metrics"
	"example.com/backtest/research"
)

// A surface is a block's results along one or two of its axes, gathered into as many bins as can be drawn.
type surface struct {
	ID    string `json:"id"`
	Title string `json:"-"`
	Spec  string `json:"-"`
	// Gathered reports that a bin holds several settings.
	Gathered bool `json:"gathered"`
	// Axes holds the columns, and then the rows if there are any.
	Axes []binnedAxis `json:"axes"`

	measure, wealth []spread // by bin
}

type binnedAxis struct {
	Name   string   `json:"name"`
	Labels []string `json:"labels"` // each bin's first value
	axis   int
}

// A spread sums up the defined values in a bin.
type spread struct{ lowest, highest, sum, count float64 }

func (s *spread) add(x float64) {
	if math.IsNaN(x) {
		return
	}
	if s.count == 0 {
		s.lowest, s.highest = x, x
	}
	s.lowest, s.highest, s.sum, s.count = min(s.lowest, x), max(s.highest, x), s.sum+x, s.count+1
}

const (
	mostSurfaces  = 12 // of each kind
	binsOnCurve   = 200
	binsOnHeatMap = 30
)

// surfaces returns a heat map for each pair of axes and a curve for each axis, and whether any were left out.
func (r *SweepReport) surfaces() (heatMaps, curves []surface, omitted bool) {
	add := func(to *[]surface, block Block, bins int, axes ...int) {
		if len(*to) == mostSurfaces {
			omitted = true
			return
		}
		*to = append(*to, r.surface(fmt.Sprint("surface", len(heatMaps)+len(curves)), block, bins, axes))
	}
	for _, block := range r.sweep.Blocks {
		for i := range block.Axes {
			add(&curves, block, binsOnCurve, i)
			for j := range i {
				add(&heatMaps, block, binsOnHeatMap, i, j)
			}
		}
	}
	return heatMaps, curves, omitted
}

// drawn returns what is drawn besides wealth: the measure of the ranking, unless that is wealth by another name.
func (r *SweepReport) drawn() research.Ranking {
	if folds, _ := r.sweep.Result.RankBy.InFolds(); folds == research.ByWealth {
		return research.BySharpe
	}
	return r.sweep.Result.RankBy
}

func (r *SweepReport) surface(id string, block Block, mostBins int, axes []int) surface {
	s, bins := surface{ID: id, Spec: Printable(block.Spec)}, 1
	var names []string
	for _, i := range axes {
		axis := block.Axes[i]
		binned := binnedAxis{Name: axis.Name, Labels: make([]string, min(axis.Len, mostBins)), axis: i}
		for bin := range binned.Labels {
			binned.Labels[bin] = axis.Value((bin*axis.Len + len(binned.Labels) - 1) / len(binned.Labels))
		}
		s.Axes, names, bins = append(s.Axes, binned), append(names, axis.Name), bins*len(binned.Labels)
	}
	slices.Reverse(names)
	s.Title, s.Gathered = strings.Join(names, " against "), bins < block.Len
	s.measure, s.wealth = make([]spread, bins), make([]spread, bins)
	drawn, figures := rankingColumn(r.drawn()), metrics.Figures{}
	for setting := block.First; setting < block.First+block.Len; setting++ {
		bin := 0
		for _, a := range slices.Backward(s.Axes) {
			bin = bin*len(a.Labels) + block.position(setting, a.axis)*len(a.Labels)/block.Axes[a.axis].Len
		}
		figures = r.settingFigures(setting)
		s.measure[bin].add(drawn.Of(&figures).Float())
		s.wealth[bin].add(r.sweep.Result.Scores[setting].LogWealth / math.Ln10)
	}
	return s
}

// packed returns the lowest, mean and highest of each measure, for the page's script.
func (s surface) packed() (series []packedSeries) {
	for _, measure := range []struct {
		name string
		bins []spread
	}{{"measure", s.measure}, {"wealth", s.wealth}} {
		prefix := s.ID + "-" + measure.name
		lowest, mean, highest := packedSeries{name: prefix + "-lowest"}, packedSeries{name: prefix + "-mean"}, packedSeries{name: prefix + "-highest"}
		for _, bin := range measure.bins {
			if bin.count == 0 {
				bin.lowest, bin.highest = math.NaN(), math.NaN()
			}
			lowest.add(bin.lowest)
			mean.add(bin.sum / bin.count)
			highest.add(bin.highest)
		}
		series = append(series, lowest, mean, highest)
	}
	return series
}
