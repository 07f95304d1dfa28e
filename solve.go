package backtest

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/oco"
	"example.com/backtest/option"
	"example.com/backtest/reports/solvereport"
	"example.com/backtest/simplex"
)

// A Method is how [Solve] works.
type Method int

// The methods. SGD also shows averaged stochastic gradient descent closing in on Newton's answer.
const (
	Newton Method = iota
	SGD
)

const defaultSteps = 100_000

var methods = []string{Newton: "newton", SGD: "sgd"}

func (m Method) String() string { return methods[m] }

func parseMethod(name string) (Method, error) {
	if i := slices.Index(methods, strings.ToLower(name)); i >= 0 {
		return Method(i), nil
	}
	return 0, errors.New("it must be newton or sgd")
}

// Solve returns the best constant-rebalanced portfolio in hindsight, before costs.
func Solve(ctx context.Context, c Config) (*solvereport.Report, error) {
	return do(ctx, c, SolveJob, func(j *job) (*solvereport.Report, error) {
		if err := j.load(ctx); err != nil {
			return nil, err
		}
		if j.Method == SGD && j.sim.Rules().HasLeverage() {
			return nil, option.Invalid("Method", "{Method} sgd is for long-only portfolios; leave it out, or leave out {Long} and {Short}")
		}
		defer j.console.Timed("solving")()
		bcrp, err := hindsight.BCRP(ctx, j.sim)
		if err != nil {
			return nil, err
		}
		s := &solvereport.Report{Assets: j.inputs.Market.Assets, BCRP: bcrp}
		s.LogWealth, err = logWealth(ctx, j.sim, s.Weights)
		if err != nil {
			return nil, err
		}
		if j.Method == SGD {
			s.Descent, err = descend(ctx, j.sim, j.Steps)
			if err != nil {
				return nil, err
			}
		}
		return s, s.Print(j.Stdout)
	})
}

func logWealth(ctx context.Context, sim *engine.Simulator, weights []float64) (float64, error) {
	outcome, err := sim.Play(ctx, hindsight.Fixed(weights), engine.Recording{})
	if err != nil {
		return 0, err
	}
	return outcome.LogWealth, nil
}

// descend feeds OGD one random holding period at a time, and measures the mean of its points at each power of ten.
func descend(ctx context.Context, sim *engine.Simulator, steps int) (descent []solvereport.DescentStep, err error) {
	var (
		average oco.Average
		solver  = simplex.Solver{Limits: sim.WholeLimits()}
	)
	table := hindsight.HoldingPeriods(sim)
	loss := oco.Log{Payoffs: make([]float64, len(sim.Market().Assets))}
	solver.SolveTable(table)
	set := oco.Within(sim.WholeLimits(), len(loss.Payoffs))
	learner := oco.NewOGD(set, oco.Anytime(1))
	random := rand.New(rand.NewPCG(sim.Rules().Seed, 0))
	for step, shown := 1, 1; step <= steps && ctx.Err() == nil; step++ {
		average.Add(learner.Point())
		table.Row(loss.Payoffs, random.IntN(table.Rows()))
		learner.Descend(loss.Gradient(learner.Point()))
		if step == shown || step == steps {
			shortfall := engine.Regret(solver.LogWealth(), table.LogWealth(average.Mean()))
			d := solvereport.DescentStep{
				Steps: step, Suboptimality: shortfall / float64(table.Rows()), Bound: learner.Bound() / float64(step),
			}
			d.LogWealth, err = logWealth(ctx, sim, average.Mean())
			if err != nil {
				return nil, err
			}
			descent = append(descent, d)
			shown *= 10
		}
	}
	return descent, ctx.Err()
}
