package strategies

import (
	"errors"
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/strategies/anticor"
	"example.com/backtest/strategies/forecast"
	"example.com/backtest/strategies/step"
)

const anticorPaper = "Borodin, El-Yaniv and Gogan 2004"

func meanReversion() []Definition {
	return family("mean-reversion", []Definition{{
		Name: "anticor", Summary: "moves wealth from recent winners to the laggards that tend to follow them",
		Paper: anticorPaper, Cost: "window² n²", Needs: anticorNeeds,
		Parameters: []Parameter{
			Integer("window", 30, 2, 250, "experts use every window from 2 to this"),
			Integer("drift", 0, 0, 1, "1 starts each move from the drifted weights, 0 from the last target"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return anticor.New(u, s.Integer("window"), s.Integer("drift") == 1), nil
		},
	}, {
		Name: "anticor2", Summary: "anticor with anticor's experts for its assets",
		Paper: anticorPaper, Cost: "window² (n² + window²)", Needs: anticorNeeds,
		Parameters: []Parameter{Integer("window", 30, 2, 100, "both levels use every window from 2 to this")},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return anticor.TwoLevels(u, s.Integer("window")), nil
		},
	}, {
		Name: "pamr", Summary: "passive-aggressive: moves away from the last period's winners",
		Paper: "Li, Zhao, Hoi and Gopalkrishnan 2012", Cost: "n",
		Parameters: []Parameter{
			sensitivity(),
			Integer("variant", 0, 0, 2, "0 steps in full, 1 at most c, 2 damped by c"),
			Positive("c", 500, "the aggressiveness of variants 1 and 2"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			limit, damping := math.Inf(1), 0.0
			switch s.Integer("variant") {
			case 1:
				limit = s.Number("c")
			case 2:
				damping = 1 / (2 * s.Number("c"))
			}
			return step.Follow(u, forecast.Last, step.AtMost(s.Number("eps"), limit, damping)), nil
		},
	}, {
		Name: "wmamr", Summary: "pamr on the mean of the last relatives",
		Paper: "Gao and Zhang 2013", Cost: "window n", Needs: overWindow("window", 0),
		Parameters: []Parameter{Integer("window", 5, 1, longestWindow, "how many relatives are averaged"), sensitivity()},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return step.Follow(u, forecast.MeanRelative(s.Integer("window")), step.AtMost(s.Number("eps"), math.Inf(1), 0)), nil
		},
	}, {
		Name: "cwmr", Summary: "pamr with a confidence in each weight",
		Paper: "Li, Hoi, Zhao and Gopalkrishnan 2011 and 2013", Cost: "n",
		Parameters: []Parameter{
			sensitivity(),
			Number("phi", 2, 0, 100, "the confidence, in standard deviations"),
			Choice("variant", "whether the constraint holds the variance or the standard deviation", "var", "stdev"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			move := step.ConfidenceWeighted(u, s.Number("eps"), s.Number("phi"), s.Text("variant") == "stdev")
			return step.Follow(u, forecast.Last, move), nil
		},
	}, {
		Name: "olmar", Summary: "bets that prices return to their moving average",
		Paper: "Li and Hoi 2012", Cost: "window n", Needs: overWindow("window", 0),
		Parameters: []Parameter{
			priceWindow(), returnTarget(10),
			Integer("published", 0, 0, 1, "1 sums one price too few, which gives the widely quoted results"),
		},
		Check: func(s Settings) error {
			if s.Integer("published") == 1 && s.Integer("window") < 2 {
				return errors.New("published=1 needs a window of 2 or more")
			}
			return nil
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			window := s.Integer("window")
			move := step.AtLeast(s.Number("eps"))
			if s.Integer("published") == 1 {
				return step.Follow(u, forecast.PublishedAverage(u, window), move), nil
			}
			average := forecast.MovingAverage(u, window)
			return step.Follow(u, func(p *engine.Period) []float64 {
				if p.Number == 1 {
					return nil
				}
				return average(p)
			}, move), nil
		},
	}, {
		Name: "olmar2", Summary: "bets that prices return to their exponential average",
		Paper: "Li, Hoi, Sahoo and Liu 2015", Cost: "n",
		Parameters: []Parameter{smoothing(), returnTarget(10)},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return step.Follow(u, forecast.ExponentialAverage(u, s.Number("alpha")), step.AtLeast(s.Number("eps"))), nil
		},
	}, {
		Name: "rmr", Summary: "bets that prices return to their geometric median",
		Paper: "Huang, Zhou, Li, Hoi and Zhou 2013", Cost: "window² n + window³", Needs: medianNeeds,
		Parameters: []Parameter{Integer("window", 5, 1, 1000, "how many prices the median is taken of"), returnTarget(5)},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return step.Follow(u, forecast.Median(u, s.Integer("window")), step.AtLeast(s.Number("eps"))), nil
		},
	}, {
		Name: "tco", Summary: "mean reversion that skips the trades too small to pay their fee",
		Paper: "Li, Wang, Huang and Hoi 2018", Cost: "window n", Needs: overWindow("window", 0),
		Parameters: []Parameter{
			Integer("variant", 1, 1, 2, "1 forecasts the last price but one, 2 the moving average"),
			priceWindow(),
			Number("eta", 10, 0, huge, "the length of a step"),
			Number("lam", 0, 0, huge, "the size of trade that is skipped; if not given, ten times each asset's fee").Optional(),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			perFee := 10.0
			if s.Given("lam") {
				perFee = 0
			}
			move := step.SoftThreshold(u, s.Number("eta"), s.Number("lam"), perFee)
			if s.Integer("variant") == 1 {
				return step.Follow(u, forecast.Reciprocal(u), move), nil
			}
			return step.Follow(u, forecast.PartialAverage(u, s.Integer("window")), move), nil
		},
	}, {
		Name: "gwr", Summary: "bets that prices return to their Gaussian-weighted average",
		Paper: "Cai and Ye 2019", Cost: "tau n",
		Parameters: []Parameter{
			Number("tau", 2.8, 0, 1000, "the width of the weights, in periods").ExcludeMin(),
			Number("delta", 50, 0, huge, "the forecast growth that a step aims at"),
			Number("cutoff", 0.005, 0, 1, "the least weight kept").ExcludeMin().ExcludeMax(),
		},
		Check: func(s Settings) error {
			if gaussianWindow(s) < 1 {
				return errors.New("the window is empty; raise tau or lower cutoff")
			}
			return nil
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return step.Follow(u, forecast.GaussianAverage(u, gaussianWindow(s), s.Number("tau")), step.AtLeast(s.Number("delta"))), nil
		},
	}})
}

// gaussianWindow counts the k for which exp(-k² / 2tau²) >= cutoff.
func gaussianWindow(s Settings) int {
	tau := s.Number("tau")
	return int(math.Sqrt(-2 * tau * tau * math.Log(s.Number("cutoff"))))
}

func sensitivity() Parameter {
	return Number("eps", 0.5, 0, huge, "the growth above which the last portfolio counts as a mistake")
}

func priceWindow() Parameter {
	return Integer("window", 5, 1, longestWindow, "how many prices the forecast looks at")
}

func smoothing() Parameter {
	return Number("alpha", 0.5, 0, 1, "the weight of the latest price in the exponential average")
}

func returnTarget(standard float64) Parameter {
	return Number("eps", standard, 0, huge, "the forecast growth that a step aims at")
}
