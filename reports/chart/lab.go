package chart

import (
	"math"

	"example.com/backtest/internal/text"
	"example.com/backtest/lab"
)

// OfLab charts an experiment's mean regret and mean bound against the number of rounds.
func OfLab(r *lab.Result) (s Set) {
	const mostDrawn = 7
	x := Axis{Title: "Rounds, T (log scale)", Scale: Log}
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
		if i < mostDrawn {
			s.Strategies[i].Priority = UnlessNoisy
		}
		v.Lines = append(v.Lines, line)
	}
	v.Lines = append(v.Lines, guides(r)...)
	s.Charts = []Chart{{
		ID: "growth", Kind: Lines, Title: "Regret against the number of rounds", X: x, Views: []View{v},
		Caption: "Means over the seeds. A line's slope is its exponent, and a regret that is not above zero is left out. " +
			"A dotted line is a bound. A grey line only shows the slope of a rate of growth.",
	}}
	return s
}

// guides returns a line with the slope of the square root, and one for the logarithm and for T itself if some regret
// grows like those. Each ends a little under the lowest curve that it describes.
func guides(r *lab.Result) (lines []Line) {
	last := len(r.Horizons) - 1
	for _, g := range []struct {
		label string
		rate  lab.Rate
		of    func(float64) float64
	}{{"log T", lab.Logarithmic, math.Log}, {"√T", lab.Root, math.Sqrt}, {"T", lab.Linear, math.Abs}} {
		lowest, lowestOfAll := math.Inf(1), math.Inf(1)
		for _, c := range r.Curves {
			if rate := r.RateOf(c); rate == g.rate {
				lowest = min(lowest, c.Points[last].Regret)
			} else if rate != lab.Unknown {
				lowestOfAll = min(lowestOfAll, c.Points[last].Regret)
			}
		}
		if g.rate == lab.Root && !Finite(lowest) {
			lowest = lowestOfAll
		}
		if !Finite(lowest) {
			continue
		}
		line := Line{Label: "slope of " + g.label, Strategy: NoStrategy, Guide: true}
		for _, horizon := range r.Horizons {
			line.Values = line.Values.with(math.Log10(0.6 * lowest * g.of(float64(horizon)) / g.of(float64(r.Horizons[last]))))
		}
		lines = append(lines, line)
	}
	return lines
}
