package oco_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/backtest/oco"
)

// A game is a set with a stream of losses, and the exact best fixed point for them.
type game struct {
	set oco.Set
	// next returns a round's loss. An adversary picks it after seeing the point.
	next  func(x []float64) oco.Loss
	total oco.Total
}

func normals(random *rand.Rand, n int) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = random.NormFloat64()
	}
	return v
}

// randomGraph has a path through every node, and random further edges, some leading nowhere.
func randomGraph(t rapid.TB, random *rand.Rand) (*oco.Flows, []oco.Edge, int) {
	sink := 1 + random.IntN(4)
	var edges []oco.Edge
	for node := range sink {
		edges = append(edges, oco.Edge{From: node, To: node + 1})
	}
	for range random.IntN(6) {
		from := random.IntN(sink + 1)
		edges = append(edges, oco.Edge{From: from, To: from + 1 + random.IntN(sink+1-from)})
	}
	random.Shuffle(len(edges), reflect.Swapper(edges))
	flows, err := oco.NewFlows(edges, 0, sink)
	if err != nil {
		t.Fatal(err)
	}
	return flows, edges, sink
}

func linearGame(set oco.Set, random *rand.Rand, adversarial bool) game {
	total, center, bias := &oco.LinearTotal{Set: set}, make([]float64, set.Dim()), normals(random, set.Dim())
	set.Center(center)
	return game{set, func(x []float64) oco.Loss {
		cost := normals(random, len(x))
		if adversarial { // whatever the learner leans toward turns out dear
			floats.AddScaledTo(cost, floats.SubTo(make([]float64, len(x)), x, center), 1e-3, cost)
			floats.Scale(1/floats.Norm(cost, 2), cost)
		} else {
			floats.Add(cost, bias)
			floats.Scale(math.Exp(random.NormFloat64()), cost)
		}
		total.Add(cost)
		return oco.Linear(cost)
	}, total}
}

func logGame(n int, random *rand.Rand, adversarial bool) game {
	total, crash := &oco.LogTotal{}, math.Pow(10, -float64(1+random.IntN(12)))
	return game{oco.Simplex(n), func(x []float64) oco.Loss {
		payoffs := make([]float64, n)
		for i := range payoffs {
			payoffs[i] = math.Exp(0.3 * random.NormFloat64())
			if adversarial {
				payoffs[i] = crash
			}
		}
		if adversarial { // all but the least-held asset crash
			payoffs[floats.MinIdx(x)] = 1
		}
		total.Payoffs = append(total.Payoffs, payoffs...)
		return &oco.Log{Payoffs: payoffs}
	}, total}
}

var penalties = []oco.Penalty{oco.Squared, oco.Absolute, oco.Huber(0.5), oco.Logistic}

func regressionGame(ball oco.Ball, random *rand.Rand, adversarial bool, strength float64) game {
	total, truth, penalty := &oco.BallTotal{Ball: ball}, normals(random, ball.Dim()), penalties[random.IntN(4)]
	return game{ball, func(x []float64) oco.Loss {
		features := normals(random, len(x))
		target := floats.Dot(features, truth) + random.NormFloat64()
		if adversarial {
			target = -math.Copysign(2, floats.Dot(features, x))
		}
		var f oco.Loss = &oco.Regression{Penalty: penalty, Features: features, Targets: []float64{target}}
		if strength > 0 {
			f = &oco.Regularized{Loss: f, Strength: strength, Center: make([]float64, len(x))}
		}
		total.Losses = append(total.Losses, f)
		return f
	}, total}
}

func drawGame(t *rapid.T, random *rand.Rand, kind string) game {
	n, adversarial := 1+random.IntN(4), rapid.Bool().Draw(t, "adversarial")
	ball := oco.Ball{Coordinates: n, Radius: math.Exp(random.NormFloat64())}
	switch kind {
	case "simplex":
		return linearGame(oco.Simplex(n), random, adversarial)
	case "ball":
		return linearGame(ball, random, adversarial)
	case "flows":
		flows, _, _ := randomGraph(t, random)
		return linearGame(flows, random, adversarial)
	case "log":
		return logGame(n, random, adversarial)
	case "regression":
		return regressionGame(ball, random, adversarial, 0)
	}
	return regressionGame(ball, random, adversarial, 0.7)
}

