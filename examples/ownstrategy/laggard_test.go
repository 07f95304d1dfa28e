package main

import (
	"testing"

	"example.com/backtest/engine/strategytest"
)

func TestLaggardConforms(t *testing.T) {
	field, err := entries("laggard")
	if err != nil {
		t.Fatal(err)
	}
	strategytest.Check(t, field[0])
}
