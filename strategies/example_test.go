package strategies_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/strategies"
	"example.com/backtest/strategies/forecast"
	"example.com/backtest/strategies/step"
)

// A forecast and a step make a strategy. This one bets that the last move reverses.
func Example_forecastAndStep() {
	catalogue := strategies.Builtin()
	err := catalogue.Add(strategies.Definition{
		Name: "rebound", Summary: "steps toward the last period's losers", Cost: "n",
		Parameters: []strategies.Parameter{strategies.Number("eps", 1, 0, 100, "the length of a step").ExcludeMin()},
		New: func(u *engine.Universe, s strategies.Settings) (engine.Strategy, error) {
			return step.Follow(u, forecast.Reciprocal(u), step.FixedLength(s.Number("eps"))), nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	entries, err := catalogue.Entries("rebound:eps=2")
	if err != nil {
		log.Fatal(err)
	}
	// It holds half of the first doubling, sits out the halving in cash, and holds all of the second.
	market := &data.Market{Assets: []string{"cash", "stock"}, Relatives: []float64{1, 2, 1, 0.5, 1, 2}}
	result, err := hindsight.Run(context.Background(), market, entries, hindsight.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", math.Exp(result.Outcomes[0].LogWealth))
	// Output: 3.00
}
