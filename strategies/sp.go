package strategies

import "example.com/backtest/engine"

func sp() Definition {
	return Definition{
		Name: "sp", Family: followWinner, Summary: "switching portfolios: each holding passes a share to all the others",
		Paper: "Singer 1997", Cost: "n",
		Parameters: []Parameter{Number("gamma", 0.25, 0, 1, "the probability of a switch in each period")},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			gamma := s.Number("gamma")
			return react(u, lastRelatives, func(b, x []float64) {
				if len(b) == 1 {
					return
				}
				drift(b, x)
				received := gamma / float64(len(b)-1)
				for i, h := range b {
					b[i] = (1-gamma)*h + received*max(1-h, 0)
				}
			})
		},
	}
}
