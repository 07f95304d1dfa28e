package main

import (
	"testing"

	"example.com/backtest/engine/strategytest"
	"example.com/backtest/strategies"
)

func TestLaggardConforms(t *testing.T) {
	catalogue := strategies.Builtin()
	if err := catalogue.Add(laggard()); err != nil {
		t.Fatal(err)
	}
	entries, err := catalogue.Entries("laggard")
	if err != nil {
		t.Fatal(err)
	}
	strategytest.Check(t, entries[0])
}
