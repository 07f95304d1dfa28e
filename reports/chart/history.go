package chart

import (
	"iter"
	"math"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/text"
	"example.com/backtest/internal/vec"
	"example.com/backtest/metrics"
)

var wealthAxis = Axis{Title: "Wealth, from 1 (log scale)", Scale: Log}

// addHistory adds the charts that have a value for every period.
func (r Run) addHistory(s *Set, medium Medium) {
	growths := r.Growths()
	periods := len(growths[0])
	kept := keptCloses(growths, medium)
	s.setCloses(r.Market, r.Rules.ScoreFrom, periods, kept)
	// A year, but at most a quarter of the history and at least a fiftieth.
	window := max(int(min(math.Round(r.Basis.PeriodsPerYear), float64(periods/4))), periods/50, 4)

	add := func(c Chart, y Axis, empty string) []Line {
		c.Kind = Lines
		c.X = timeAxis(r.Market, nil)
		c.Views = []View{{Y: y, Switched: true, Empty: empty}}
		for i := range r.Outcomes {
			c.Views[0].Lines = append(c.Views[0].Lines, r.line(i, nil))
		}
		s.Charts = append(s.Charts, c)
		return c.Views[0].Lines
	}
	derived := medium == Page && !s.Thinned
	wealth := add(Chart{ID: "wealth", Title: "Wealth", Caption: r.describeWealth()}, wealthAxis, "")
	regret := add(Chart{
		ID: "regret", Title: "Regret against bcrp", Derived: derived,
		Caption: "Log wealth behind bcrp, whose fixed weights were chosen knowing the whole history. Lower is better.",
	}, Axis{Title: "Regret, in log wealth", Scale: Linear}, "")
	drawdown := add(Chart{
		ID: "drawdown", Title: "Drawdown", Caption: "The fall from the highest wealth so far.", Derived: derived, Noisy: true,
	}, Axis{Title: "Change from the peak", Scale: Share, Floor: new(-1.0), Ceiling: new(0.0)}, "")
	caption := "Over the last " + text.Count(window, "period") + ", annualised."
	empty := "The returns of the strategies shown never vary."
	if periods < window {
		caption = ""
		empty = "This takes " + text.Count(window, "period") + ", and the history is shorter."
	}
	sharpe := add(Chart{ID: "sharpe", Title: "Rolling Sharpe ratio", Caption: caption, Noisy: true},
		Axis{Title: "Yearly Sharpe ratio", Scale: Linear}, empty)

	var best []float64
	if !derived {
		best = slices.Collect(logWealthAt(kept, r.Hindsight().Growth))
	}
	parallel.Each(len(r.Outcomes), func(i int) {
		wealth[i].Values = make(Series, 0, 4*len(kept))
		for log := range logWealthAt(kept, growths[i]) {
			if !derived {
				regret[i].Values = regret[i].Values.with(engine.Regret(best[len(regret[i].Values)/4], log))
			}
			wealth[i].Values = wealth[i].Values.with(toLog10(log))
		}
		sharpe[i].Values = sample(kept, math.NaN(), 1, metrics.RollingSharpe(growths[i], window, r.Basis))
		if !derived {
			drawdown[i].Values = sample(kept, 0, -1, metrics.Drawdowns(growths[i]))
		}
	})
}

// Growths returns each outcome's growth.
func (r Run) Growths() (growths [][]float64) {
	for _, o := range r.Outcomes {
		growths = append(growths, o.Growth)
	}
	return growths
}

// Wealth charts the wealth on a time axis of its own, to stand beside the charts of other markets.
func (r Run) Wealth() Chart {
	kept := keptCloses(r.Growths(), Paper)
	x := timeAxis(r.Market, nil)
	x.Positions = Floats(positions(r.Market, r.Rules.ScoreFrom, kept))
	v := View{Y: wealthAxis, Switched: true}
	for i, o := range r.Outcomes {
		v.Lines = append(v.Lines, r.line(i, SeriesOf(mapped(slices.Collect(logWealthAt(kept, o.Growth)), toLog10)...)))
	}
	return Chart{Kind: Lines, Caption: r.describeWealth(), X: x, Views: []View{v}}
}

func (r Run) describeWealth() string { return "What 1 grew to after " + r.Costs + "." }

// logWealthAt yields the log wealth at some rising closes, counted from the opening.
func logWealthAt(closes []int, growth []float64) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		wealth, t := vec.NewCompound(), 0
		for _, end := range closes {
			for ; t < end; t++ {
				wealth.Times(growth[t])
			}
			if !yield(wealth.Log()) {
				return
			}
		}
	}
}
