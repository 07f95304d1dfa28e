// Command growth measures how regret grows with the number of rounds, on coin flips y = ±1 that no
// learner can predict. On the losses y x it must grow like sqrt T, and on the strongly convex losses
// (x - y)²/2 like log T. The decisions are the interval from -1 to 1.
//
//	go run ./examples/growth
package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"example.com/backtest/oco"
)

const seeds = 200

var interval = oco.Ball{Coordinates: 1, Radius: 1}

func main() {
	fmt.Printf("%7s  %21s  %21s  %21s\n", "T", "ogd  /sqrt T  bound", "ftrl  /sqrt T  bound", "ogd-sc  /log T  bound")
	for rounds := 100; rounds <= 100_000; rounds *= 10 {
		t := float64(rounds)
		fmt.Printf("%7d", rounds)
		for i, rate := range []float64{math.Sqrt(t), math.Sqrt(t), math.Log(t)} {
			regret, bound := measure(experiments[i], rounds)
			fmt.Printf("  %6.1f %7.2f %6.0f", regret, regret/rate, bound)
		}
		fmt.Println()
	}
}

type experiment struct {
	learner func() oco.GradientLearner
	loss    func(y float64) oco.Loss
	// best is the least total loss of a fixed point, given the sum of the flips.
	best func(sum, rounds float64) float64
}

func linear(y float64) oco.Loss         { return oco.Linear{y} }
func bestLinear(sum, _ float64) float64 { return -math.Abs(sum) }

var experiments = []experiment{
	{func() oco.GradientLearner { return oco.NewOGD(interval, oco.Anytime(1)) }, linear, bestLinear},
	{func() oco.GradientLearner { return oco.NewFTRL(interval, oco.Anytime(1)) }, linear, bestLinear},
	{
		func() oco.GradientLearner { return oco.NewOGD(interval, oco.StronglyConvex(1)) },
		func(y float64) oco.Loss {
			return &oco.Regression{Penalty: oco.Squared, Features: []float64{1}, Targets: []float64{y}}
		},
		func(sum, rounds float64) float64 { return (rounds - sum*sum/rounds) / 2 },
	},
}

// measure returns the mean regret and the mean bound over the seeds.
func measure(e experiment, rounds int) (regret, bound float64) {
	losses := [2]oco.Loss{e.loss(-1), e.loss(1)}
	for seed := range uint64(seeds) {
		learner, random, sum := e.learner(), rand.New(rand.NewPCG(seed, 0)), 0
		for range rounds {
			flip := random.IntN(2)
			sum += 2*flip - 1
			regret += losses[flip].Value(learner.Point())
			learner.Descend(losses[flip].Gradient(learner.Point()))
		}
		regret -= e.best(float64(sum), float64(rounds))
		bound += learner.Bound()
	}
	return regret / seeds, bound / seeds
}
