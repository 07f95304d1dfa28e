package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/oco"
)

func bandit() Definition {
	return Definition{
		Name: "bandit", Family: noRegret, Summary: "gradient descent that sees only its own return",
		Paper: "Flaxman, Kalai and McMahan 2005", Guarantee: "regret O(T^(3/4)) in expectation, not in each run", Cost: "n",
		Parameters: []Parameter{stepScale(), Number("explore", 0.5, 1/huge, 1, "the share of the simplex given over to exploring in period 1")},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			b := &blind{bandit: oco.NewBandit(portfolios(u), s.Number("scale"), s.Number("explore"), u.Random())}
			b.init(u, b.bandit)
			u.OnChange(b.bandit.Draw)
			return b, nil
		},
	}
}

type blind struct {
	learned
	bandit *oco.Bandit
}

func (s *blind) Observe(p *engine.Period) {
	const worst = 1000 // more than any loss but a total one
	s.loss.Payoffs = p.Relatives
	s.bandit.Suffer(min(s.loss.Value(s.bandit.Point()), worst))
}
