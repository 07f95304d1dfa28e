package chart

import (
	"example.com/backtest/internal/text"
	"example.com/backtest/lab"
)

// Lab holds the chart of regret against the number of rounds.
type Lab struct {
	Horizons   []int      `json:"horizons"`
	Strategies []LabCurve `json:"strategies"`
}

// A LabCurve is one strategy's mean regret and mean bound at each horizon.
type LabCurve struct {
	Label         string    `json:"label"`
	Rank          int       `json:"rank"`
	Regret, Bound []float64 `json:"-"`
}

// OfLab charts an experiment.
func OfLab(r *lab.Result) Lab {
	c := Lab{Horizons: r.Horizons}
	for i, curve := range r.Curves {
		line := LabCurve{Label: text.Printable(curve.Label), Rank: i}
		for _, p := range curve.Points {
			line.Regret, line.Bound = append(line.Regret, p.Regret), append(line.Bound, p.Bound)
		}
		c.Strategies = append(c.Strategies, line)
	}
	return c
}
