// Package external runs strategies that live outside the program: a file of weights, or another
// program that is asked for them close by close.
package external

import (
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies"
)

// Weights declares a strategy that names each row of a file once, at its close, and holds cash before the first.
// The weight of an asset that is not listed then goes to the others in proportion.
func Weights(name string, rows []data.WeightsRow) strategies.Definition {
	return strategies.Definition{
		Name: name, Summary: "a file of weights",
		FirstTarget: func(_ strategies.Settings, p *engine.Preview) int { return p.FirstDecision(rows[0].Close) },
		New: func(u *engine.Universe, _ strategies.Settings) (engine.Strategy, error) {
			s, positions := &replay{universe: u, rows: rows}, make([]float64, len(rows[0].Weights))
			for i := range positions {
				positions[i] = float64(i)
			}
			u.TrackValues(&s.target, 0)
			return s, u.TrackGiven(&s.columns, nil, positions)
		},
	}
}

// Untradable returns, for each row that gives weight to an asset without a price at its close, the first such asset.
func Untradable(m *data.Market, rows []data.WeightsRow) (assetByClose map[int]int) {
	assetByClose = map[int]int{}
	for _, a := range slices.Backward(m.Absences) {
		first, _ := slices.BinarySearchFunc(rows, a.From, func(s data.WeightsRow, at int) int { return s.Close - at })
		for _, s := range rows[first:] {
			if s.Close >= a.Until {
				break
			}
			if s.Weights[a.Asset] != 0 {
				assetByClose[s.Close] = a.Asset
			}
		}
	}
	return assetByClose
}

type replay struct {
	universe        *engine.Universe
	rows            []data.WeightsRow // those to come
	columns, target []float64
}

func (*replay) Traits() engine.Traits { return engine.Traits{NoStartingWeights: true} }

func (*replay) Observe(*engine.Period) {}

func (s *replay) Target(c *engine.Close) ([]float64, error) {
	var weights []float64
	for len(s.rows) > 0 && s.rows[0].Close <= c.InMarket() {
		weights, s.rows = s.rows[0].Weights, s.rows[1:]
	}
	if weights == nil {
		return nil, nil
	}
	for i, column := range s.columns {
		s.target[i] = weights[int(column)]
	}
	if s.universe.Signed() != nil {
		return s.withSidesOf(weights), nil
	}
	sum := vec.Sum(s.target)
	if sum < 1e-12 {
		return nil, nil
	}
	vec.Scale(s.target, s.target, 1/sum)
	// Cash is left as the remainder. With a weight of its own, it would take a share of whatever a limit cuts off an asset.
	if i := s.universe.Cash(); i >= 0 {
		s.target[i] = 0
	}
	return s.target, nil
}

// withSidesOf gives the listed assets on each side what a row gives that side. If a side has none, the other shrinks
// by as much, so that the net exposure stays. There is no trade if it is too small for that.
func (s *replay) withSidesOf(row []float64) []float64 {
	sizes, listed := engine.ExposureOf(row), engine.ExposureOf(s.target)
	if listed.Long == 0 {
		sizes = engine.Exposure{Short: -sizes.Net()}
	} else if listed.Short == 0 {
		sizes = engine.Exposure{Long: sizes.Net()}
	}
	if min(sizes.Long, sizes.Short) < -1e-9 || listed.Short == 0 && sizes.Short > 1e-9 {
		return nil
	}
	for i, weight := range s.target {
		if weight > 0 {
			s.target[i] *= max(sizes.Long, 0) / listed.Long
		} else if weight < 0 {
			s.target[i] *= max(sizes.Short, 0) / listed.Short
		}
	}
	return s.target
}
