package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/oco"
	"example.com/backtest/strategies/mixer"
	"example.com/backtest/strategies/rolling"
)

func meta() []Definition {
	return family("meta", []Definition{{
		Name: "hold", Summary: "splits the wealth among other strategies and leaves it there",
		Guarantee: "without fees, within log(experts) of the best expert", Cost: "its experts'", Experts: SeveralExperts,
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) { return mixer.Hold(u, s.Experts()) },
	}, {
		Name: "hedge", Summary: "eg with other strategies for its assets",
		Guarantee: "eg's, against the best constant mix of the experts", Cost: "its experts'", Experts: SeveralExperts,
		Parameters: []Parameter{learningRate()},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return combine(u, s.Experts(), oco.NewEntropic(oco.Simplex(len(s.Experts())), oco.Constant(s.Number("eta"))))
		},
	}, {
		Name: "flh", Summary: "follow the leading history: mixes copies of a strategy that started at different times",
		Paper: "Hazan and Seshadhri 2009", Cost: "log t times its expert's", Needs: historyNeeds, Experts: OneExpert,
		Guarantee: "on every interval, regret at most O(log T) times the sum of log T and its expert's bound",
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return mixer.LeadingHistory(u, s.Experts()[0]), nil
		},
	}, {
		Name: "vol-target", Summary: "scales another strategy down to a yearly volatility, and keeps the rest in cash",
		Cost: "its expert's + window n", Needs: overWindow("window", 1.5), Experts: OneExpert,
		Parameters: append(covarianceParameters(), Number("target", 0.1, 1e-6, 100, "the most yearly volatility")),
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return rolling.TargetVolatility(u, s.Experts()[0], s.Number("target"), s.Integer("window"), s.Number("shrink"))
		},
	}})
}

// combine mixes experts by a learner that takes their growth for price relatives.
func combine(u *engine.Universe, experts []engine.Entry, shares oco.GradientLearner) (engine.Strategy, error) {
	loss := &oco.Log{}
	return mixer.Combine(u, experts, shares.Point(), func(growth []float64) {
		loss.Payoffs = growth
		shares.Descend(loss.Gradient(shares.Point()))
	})
}
