package strategies

import "example.com/backtest/engine"

func bah() Definition {
	return Definition{
		Name: "bah", Family: baseline, Summary: "buy equal amounts of every asset, and never trade again", Cost: "n",
		New: func(u *engine.Universe, _ Settings) (engine.Strategy, error) {
			s := &buyAndHold{}
			u.TrackWeights(&s.equal)
			return s, nil
		},
	}
}

type buyAndHold struct{ equal []float64 }

func (*buyAndHold) Observe(*engine.Period) {}

func (s *buyAndHold) Target(c *engine.Close) ([]float64, error) {
	if c.InCash {
		return s.equal, nil
	}
	return nil, nil
}
