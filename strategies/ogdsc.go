package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/oco"
)

func ogdSC() Definition {
	return Definition{
		Name: "ogd-sc", Family: noRegret, Summary: "gradient descent by 1/(mt) on -log(x·b) + m |b - u|² / 2",
		Paper: "Hazan, Agarwal and Kale 2007", Cost: "n",
		Guarantee:  "regret at most G² (1 + log T) / 2m on that regularised loss, not on wealth",
		Parameters: []Parameter{Positive("m", 1, "the strength of the pull toward equal weights")},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			m := s.Number("m")
			sc := &stronglyConvex{ogd: oco.NewOGD(portfolios(u), oco.StronglyConvex(m))}
			sc.init(u, sc.ogd)
			sc.regularized = oco.Regularized{Loss: &sc.loss, Strength: m}
			u.TrackWeights(&sc.regularized.Center)
			return sc, nil
		},
	}
}

type stronglyConvex struct {
	learned
	ogd         *oco.OGD
	regularized oco.Regularized
}

func (s *stronglyConvex) Observe(p *engine.Period) {
	s.loss.Payoffs = p.Relatives
	s.ogd.Descend(s.regularized.Gradient(s.ogd.Point()))
}
