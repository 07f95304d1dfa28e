package chart

import (
	"fmt"
	"math"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/internal/text"
	"example.com/backtest/research/diagnostics"
)

// OfSignals charts how well some signals foretold returns, and what the learnt ones among them learnt.
func OfSignals(m *data.Market, signals []*diagnostics.Signal) []Chart {
	decisions := signals[0].Decisions
	if len(decisions) == 0 {
		return nil
	}
	const mostPoints = 600
	kept := evenCloses(len(decisions), min(len(decisions), mostPoints)) // decisions, of which the last stands for the end
	closes := make([]int, len(kept))
	for i, k := range kept {
		closes[i] = m.Periods()
		if k < len(decisions) {
			closes[i] = decisions[k].Close
		}
	}
	x := timeAxis(m, closes)
	charts := []Chart{icByHorizon(signals), runningIC(signals, x, kept), quantileWealth(signals, x, kept)}
	if learnt := learntWeights(signals, x, kept); learnt.Views != nil {
		charts = append(charts, learnt)
	}
	return charts
}

func plainLine(label string, colour int, values []float64) Line {
	return Line{Label: text.Printable(label), Strategy: NoStrategy, Colour: colour, Values: SeriesOf(values...)}
}

// runningSum returns the sum of a figure over the decisions before each of the kept ones. NaN counts as 0.
func runningSum(s *diagnostics.Signal, kept []int, figure func(*diagnostics.Decision) float64) []float64 {
	sums := make([]float64, len(kept))
	for i := 1; i < len(kept); i++ {
		sums[i] = sums[i-1]
		for k := kept[i-1]; k < kept[i]; k++ {
			if value := figure(&s.Decisions[k]); !math.IsNaN(value) {
				sums[i] += value
			}
		}
	}
	return sums
}

func icByHorizon(signals []*diagnostics.Signal) Chart {
	x := Axis{Title: "Periods ahead (log scale)", Scale: Log}
	for _, periods := range diagnostics.Horizons {
		x.Positions = append(x.Positions, math.Log10(float64(periods)))
		x.Labels = append(x.Labels, fmt.Sprint(periods))
	}
	v := View{Y: Axis{Title: "Information coefficient", Scale: Linear}, Marks: []Mark{{Label: "no information"}}}
	for i, s := range signals {
		var values []float64
		for _, h := range s.Horizons {
			values = append(values, h.IC)
		}
		v.Lines = append(v.Lines, plainLine(s.Name, i, values))
	}
	return Chart{
		ID: "ic", Kind: Lines, Title: "Information coefficient by horizon", X: x, Views: []View{v},
		Caption: "The mean rank correlation between the scores and the returns that followed.",
	}
}

func runningIC(signals []*diagnostics.Signal, x Axis, kept []int) Chart {
	h := signals[0].Held()
	v := View{Y: Axis{Title: "Sum of the information coefficient", Scale: Linear}}
	for i, s := range signals {
		v.Lines = append(v.Lines, plainLine(s.Name, i, runningSum(s, kept, func(d *diagnostics.Decision) float64 { return d.IC[h] })))
	}
	return Chart{
		ID: "running-ic", Kind: Lines, Title: "Running sum of the information coefficient", X: x, Views: []View{v},
		Caption: "At " + text.Count(diagnostics.Horizons[h], "period") + " ahead. The line rises while the signal works.",
	}
}

func quantileWealth(signals []*diagnostics.Signal, x Axis, kept []int) Chart {
	c := Chart{
		ID: "quantiles", Kind: Lines, Title: "Wealth of each fifth of the assets", X: x,
		Caption: "Equal weights in each fifth by score, chosen anew at each decision, without costs or delay.",
	}
	labels := [diagnostics.Quantiles]string{"lowest scores", "second fifth", "middle fifth", "fourth fifth", "highest scores"}
	for _, s := range signals {
		v := View{Name: text.Printable(s.Name), Y: wealthAxis}
		for q, label := range labels {
			logs := runningSum(s, kept, func(d *diagnostics.Decision) float64 { return math.Log10(max(d.Growth[q], 0)) })
			v.Lines = append(v.Lines, plainLine(label, len(labels)-1-q, logs))
		}
		c.Views = append(c.Views, v)
	}
	return c
}

func learntWeights(signals []*diagnostics.Signal, x Axis, kept []int) Chart {
	c := Chart{
		ID: "learnt", Kind: Lines, Title: "Weights of the signals in a learnt blend", X: x,
		Caption: "Learnt from the returns up to each date. A weight below 0 means that the blend bets against that signal.",
	}
	for _, s := range signals {
		v := View{Name: text.Printable(s.Name), Y: Axis{Title: "Weight", Scale: Linear}}
		for part, name := range s.Parts {
			values := make([]float64, len(kept))
			for i, k := range kept {
				values[i] = math.NaN()
				if weights := s.Decisions[min(k, len(s.Decisions)-1)].Weights; weights != nil {
					values[i] = weights[part]
				}
			}
			colour := slices.IndexFunc(signals, func(other *diagnostics.Signal) bool { return other.Name == name })
			if colour < 0 { // the part has no line in the charts of the IC
				colour = len(signals) + part
			}
			v.Lines = append(v.Lines, plainLine(name, colour, values))
		}
		if v.Lines != nil {
			c.Views = append(c.Views, v)
		}
	}
	return c
}
