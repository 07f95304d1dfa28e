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

// resolve returns the benchmark: an index from a file, or else what the name means among the entries, the
// assets, those left out, and the specs, in that order.
func (f *benchmarkFlags) resolve(ctx context.Context, a *app, m *data.Market, rules engine.Rules, input *inputFlags, entries []engine.Entry) (engine.Entry, error) {
	reference := func(r *data.Reference) engine.Entry {
		return engine.Reference(uniqueLabel(r.Name, entries), r.Relatives)
	}
	if f.path != "" {
		options := input.options
		options.Opening = rules.ScoreFrom
		index, reading, err := data.LoadReference(ctx, []string{f.path}, f.name, m, options)
		if err != nil {
			return engine.Entry{}, err
		}
		a.log.Info().Msg(reading.Lines()[0])
		input.reading.Inputs = append(input.reading.Inputs, reading.Inputs...)
		return reference(index), nil
	}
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
	leftOut, err := input.reading.SetAside(m, rules.ScoreFrom)
	if err != nil {
		return engine.Entry{}, err
	} else if leftOut != nil {
		return reference(leftOut), nil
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
