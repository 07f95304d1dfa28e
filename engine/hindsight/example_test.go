package hindsight_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
)

// lastWinner puts everything in the asset that rose most in the last period.
type lastWinner struct{ engine.Portfolio }

func (s *lastWinner) Observe(p *engine.Period) {
	clear(s.Weights)
	s.Weights[slices.Index(p.Relatives, slices.Max(p.Relatives))] = 1
}

func ExampleRun() {
	market := &data.Market{Assets: []string{"cash", "seesaw"}, Relatives: []float64{1, 2, 1, 0.5, 1, 2, 1, 0.5}}
	entry := engine.Entry{Label: "last-winner", New: func(u *engine.Universe) (engine.Strategy, error) {
		s := &lastWinner{}
		s.Init(u)
		return s, nil
	}}
	result, err := hindsight.Run(context.Background(), market, []engine.Entry{entry}, hindsight.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, outcome := range result.Outcomes {
		fmt.Printf("%s %.4f\n", outcome.Label, math.Exp(outcome.LogWealth))
	}
	// Output:
	// last-winner 0.3750
	// best-stock 1.0000
	// bcrp 1.2656
}
