package backtest_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"example.com/backtest"
	"example.com/backtest/data"
)

func ExampleRun() {
	out, _ := os.MkdirTemp("", "report")
	result, err := backtest.Run(context.Background(), backtest.Config{
		Market:     &data.Market{Assets: []string{"cash", "seesaw"}, Relatives: []float64{1, 2, 1, 0.5}},
		Strategies: []string{"crp"},
		Out:        out,
	})
	_ = os.RemoveAll(out)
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

func ExampleSolve() {
	_, err := backtest.Solve(context.Background(), backtest.Config{Data: []string{"examples/prices.csv"}, Steps: 10})
	fmt.Println(err)
	// Output: Steps needs Method sgd
}
