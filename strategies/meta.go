package strategies

import (
	"errors"
	"fmt"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/oco"
	"example.com/backtest/simplex"
)

func hold() Definition {
	return Definition{
		Name: "hold", Family: meta, Summary: "splits the wealth among other strategies and leaves it there",
		Guarantee: "without fees, within log(experts) of the best expert", Cost: "its experts'", TakesExperts: true,
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			shares := equalStakes(len(s.Experts()))
			p, err := newPanel(u, s.Experts(), shares, shares.credit)
			return heldPanel{p}, err
		},
	}
}

func hedge() Definition {
	return Definition{
		Name: "hedge", Family: meta, Summary: "eg with other strategies for its assets",
		Guarantee: "eg's, against the best constant mix of the experts", Cost: "its experts'", TakesExperts: true,
		Parameters: []Parameter{learningRate()},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			learner, loss := oco.NewEntropic(oco.Simplex(len(s.Experts())), oco.Constant(s.Number("eta"))), &oco.Log{}
			return newPanel(u, s.Experts(), learner.Point(), func(growth []float64) {
				loss.Payoffs = growth
				learner.Descend(loss.Gradient(learner.Point()))
			})
		},
	}
}

// A panel trades its experts' targets as one portfolio, so that opposite trades cancel before fees.
type panel struct {
	experts        []*engine.Expert
	targets        [][]float64
	shares, growth []float64
	learn          func(growth []float64) // updates shares
	weights        []float64
}

func newPanel(u *engine.Universe, specs []Spec, shares []float64, learn func([]float64)) (*panel, error) {
	s := &panel{targets: make([][]float64, len(specs)), growth: make([]float64, len(specs)), shares: shares, learn: learn}
	u.TrackValues(&s.weights, 0)
	for _, spec := range specs {
		expert, err := u.NewExpert(spec.Entry())
		if err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", spec.Label, err), s.Close())
		}
		s.experts = append(s.experts, expert)
	}
	return s, nil
}

func (s *panel) Observe(p *engine.Period) {
	for e, expert := range s.experts {
		s.growth[e] = expert.Observe(p)
	}
	s.learn(s.growth)
}

func (s *panel) Target(c *engine.Close) (_ []float64, err error) {
	for e, expert := range s.experts {
		if s.targets[e], err = expert.Target(c); err != nil {
			return nil, err
		}
	}
	if !mix(s.weights, s.shares, s.targets) {
		return nil, nil
	}
	return s.weights, nil
}

// A heldPanel is a panel whose shares are its experts' wealth, so it trades only when one of them does.
type heldPanel struct{ *panel }

func (s heldPanel) Target(c *engine.Close) ([]float64, error) {
	if c.InCash {
		simplex.Center(s.shares)
	}
	target, err := s.panel.Target(c)
	if err != nil || !c.InCash && !slices.ContainsFunc(s.experts, (*engine.Expert).Trades) {
		return nil, err
	}
	return target, nil
}

func (s *panel) Close() (err error) {
	for _, expert := range s.experts {
		err = errors.Join(err, expert.Close())
	}
	return err
}
