package engine

import (
	"errors"
	"math"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/option"
)

const (
	volumeCloses      = 21
	volatilityPeriods = 252
	// An asset with fewer than leastReturns is taken to have usualVolatility a year.
	leastReturns    = 20
	usualVolatility = 0.3
)

// liquidity is what the past says, at each close, of the price of trading an asset.
type liquidity struct {
	// volume is V, the mean money traded, and rate is B sigma / sqrt V: trading the money D costs rate × D^1.5.
	// Both are NaN where V is zero or not known.
	volume, rate data.Series
	isCash       bool
}

// newLiquidity returns nil without impact.
func newLiquidity(m *data.Market, r Rules) ([]liquidity, error) {
	if r.Impact == 0 {
		return nil, nil
	}
	all, listings := make([]liquidity, len(m.Assets)), listingCloses(m)
	for column, name := range m.Assets {
		all[column].isCash = r.isCash(m, column)
		hasVolume := column < len(m.Volumes) && slices.ContainsFunc(m.Volumes[column].Values, func(v float64) bool { return v > 0 })
		if !all[column].isCash && !hasVolume {
			return nil, option.Errorf("{Impact} needs volumes, and the data have none for %q; "+
				"give the money traded with {Volumes}, or leave the asset out", name)
		}
	}
	if err := checkVolumes(m, r.ScoreFrom); err != nil {
		return nil, err
	}
	parallel.Each(len(all), func(column int) {
		if !all[column].isCash {
			all[column].measure(m, column, listings[column], r.Impact)
		}
	})
	return all, nil
}

// ErrVolumes is the error of volumes that leave scored closes out. To take those for halts would freeze the accounts.
var ErrVolumes = errors.New("the volumes do not cover the scored closes")

// checkVolumes makes sure that some asset has a known volume at each end of the scored closes, and often enough between.
func checkVolumes(m *data.Market, opening int) error {
	known := make([]bool, m.Periods()+1)
	for _, series := range m.Volumes {
		for i, volume := range series.Values {
			if at := series.First + i; at < len(known) && !math.IsNaN(volume) {
				known[at] = true
			}
		}
	}
	known[0] = known[0] || known[1] && (m.Times == nil || m.Times[0].IsZero()) // a file of returns has no row for close 0
	for now := opening; now < m.Periods(); now++ {
		if !slices.Contains(known[max(now+1-volumeCloses, 0):now+1], true) || !slices.Contains(known[now:], true) {
			return option.Errorf("%w: none is known for %s; add them, or leave out that time with {ScoreFrom} or {To}",
				ErrVolumes, m.CloseName(now))
		}
	}
	return nil
}

// volumesEndBy reports that an asset has no known volume from the start of a close's mean on.
func volumesEndBy(series data.Series, now int) bool {
	from := min(max(now+1-volumeCloses-series.First, 0), len(series.Values))
	return !slices.ContainsFunc(series.Values[from:], func(volume float64) bool { return !math.IsNaN(volume) })
}

// listingCloses returns the close at which each asset first has a price.
func listingCloses(m *data.Market) []int {
	closes := make([]int, len(m.Assets))
	for _, a := range m.Absences {
		if a.From == 0 {
			closes[a.Asset] = a.Until
		}
	}
	return closes
}

func (l *liquidity) measure(m *data.Market, column, listing int, coefficient float64) {
	traded := m.Volumes[column]
	end := min(traded.First+len(traded.Values)+volumeCloses, m.Periods()+1)
	l.volume = data.Series{First: listing, Values: make([]float64, max(end-listing, 0))}
	l.rate = data.Series{First: listing, Values: make([]float64, len(l.volume.Values))}
	volumes, squares := newMovingMean(volumeCloses), newMovingMean(volatilityPeriods)
	for i := range l.volume.Values {
		now, sigma := listing+i, usualVolatility/math.Sqrt(m.PeriodsPerYear)
		if i > 0 {
			r := min(m.Relative(now, column)-1, 1e50)
			if mean := squares.add(r * r); i >= leastReturns {
				sigma = math.Sqrt(mean)
			}
		}
		volume := volumes.add(traded.At(now))
		if !(volume > 0) {
			volume = math.NaN()
		}
		l.volume.Values[i], l.rate.Values[i] = volume, coefficient*sigma/math.Sqrt(volume)
	}
}

// A movingMean is that of the last few numbers that are known. They are never subtracted, so a huge one leaves
// no rounding behind: the window is a tail of the previous block of them and a head of this one.
type movingMean struct {
	block, tails []knownSum
	head         knownSum
}

type knownSum struct{ sum, count float64 }

func (a knownSum) plus(b knownSum) knownSum { return knownSum{a.sum + b.sum, a.count + b.count} }

func newMovingMean(width int) movingMean {
	return movingMean{block: make([]knownSum, 0, width), tails: make([]knownSum, width+1)}
}

func (m *movingMean) add(x float64) (mean float64) {
	if len(m.block) == cap(m.block) {
		for i, term := range slices.Backward(m.block) {
			m.tails[i] = term.plus(m.tails[i+1])
		}
		m.block, m.head = m.block[:0], knownSum{}
	}
	term := knownSum{x, 1}
	if math.IsNaN(x) {
		term = knownSum{}
	}
	m.block, m.head = append(m.block, term), m.head.plus(term)
	window := m.head.plus(m.tails[len(m.block)])
	return window.sum / window.count
}

// ImpactRate returns what trading the money D of an asset at a close costs, over D^1.5. It is NaN where the
// asset has no volume, and so cannot be traded.
func (s *Simulator) ImpactRate(column, at int) float64 {
	if s.liquidity == nil || s.liquidity[column].isCash {
		return 0
	}
	return s.liquidity[column].rate.At(at)
}

// knownRate is ImpactRate, or 0 for an asset that is either left alone or has to be sold.
func (s *Simulator) knownRate(column, at int) float64 {
	if rate := s.ImpactRate(column, at); !math.IsNaN(rate) {
		return rate
	}
	return 0
}

// layOutImpact gives each epoch a row of rates for each of its closes.
func (s *Simulator) layOutImpact() {
	for e := s.timeline.First; e != nil && s.liquidity != nil; e = e.Next {
		e.Impact = make([]float64, (e.End-e.Start)*e.Size)
		for i, column := range e.Columns {
			for now := e.Start; now < e.End; now++ {
				e.Impact[(now-e.Start)*e.Size+i] = s.knownRate(int(column), now)
			}
		}
	}
}
