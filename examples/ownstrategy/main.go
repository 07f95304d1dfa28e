// Command ownstrategy adds a strategy to the catalogue, runs it beside the built-in ones, and writes the
// same reports as backtest does. It uses only public packages, so it works from any module.
//
//	go run ./examples/ownstrategy examples/prices.csv backtest-report
package main

import (
	"context"
	"log"
	"os"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/reports"
	"example.com/backtest/strategies"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: ownstrategy PRICES.csv REPORT-FOLDER")
	}
	if err := run(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func entries(specs string) ([]engine.Entry, error) {
	catalogue := strategies.Builtin()
	if err := catalogue.Add(laggard()); err != nil {
		return nil, err
	}
	return catalogue.Entries(specs)
}

func run(ctx context.Context, path, dir string) error {
	folder, err := reports.OpenFolder(dir, []string{path})
	if err != nil {
		return err
	}
	defer folder.Discard()
	market, reading, err := data.Load(ctx, []string{path}, data.Options{})
	if err != nil {
		return err
	}
	field, err := entries("laggard,laggard:share=0.5,ogd,bah")
	if err != nil {
		return err
	}
	result, err := engine.Run(ctx, market, field, engine.Options{Rules: engine.Rules{Fee: 0.001}, Benchmark: "bah"})
	if err != nil {
		return err
	}
	report := reports.New(reports.Run{Result: result, Reading: reading})
	if err := report.Write(ctx, folder, []reports.Format{reports.HTML, reports.CSV}); err != nil {
		return err
	}
	if err := folder.Commit(); err != nil {
		return err
	}
	return report.Print(os.Stdout, reports.Style{})
}
