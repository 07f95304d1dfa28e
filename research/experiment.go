package research

import (
	"example.com/backtest/data"
	"example.com/backtest/engine"
)

// An Experiment is all that it takes to finish a sweep from its shards, on any machine.
type Experiment struct {
	Market  *data.Market
	Reading *data.Reading
	// Specs holds the grid as it was typed.
	Specs []string
	Rules engine.Rules
	// Benchmark is what a lead is measured against. Without one, it is [engine.Simulator.DefaultBenchmark].
	Benchmark engine.Entry
	RankBy    Ranking
	Windows   Windows
	// OpensFor is the label of the setting whose first target the accounts wait for before they open, or empty.
	OpensFor string
	// RiskFree is the yearly rate that ratios use.
	RiskFree float64
	// Validate asks for [Validation].
	Validate bool
	// Command holds the program and the arguments that would run the sweep whole.
	Command []string
	// EarlierFormat is set by [Load] for the shards of an earlier release. Format 1 tested leads in mean return, not
	// log return. Formats 1 and 2 had other rules for delays, limits and cash.
	EarlierFormat int
}

// Sweep lays out the experiment's market for its settings.
func (e Experiment) Sweep(grid Grid) (Sweep, error) {
	sim, err := engine.NewSimulator(e.Market, e.Rules)
	return Sweep{e, sim, grid}, err
}
