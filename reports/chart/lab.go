package chart

import (
	"math"

	"example.com/backtest/internal/text"
	"example.com/backtest/lab"
)

// OfLab charts an experiment's mean regret and mean bound against the number of rounds.
func OfLab(r *lab.Result) (s Set) {
	x := Axis{Title: "Rounds (log scale)", Scale: Log}
	for _, horizon := range r.Horizons {
		x.Positions = append(x.Positions, math.Log10(float64(horizon)))
		x.Labels = append(x.Labels, text.Count(horizon, "round"))
	}
	place := func(regret float64) float64 {
		if regret == 0 {
			return math.NaN()
		}
		return math.Log10(regret)
	}
	v := View{Y: Axis{Title: "Mean regret (log scale)", Scale: Log}, Switched: true, Empty: "No strategy shown has a regret above zero."}
	for i, curve := range r.Curves {
		line := Line{Label: text.Printable(curve.Label), Strategy: i}
		for _, p := range curve.Points {
			line.Values = line.Values.with(place(p.Regret))
			line.Bound = line.Bound.with(place(p.Bound))
		}
		s.Strategies = append(s.Strategies, Strategy{Label: line.Label, Rank: i})
		v.Lines = append(v.Lines, line)
	}
	s.Charts = []Chart{{
		ID: "growth", Kind: Lines, Title: "Regret against the number of rounds", X: x, Views: []View{v},
		Caption: "Means over the seeds. A line's slope is its exponent, and a regret that is not above zero is left out. " +
			"A dotted line is a bound.",
	}}
	return s
}
