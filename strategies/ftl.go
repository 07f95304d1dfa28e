package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/oco"
)

func ftl() Definition {
	return Definition{
		Name: "ftl", Family: noRegret, Summary: "follow the leader: the best constant-rebalanced portfolio so far",
		Paper: "Gaivoronski and Stella 2000", Cost: "n t",
		Guarantee: "regret O(log T) for bounded relatives; one crash of the leader can ruin it",
		New:       func(u *engine.Universe, _ Settings) (engine.Strategy, error) { return followLeader(u, 0), nil },
	}
}

func ftrlExact() Definition {
	return Definition{
		Name: "ftrl-exact", Family: noRegret, Summary: "ftl with a pull of lambda |b - u|² / 2 toward equal weights",
		Paper: "Agarwal and Hazan 2005", Guarantee: "regret O(log T) for bounded relatives", Cost: "n t",
		Parameters: []Parameter{Number("lambda", 1, 0, 1e6, "the strength of the pull")},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return followLeader(u, s.Number("lambda")), nil
		},
	}
}

type following struct {
	learned
	leader *oco.Leader
	total  oco.LogTotal
}

func followLeader(u *engine.Universe, ridge float64) *following {
	s := &following{leader: oco.NewLeader(portfolios(u), ridge)}
	s.init(u, s.leader)
	u.OnChange(s.total.Reset)
	return s
}

func (s *following) Observe(p *engine.Period) {
	s.loss.Payoffs, s.total.Payoffs = p.Relatives, p.Past(p.Number)
	s.leader.Follow(&s.loss, &s.total)
}

func (s *following) RegretBound() float64 { return s.leader.Bound() }
