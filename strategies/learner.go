package strategies

import (
	"errors"
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/oco"
)

// learned is a learner that plays the simplex under the loss -log(x·b).
type learned struct {
	learner oco.Learner
	loss    oco.Log
}

func (s *learned) init(u *engine.Universe, learner oco.Learner) {
	s.learner = learner
	learner.Track(u)
}

func (s *learned) Target(*engine.Close) ([]float64, error) { return s.learner.Point(), nil }

// descending shows its learner the gradient of the loss.
type descending struct {
	learned
	descender oco.GradientLearner
}

func descend(u *engine.Universe, learner oco.GradientLearner) (engine.Strategy, error) {
	s := &descending{descender: learner}
	s.init(u, learner)
	return s, nil
}

func (s *descending) Observe(p *engine.Period) {
	s.loss.Payoffs = p.Relatives
	s.descender.Descend(s.loss.Gradient(s.learner.Point()))
}

func (s *descending) RegretBound() float64 {
	if s.loss.Saturated {
		return math.Inf(1)
	}
	return s.learner.Bound()
}

func portfolios(u *engine.Universe) oco.Simplex { return oco.Simplex(u.Size()) }

func stepScale() Parameter { return Positive("scale", 1, "multiplies the step") }

// scheduleParameters are those that ogd and ftrl share.
func scheduleParameters() []Parameter {
	return []Parameter{
		stepScale(),
		Choice("schedule", "what the step is tuned for: the periods so far, a horizon, or the last power of two", "anytime", "fixed", "doubling"),
		Integer("horizon", 0, 1, 1_000_000_000, "the number of periods that schedule=fixed is tuned for").optional(),
		Positive("g", 0, "a bound on the gradient, in place of the largest so far").optional(),
		Positive("eta", 0, "a constant step, in place of a schedule").optional(),
	}
}

func checkSchedule(s Settings) error {
	switch fixed := s.Text("schedule") == "fixed"; {
	case s.Given("eta") && (s.Given("scale") || s.Given("schedule") || s.Given("horizon") || s.Given("g")):
		return errors.New("eta is a constant step; leave out scale, schedule, horizon and g")
	case fixed && !s.Given("horizon"):
		return errors.New("schedule=fixed needs horizon=PERIODS, since a strategy may not know how long the data are")
	case s.Given("horizon") && !s.Given("schedule"):
		return errors.New("horizon has no effect without schedule=fixed")
	}
	return nil
}

func schedule(s Settings) oco.Schedule {
	if s.Given("eta") {
		return oco.Constant(s.Number("eta"))
	}
	steps := oco.Anytime(s.Number("scale"))
	switch s.Text("schedule") {
	case "fixed":
		steps = oco.FixedHorizon(s.Number("scale"), s.Integer("horizon"))
	case "doubling":
		steps = oco.Doubling(s.Number("scale"))
	}
	return steps.WithGradientBound(s.Number("g"))
}
