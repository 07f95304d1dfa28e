package strategies

import (
	"errors"

	"example.com/backtest/engine"
	"example.com/backtest/strategies/rolling"
	"example.com/backtest/strategies/signal"
)

const mostAssets = 1_000_000

// onSignals returns the rules that take a signal. They are in no group, since a group could not say which signal.
func onSignals() []Definition {
	return family("on-signals", []Definition{onSignal(Definition{
		Name: "top", Summary: "equal weights in the assets with the best scores", Cost: "n",
		Parameters: []Parameter{
			Number("share", 0.2, 0, 1, "the share of the assets with a score that each side holds").ExcludeMin(),
			Integer("n", 0, 1, mostAssets, "the number of assets that each side holds, in place of share").Optional(),
			Integer("buffer", 0, 0, mostAssets, "an asset of the last decision stays while it ranks within n + buffer"),
			signalParameter("weight", "a signal, such as market value, that multiplies each asset's weight"),
		},
		Check: func(s Settings) error {
			if s.Given("n") && s.Given("share") {
				return errors.New("n and share both say how many assets to hold; give one of them")
			}
			return nil
		},
	}, func(f *signal.Feed, scores []signal.Func, s Settings) (engine.Strategy, error) {
		top := signal.Top{Places: s.Integer("n"), Share: s.Number("share"), Buffer: s.Integer("buffer")}
		if s.Given("weight") {
			top.Weight = scores[1]
		}
		return top.Start(f, scores[0]), nil
	}), onSignal(Definition{
		Name: "rank", Summary: "weights in proportion to how far each score ranks above the middle", Cost: "n",
	}, func(f *signal.Feed, scores []signal.Func, _ Settings) (engine.Strategy, error) {
		return signal.Rank(f, scores[0]), nil
	}), onSignal(Definition{
		Name: "optimize", Summary: "the best forecast return less risk, and less the cost of trading there",
		Paper: "Boyd and others 2017", Cost: "window n + k n + k³, for k assets traded", Needs: optimizerNeeds,
		Parameters: []Parameter{
			Number("gamma", 50, 1e-6, 1e6, "the aversion to risk"),
			Number("ic", 0.02, 0, 1, "the correlation of the scores with the next period's returns, which sizes the forecast"),
			Number("horizon", 20, 1e-6, 1e6, "the periods over which a trade's cost is spread; the default is 20 trading days"),
			Integer("window", 252, 2, longestWindow, "the periods over which risk is measured; the default is a year"),
			shrinkage(),
			Choice("forecast", "rank forecasts by the scores' ranks; return takes each score for a period's return over cash",
				"rank", "return"),
		},
		Check: func(s Settings) error {
			if s.Given("ic") && s.Text("forecast") == "return" {
				return errors.New("with forecast=return the scores are the forecast, and ic has no effect; leave it out")
			}
			return nil
		},
	}, func(f *signal.Feed, scores []signal.Func, s Settings) (engine.Strategy, error) {
		return rolling.Optimizer{
			Aversion: s.Number("gamma"), Horizon: s.length("horizon", f.Universe), Window: max(s.periods("window", f.Universe), 2),
			Shrink: s.Number("shrink"), IC: s.Number("ic"), ScoresAreReturns: s.Text("forecast") == "return",
		}.Start(f, scores[0]), nil
	})})
}

// onSignal completes the definition of a rule on a signal. The rule's scores are those of the signal in its parentheses,
// and then those of any that its parameters name.
func onSignal(d Definition, start func(*signal.Feed, []signal.Func, Settings) (engine.Strategy, error)) Definition {
	d.Experts, d.Sides = OneSignal, plays(engine.SignedWeights)
	d.New = func(u *engine.Universe, s Settings) (engine.Strategy, error) {
		feed := &signal.Feed{Universe: u}
		scores, err := startSignals(feed, s.signals)
		if err != nil {
			return nil, err
		}
		return start(feed, scores, s)
	}
	d.FirstTarget = func(s Settings, p *engine.Preview) int {
		return p.PlayToFirstTarget(func(u *engine.Universe) (engine.Strategy, error) { return d.New(u, s) })
	}
	return d
}
