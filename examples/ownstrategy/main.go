// Command ownstrategy runs a strategy of its own beside the built-in ones, with the same reports as
// backtest writes. It uses only public packages, so it works from any module.
//
//	go run ./examples/ownstrategy examples/prices.csv backtest-report
package main

import (
	"context"
	"log"
	"os"

	"example.com/backtest"
	"example.com/backtest/strategies"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: ownstrategy PRICES.csv REPORT-FOLDER")
	}
	_, err := backtest.Run(context.Background(), backtest.Config{
		Data:       []string{os.Args[1]},
		Own:        []strategies.Definition{laggard()},
		Strategies: []string{"laggard", "laggard:share=0.5", "ogd"},
		Fee:        0.001,
		Out:        os.Args[2],
		Stdout:     os.Stdout,
	})
	if err != nil {
		log.Fatal(err)
	}
}
