package reports

import (
	"fmt"
	"math"
	"slices"
	"strings"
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

	sharpe, wealth []spread // by bin
}

type binnedAxis struct {
	Name   string   `json:"name"`
	Labels []string `json:"labels"` // each bin's first value
	axis   int
}

// A spread sums up the defined values in a bin.
type spread struct{ worst, best, sum, count float64 }

func (s *spread) add(x float64) {
	if math.IsNaN(x) {
		return
	}
	if s.count == 0 {
		s.worst, s.best = x, x
	}
	s.worst, s.best, s.sum, s.count = min(s.worst, x), max(s.best, x), s.sum+x, s.count+1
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
	s.sharpe, s.wealth = make([]spread, bins), make([]spread, bins)
	for setting := block.First; setting < block.First+block.Len; setting++ {
		bin := 0
		for _, a := range slices.Backward(s.Axes) {
			bin = bin*len(a.Labels) + block.position(setting, a.axis)*len(a.Labels)/block.Axes[a.axis].Len
		}
		score := &r.sweep.Result.Scores[setting]
		s.sharpe[bin].add(score.Sharpe)
		s.wealth[bin].add(score.LogWealth / math.Ln10)
	}
	return s
}

// packed returns the worst, mean and best of each measure, for the page's script.
func (s surface) packed() (series []packedSeries) {
	for _, measure := range []struct {
		name string
		bins []spread
	}{{"sharpe", s.sharpe}, {"wealth", s.wealth}} {
		prefix := s.ID + "-" + measure.name
		worst, mean, best := packedSeries{name: prefix + "-worst"}, packedSeries{name: prefix + "-mean"}, packedSeries{name: prefix + "-best"}
		for _, bin := range measure.bins {
			if bin.count == 0 {
				bin.worst, bin.best = math.NaN(), math.NaN()
			}
			worst.add(bin.worst)
			mean.add(bin.sum / bin.count)
			best.add(bin.best)
		}
		series = append(series, worst, mean, best)
	}
	return series
}
