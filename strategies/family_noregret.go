package strategies

import (
	"errors"

	"example.com/backtest/engine"
	"example.com/backtest/oco"
	"example.com/backtest/strategies/learner"
)

func noRegret() []Definition {
	return family("no-regret", []Definition{descending(Definition{
		Name: "ogd", Summary: "online gradient descent on -log(x·b)",
		Paper: "Zinkevich 2003", Cost: "n",
		Guarantee:  "regret at most 1.5 G D sqrt T; with schedule=adaptive, 2 sqrt(Σ |g - mean|²); also as assets list",
		Parameters: scheduleParameters(), Check: checkSchedule,
		Learner: func(set oco.Set, s Settings) oco.Learner { return centeredIfAdaptive(oco.NewOGD(set, schedule(s)), s) },
	}), descending(Definition{
		Name: "ftrl", Summary: "follow the regularised leader of the linearised losses",
		Paper: "Shalev-Shwartz and Singer 2007", Cost: "n",
		Guarantee:  "regret O(G D sqrt T); with entropy O(G sqrt(T log n))",
		Parameters: append(scheduleParameters(), Choice("regularizer", "entropy gives multiplicative weights", "euclidean", "entropy")),
		Check:      checkSchedule,
		Learner: func(set oco.Set, s Settings) oco.Learner {
			if s.Text("regularizer") == "entropy" {
				return centeredIfAdaptive(oco.NewEntropic(oco.Simplex(set.Dim()), schedule(s)), s)
			}
			return centeredIfAdaptive(oco.NewFTRL(set, schedule(s)), s)
		},
	}), descending(Definition{
		Name: "eg", Summary: "exponentiated gradient: b ∝ b exp(eta x / x·b)",
		Paper: "Helmbold, Schapire, Singer and Warmuth 1998", Guarantee: "regret at most log n / eta + O(eta T)", Cost: "n",
		Parameters: []Parameter{learningRate()},
		Learner: func(set oco.Set, s Settings) oco.Learner {
			return oco.NewEntropic(oco.Simplex(set.Dim()), oco.Constant(s.Number("eta")))
		},
	}), descending(Definition{
		Name: "adahedge", Summary: "eg with a step that tunes itself to the data",
		Paper: "de Rooij, van Erven, Grünwald and Koolen 2014", Cost: "n",
		Guarantee: "regret at most twice its summed mixability gaps, which is close on real markets",
		Learner:   func(set oco.Set, _ Settings) oco.Learner { return oco.NewAdaHedge(oco.Simplex(set.Dim())) },
	}), {
		Name: "optimistic", Summary: "ogd that plays one step further, along a guess of the next gradient",
		Paper: "Rakhlin and Sridharan 2013", Guarantee: "regret O(sqrt(Σ |g - guess|²))", Cost: "n",
		Parameters: []Parameter{
			Choice("hint", "the guess: the last gradient, their mean, or that prices return to the ones before",
				"last", "mean", "reversion"),
		},
		Learner: optimistic, Sides: plays(engine.GradientBooks),
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			if l, ok := optimistic(u.FeasibleSet(), s).(oco.GradientLearner); ok {
				return learner.Descend(u, l), nil
			}
			return learner.Reverting(u, u.FeasibleSet()), nil
		},
	}, {
		Name: "fixed-share", Summary: "buy and hold that spreads the share 1/(t+1) equally again, over the assets or over other strategies",
		Paper: "Herbster and Warmuth 1998", Cost: "n", Experts: OptionalExperts,
		Guarantee: "regret at most (k+1) log(n T) against any path through its n assets or experts with k switches",
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			if experts := s.Experts(); experts != nil {
				return combine(u, experts, oco.NewFixedShare(oco.Simplex(len(experts))))
			}
			return learner.FixedShare(u), nil
		},
	}, {
		Name: "ogd-sc", Summary: "gradient descent by 1/(mt) on -log(x·b) + m |b - u|² / 2",
		Paper: "Hazan, Agarwal and Kale 2007", Cost: "n",
		Guarantee:  "regret at most G² (1 + log T) / 2m on that regularised loss, not on wealth",
		Parameters: []Parameter{Positive("m", 1, "the strength of the pull toward equal weights")},
		Learner:    func(set oco.Set, s Settings) oco.Learner { return oco.NewOGD(set, oco.StronglyConvex(s.Number("m"))) },
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			m := s.Number("m")
			return learner.Regularized(u, oco.NewOGD(u.FeasibleSet(), oco.StronglyConvex(m)), m), nil
		},
	}, descending(Definition{
		Name: "adagrad", Summary: "gradient descent with a step of its own for each asset",
		Paper: "Duchi, Hazan and Singer 2011", Guarantee: "regret at most sqrt 2 Σ_i sqrt(Σ_t g²)", Cost: "n",
		Parameters: []Parameter{stepScale()},
		Learner: func(set oco.Set, s Settings) oco.Learner {
			return oco.NewAdaGrad(oco.Simplex(set.Dim()), s.Number("scale"))
		},
	}), {
		Name: "soft-bayes", Summary: "moves a shrinking share of the way to the drifted weights",
		Paper: "Orseau, Lattimore and Legg 2017", Guarantee: "regret O(sqrt(n T log n)), whatever the relatives", Cost: "n",
		New: func(u *engine.Universe, _ Settings) (engine.Strategy, error) {
			return learner.Descend(u, oco.NewSoftBayes(portfolios(u))), nil
		},
	}, {
		Name: "lb-omd", Summary: "mirror descent with the log barrier",
		Paper: "Tsai, Cheng and Li 2023", Guarantee: "regret O(sqrt(n T log T)), whatever the relatives", Cost: "n",
		Parameters: []Parameter{Number("eta", 0, 1/huge, 1, "a constant step, in place of the anytime one").ExcludeMax().Optional()},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return learner.Descend(u, oco.NewLogBarrier(portfolios(u), s.Number("eta"))), nil
		},
	}, {
		Name: "bandit", Summary: "gradient descent that sees only its own return",
		Paper: "Flaxman, Kalai and McMahan 2005", Guarantee: "regret O(T^(3/4)) in expectation, not in each run", Cost: "n",
		Parameters: []Parameter{
			stepScale(),
			Number("explore", 0.5, 1/huge, 1, "the share of the simplex given over to exploring in period 1"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return learner.Bandit(u, oco.NewBandit(portfolios(u), s.Number("scale"), s.Number("explore"), u.Random())), nil
		},
	}, {
		Name: "ftl", Summary: "follow the leader: the best constant-rebalanced portfolio so far",
		Paper: "Gaivoronski and Stella 2000", Cost: "n t", Needs: leaderNeeds,
		Guarantee: "regret O(log T) for bounded relatives; one crash of the leader can ruin it",
		Learner:   func(set oco.Set, _ Settings) oco.Learner { return oco.NewLeader(set, 0) },
		New: func(u *engine.Universe, _ Settings) (engine.Strategy, error) {
			return learner.Leader(u, oco.NewLeader(u.FeasibleSet(), 0)), nil
		},
	}, {
		Name: "ftrl-exact", Summary: "ftl with a pull of lambda |b - u|² / 2 toward equal weights",
		Paper: "Hazan and Kale 2015", Guarantee: "regret O(log T) for bounded relatives", Cost: "n t", Needs: regularizedLeaderNeeds,
		Parameters: []Parameter{Number("lambda", 1, 0, 1e6, "the strength of the pull")},
		Learner:    func(set oco.Set, s Settings) oco.Learner { return oco.NewLeader(set, s.Number("lambda")) },
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return learner.Leader(u, oco.NewLeader(u.FeasibleSet(), s.Number("lambda"))), nil
		},
	}, {
		Name: "ons", Summary: "online Newton step",
		Paper: "Agarwal, Hazan, Kale and Schapire 2006", Cost: "n²", Needs: newtonNeeds,
		Guarantee: "regret O(n log T) if eta is 0 and delta (1 + 1/beta) is enough over 2 for the relatives; not at the usual defaults",
		Parameters: []Parameter{
			Positive("delta", 0.125, "scales the sum of gradients"),
			Positive("beta", 1, "the curvature assumed of the loss"),
			Number("eta", 0, 0, 1, "the share of equal weights mixed in"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return learner.NewtonStep(u, s.Number("delta"), s.Number("beta"), s.Number("eta")), nil
		},
	}, {
		Name: "up", Summary: "universal portfolio: buys and holds every constant-rebalanced portfolio",
		Paper: "Cover 1991", Cost: "samples n", Needs: universalNeeds,
		Guarantee: "regret at most (n-1) log(T+1) where it integrates exactly, which is for two assets",
		Parameters: []Parameter{
			Integer("samples", 10000, 1, 10_000_000, "how many portfolios stand for all of them, rounded down to a multiple of n"),
			Choice("prior", "jeffreys is Dirichlet(1/2), which favours the edges", "uniform", "jeffreys"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return learner.Universal(u, s.Integer("samples"), s.Text("prior") == "jeffreys"), nil
		},
	}})
}

