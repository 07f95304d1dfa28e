package backtest_test

import (
	"context"
	"fmt"
	"log"

	"example.com/backtest"
	"example.com/backtest/data"
	"example.com/backtest/research"
)

func ExampleRun() {
	result, err := backtest.Run(context.Background(), backtest.Config{
		Market:     &data.Market{Assets: []string{"cash", "seesaw"}, Relatives: []float64{1, 2, 1, 0.5}},
		Strategies: []string{"crp"},
		NoFiles:    true,
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range result.Table().Rows {
		fmt.Printf("%s %.3f\n", row.Label, row.Regret)
	}
	// Output:
	// crp 0.000
	// bah 0.118
	// best-stock 0.118
	// bcrp 0.000
}

func ExampleSweep() {
	result, err := backtest.Sweep(context.Background(), backtest.Config{
		Market:     &data.Market{Assets: []string{"cash", "rising"}, Relatives: []float64{1, 1.1, 1, 1.2, 1, 1.1}},
		Strategies: []string{"eg:eta=0.1/1/10"},
		RankBy:     research.ByWealth,
		NoFiles:    true,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Label(result.Winner))
	// Output: eg:eta=10
}

func ExampleSolve() {
	_, err := backtest.Solve(context.Background(), backtest.Config{Data: []string{"examples/prices.csv"}, Steps: 10})
	fmt.Println(err)
	// Output: Steps needs Method sgd
}
