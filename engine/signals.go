package engine

import (
	"math"

	"example.com/backtest/data"
	"example.com/backtest/internal/vec"
)

// Signals returns the names of the run's signals, which [Close.Signal] and [Period.Signal] take.
func (u *Universe) Signals() []string { return data.SignalNames(u.sim.market.Signals) }

// Signal returns each asset's score as it is known at the close, or NaN where the asset has none. It returns nil if the
// run has no signal of that name. The slice lasts until the next call for the same signal.
func (c *Close) Signal(name string) []float64 { return c.universe.signal(name) }

// Signal is like [Close.Signal], at the close that ends the period.
func (p *Period) Signal(name string) []float64 { return p.universe.signal(name) }

func (u *Universe) signal(name string) []float64 {
	signal := u.sim.market.Signal(name)
	if signal == nil {
		return nil
	}
	if u.scores == nil {
		u.scores = map[string][]float64{}
	}
	scores := vec.Resize(u.scores[name], u.Size())
	u.scores[name] = scores
	signal.Gather(scores, u.at.Now, u.at.Epoch.Columns)
	if u.at.Timeline.IsMirror() { // a short book wants the assets with the lowest scores
		vec.Scale(scores, scores, -1)
	}
	if cash := u.Cash(); cash >= 0 {
		scores[cash] = math.NaN()
	}
	return scores
}

// TrackGroups declares a slice that holds the number of each asset's group, counted from 1, or 0 for an asset in no group.
// It returns the number of groups, which is 0 if the run has none.
func (u *Universe) TrackGroups(groups *[]float64) (count int) {
	m := u.sim.market
	byColumn, numbers := make([]float64, len(m.Assets)), map[string]int{"": 0}
	for column, name := range m.Groups {
		if _, known := numbers[name]; !known {
			numbers[name] = len(numbers)
		}
		byColumn[column] = float64(numbers[name])
	}
	u.at.TrackColumns(groups, byColumn)
	return len(numbers) - 1
}