// descending makes a strategy of a definition's gradient learner.
func descending(d Definition) Definition {
	d.Sides = plays(engine.GradientBooks)
	d.New = func(u *engine.Universe, s Settings) (engine.Strategy, error) {
		return learner.Descend(u, d.Learner(u.FeasibleSet(), s).(oco.GradientLearner)), nil
	}
	return d
}

func centeredIfAdaptive(l oco.GradientLearner, s Settings) oco.Learner {
	if s.Text("schedule") == "adaptive" {
		return &oco.Centered{GradientLearner: l}
	}
	return l
}

func optimistic(set oco.Set, s Settings) oco.Learner {
	hint := map[string]oco.Hint{"last": oco.LastGradient, "mean": oco.MeanGradient}[s.Text("hint")]
	if hint == nil {
		return nil
	}
	return &oco.Centered{GradientLearner: oco.NewOptimistic(set, hint)}
}

// portfolios is the set of the learners that know nothing of limits.
func portfolios(u *engine.Universe) oco.Simplex { return oco.Simplex(u.Size()) }

func learningRate() Parameter { return Number("eta", 0.05, 0, huge, "the learning rate") }

func stepScale() Parameter { return Positive("scale", 1, "multiplies the step") }

// scheduleParameters are those that ogd and ftrl share.
func scheduleParameters() []Parameter {
	return []Parameter{
		stepScale(),
		Choice("schedule", "what the step is tuned for: the periods so far, a horizon, the last power of two, or the gradients so far",
			"anytime", "fixed", "doubling", "adaptive"),
		Integer("horizon", 0, 1, 1_000_000_000, "the number of periods that schedule=fixed is tuned for").Optional(),
		Positive("g", 0, "a bound on the gradient, in place of the largest so far").Optional(),
		Positive("eta", 0, "a constant step, in place of a schedule").Optional(),
	}
}

func checkSchedule(s Settings) error {
	switch fixed := s.Text("schedule") == "fixed"; {
	case s.Given("eta") && (s.Given("scale") || s.Given("schedule") || s.Given("horizon") || s.Given("g")):
		return errors.New("eta is a constant step; leave out scale, schedule, horizon and g")
	case fixed && !s.Given("horizon"):
		return errors.New("schedule=fixed needs horizon=PERIODS, since a strategy may not know how long the data are")
	case s.Given("g") && s.Text("schedule") == "adaptive":
		return errors.New("g has no effect with schedule=adaptive")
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
	case "adaptive":
		steps = oco.Adaptive(s.Number("scale"))
	case "doubling":
		steps = oco.Doubling(s.Number("scale"))
	}
	return steps.WithGradientBound(s.Number("g"))
}
