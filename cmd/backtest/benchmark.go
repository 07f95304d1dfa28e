package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/backtest/data"
	"example.com/backtest/engine"
)

// benchmarkFlags say what strategies are judged against.
type benchmarkFlags struct{ name, path string }

func (f *benchmarkFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.name, "benchmark", "", "the `NAME` of the strategy or asset to judge against (default bah, or market where assets list late)")
	cmd.Flags().StringVar(&f.path, "benchmark-data", "", "judge against an index in this `FILE`, which is never traded")
}

// resolve takes the name for one of the entries, else for an asset, else for a spec.
func (f *benchmarkFlags) resolve(_ context.Context, a *app, m *data.Market, rules engine.Rules, _ *inputFlags, entries []engine.Entry) (engine.Entry, error) {
	if f.name == "" {
		return engine.DefaultBenchmark(m, rules), nil
	}
	known := append(slices.Clone(entries), engine.BestStock(), engine.BestConstant())
	for _, asset := range m.Assets {
		known = append(known, engine.Asset(asset))
	}
	if i := slices.IndexFunc(known, func(e engine.Entry) bool { return e.Label == f.name }); i >= 0 {
		return known[i], nil
	}
	if i := slices.IndexFunc(known, func(e engine.Entry) bool { return strings.EqualFold(e.Label, f.name) }); i >= 0 {
		return known[i], nil
	}
	if specs, err := a.catalogue.Entries(f.name); err == nil && len(specs) == 1 {
		return specs[0], nil
	}
	return engine.Entry{}, usage("--benchmark %q is neither an asset of the data nor one strategy", f.name)
}

// include adds an entry to a run that lacks it, and returns its label there.
func include(entries []engine.Entry, entry engine.Entry) ([]engine.Entry, string) {
	if i := slices.IndexFunc(entries, func(e engine.Entry) bool {
		return e.Label == entry.Label || e.New != nil && entry.New != nil && strings.EqualFold(e.Label, entry.Label)
	}); i >= 0 {
		return entries, entries[i].Label
	}
	if entry.Label == engine.BCRPLabel || entry.Label == engine.BestStockLabel {
		return entries, entry.Label
	}
	return append(entries, entry), entry.Label
}