// play returns the regret after some rounds.
func play(g game, learner oco.Learner, rounds int) (regret float64) {
	losses := make([]oco.Loss, rounds)
	for round := range losses {
		f := g.next(learner.Point())
		losses[round] = f
		regret += f.Value(learner.Point())
		switch l := learner.(type) {
		case oco.GradientLearner:
			l.Descend(f.Gradient(l.Point()))
		case *oco.Bandit:
			l.Suffer(f.Value(l.Point()))
		case *oco.Leader:
			l.Follow(f, g.total)
		}
	}
	best := make([]float64, g.set.Dim())
	g.total.Minimize(best, 0)
	for _, f := range losses {
		regret -= f.Value(best)
	}
	return regret
}

func drawSchedule(random *rand.Rand) oco.Schedule {
	scale := math.Exp(random.NormFloat64())
	schedules := []oco.Schedule{
		oco.Anytime(1), oco.Anytime(scale), oco.FixedHorizon(scale, 1+random.IntN(300)), oco.Doubling(scale),
		oco.Constant(scale / 10), oco.Anytime(1).WithGradientBound(scale), oco.Adaptive(1), oco.Adaptive(scale),
	}
	return schedules[random.IntN(len(schedules))]
}

func TestLearnersKeepTheirBounds(t *testing.T) {
	everything := []string{"simplex", "ball", "flows", "log", "regression"}
	for name, c := range map[string]struct {
		games  []string
		rounds int
		start  func(oco.Set, *rand.Rand) oco.Learner
	}{
		"ogd":  {everything, 150, func(s oco.Set, r *rand.Rand) oco.Learner { return oco.NewOGD(s, drawSchedule(r)) }},
		"ftrl": {everything, 150, func(s oco.Set, r *rand.Rand) oco.Learner { return oco.NewFTRL(s, drawSchedule(r)) }},
		"ogd-sc": {
			[]string{"regularized"}, 150, func(s oco.Set, _ *rand.Rand) oco.Learner { return oco.NewOGD(s, oco.StronglyConvex(0.7)) },
		},
		"entropic": {[]string{"simplex", "log"}, 300, func(s oco.Set, r *rand.Rand) oco.Learner {
			return oco.NewEntropic(oco.Simplex(s.Dim()), drawSchedule(r))
		}},
		"adahedge": {
			[]string{"simplex", "log"}, 300, func(s oco.Set, _ *rand.Rand) oco.Learner { return oco.NewAdaHedge(oco.Simplex(s.Dim())) },
		},
		"optimistic": {everything, 150, func(s oco.Set, r *rand.Rand) oco.Learner {
			return oco.NewOptimistic(s, []oco.Hint{oco.LastGradient, oco.MeanGradient}[r.IntN(2)])
		}},
		"centered": {[]string{"simplex", "log"}, 150, func(s oco.Set, r *rand.Rand) oco.Learner {
			return &oco.Centered{GradientLearner: oco.NewOGD(s, drawSchedule(r))}
		}},
		"adagrad": {[]string{"simplex", "ball", "log", "regression"}, 150, func(s oco.Set, r *rand.Rand) oco.Learner {
			return oco.NewAdaGrad(s.(oco.WeightedSet), math.Exp(r.NormFloat64()))
		}},
		"soft-bayes": {[]string{"log"}, 1000, func(s oco.Set, _ *rand.Rand) oco.Learner { return oco.NewSoftBayes(oco.Simplex(s.Dim())) }},
		"log barrier": {[]string{"log"}, 1000, func(s oco.Set, r *rand.Rand) oco.Learner {
			return oco.NewLogBarrier(oco.Simplex(s.Dim()), float64(r.IntN(2))*r.Float64())
		}},
		"leader": {everything, 12, func(s oco.Set, r *rand.Rand) oco.Learner { return oco.NewLeader(s, float64(r.IntN(3))) }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rapid.Check(t, func(t *rapid.T) {
				random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
				g := drawGame(t, random, rapid.SampledFrom(c.games).Draw(t, "game"))
				learner := c.start(g.set, random)
				if regret := play(g, learner, 1+random.IntN(c.rounds)); !(regret <= learner.Bound()+1e-8) {
					t.Fatalf("regret %v is over the bound %v", regret, learner.Bound())
				}
			})
		})
	}
}

