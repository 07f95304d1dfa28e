// Package external runs strategies that live outside the program: a file of weights, or another
// program that is asked for them close by close.
package external

import (
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

// Signals returns a strategy that trades each signal once, at its close, and holds cash before the
// first. The weight of an asset that is not listed then goes to the others in proportion.
func Signals(label string, assets []string, signals []data.WeightsRow) engine.Entry {
	return engine.Entry{Label: label, New: func(u *engine.Universe) (engine.Strategy, error) {
		s, positions := &replay{signals: signals}, make([]float64, len(assets))
		for i := range positions {
			positions[i] = float64(i)
		}
		u.TrackValues(&s.target, 0)
		return s, u.TrackGiven(&s.columns, nil, positions)
	}}
}

// Untradable returns, for each signal that gives weight to an asset without a price at its close, the first such asset.
func Untradable(m *data.Market, signals []data.WeightsRow) (assetByClose map[int]int) {
	assetByClose = map[int]int{}
	for _, a := range slices.Backward(m.Absences) {
		first, _ := slices.BinarySearchFunc(signals, a.From, func(s data.WeightsRow, at int) int { return s.Close - at })
		for _, s := range signals[first:] {
			if s.Close >= a.Until {
				break
			}
			if s.Weights[a.Asset] > 0 {
				assetByClose[s.Close] = a.Asset
			}
		}
	}
	return assetByClose
}

type replay struct {
	signals         []data.WeightsRow
	columns, target []float64
}

func (*replay) Observe(*engine.Period) {}

func (s *replay) Target(c *engine.Close) ([]float64, error) {
	if len(s.signals) == 0 || s.signals[0].Close != c.Number {
		return nil, nil
	}
	for i, column := range s.columns {
		s.target[i] = s.signals[0].Weights[int(column)]
	}
	s.signals = s.signals[1:]
	sum, _, _ := vec.Range(s.target)
	if sum < 1e-12 {
		return nil, nil
	}
	vec.Scale(s.target, s.target, 1/sum)
	return s.target, nil
}
