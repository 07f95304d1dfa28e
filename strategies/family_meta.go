package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/oco"
	"example.com/backtest/strategies/mixer"
)

func meta() []Definition {
	return family("meta", []Definition{{
		Name: "hold", Summary: "splits the wealth among other strategies and leaves it there",
		Guarantee: "without fees, within log(experts) of the best expert", Cost: "its experts'", TakesExperts: true,
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) { return mixer.Hold(u, s.Experts()) },
	}, {
		Name: "hedge", Summary: "eg with other strategies for its assets",
		Guarantee: "eg's, against the best constant mix of the experts", Cost: "its experts'", TakesExperts: true,
		Parameters: []Parameter{learningRate()},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			shares, loss := oco.NewEntropic(oco.Simplex(len(s.Experts())), oco.Constant(s.Number("eta"))), &oco.Log{}
			return mixer.Combine(u, s.Experts(), shares.Point(), func(growth []float64) {
				loss.Payoffs = growth
				shares.Descend(loss.Gradient(shares.Point()))
			})
		},
	}})
}