func TestOGDBoundIsTheTextbookOne(t *testing.T) {
	learner := oco.NewOGD(oco.Simplex(2), oco.Anytime(1))
	for _, cost := range []oco.Linear{{3, 4}, {1, 0}, {0, 2}, {0, 0}} {
		learner.Descend(cost.Gradient(nil))
	}
	if want := 1.5 * 5 * math.Sqrt2 * 2; math.Abs(learner.Bound()-want) > 1e-12 {
		t.Errorf("the bound is %v, want %v", learner.Bound(), want)
	}
}

// fixedGame repeats costs that were chosen in advance.
func fixedGame(set oco.Set, costs ...oco.Linear) game {
	total, round := &oco.LinearTotal{Set: set}, 0
	return game{set, func([]float64) oco.Loss {
		round++
		total.Add(costs[round%len(costs)])
		return costs[round%len(costs)]
	}, total}
}

func TestBanditKeepsItsBoundOnAverageAndLearns(t *testing.T) {
	const seeds, rounds = 20, 5000
	for _, set := range []oco.SolidSet{oco.Simplex(3), oco.Ball{Coordinates: 3, Radius: 1}} {
		for _, costs := range [][]oco.Linear{{{1, 0, 0.5}}, {{0, 1, 0}, {1, -1, 0}, {0, 0, 1}}} {
			var regret, bound float64
			for seed := range uint64(seeds) {
				learner := oco.NewBandit(set, 1, 0.5, rand.New(rand.NewPCG(seed, 0)))
				learner.Lipschitz = math.Sqrt2
				regret += play(fixedGame(set, costs...), learner, rounds) / seeds
				bound += learner.Bound() / seeds
			}
			idle := play(fixedGame(set, costs...), oco.NewOGD(set, oco.Constant(1e-300)), rounds)
			if !(regret <= bound && regret < 0.75*idle) {
				t.Errorf("%v: mean regret is %v; the bound is %v, and standing still gives %v", set, regret, bound, idle)
			}
		}
	}
}

func TestLeaderIsWhipsawedByLinearLosses(t *testing.T) {
	ball := oco.Ball{Coordinates: 1, Radius: 1}
	g := linearGame(ball, rand.New(rand.NewPCG(1, 0)), true)
	if regret := play(g, oco.NewLeader(ball, 0), 1000); regret < 400 {
		t.Errorf("regret is only %v", regret)
	}
}

func TestAveragedNoisyDescentStaysUnderItsBound(t *testing.T) {
	random, ball := rand.New(rand.NewPCG(2, 0)), oco.Ball{Coordinates: 3, Radius: 2}
	learner, goal := oco.NewOGD(ball, oco.Anytime(1)), []float64{1, -0.5, 0}
	var average oco.Average
	for step := 1.0; step <= 10000; step++ {
		average.Add(learner.Point())
		noisy := normals(random, 3) // the gradient of |x - goal|²/2, plus noise
		floats.Add(noisy, learner.Point())
		floats.Sub(noisy, goal)
		learner.Descend(oco.Linear(noisy).Gradient(nil))
		if excess := math.Pow(floats.Distance(average.Mean(), goal, 2), 2) / 2; excess > learner.Bound()/step {
			t.Fatalf("after %v steps the error %v is over the bound %v", step, excess, learner.Bound()/step)
		}
	}
}
