package backtest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/option"
)

// benchmark returns an index from a file, or else what the name means among the entries, the assets, those
// left out, and the specs, in that order.
func (j *job) benchmark(ctx context.Context, entries []engine.Entry) (engine.Entry, error) {
	reference := func(r *data.Reference) engine.Entry {
		return engine.Reference(uniqueLabel(r.Name, entries), r.Relatives)
	}
	if j.BenchmarkData != "" {
		index, reading, err := data.LoadReference(ctx, j.BenchmarkData, j.Benchmark, j.market, j.dataOptions())
		if err != nil {
			return engine.Entry{}, err
		}
		j.console.Note(reading.Lines()[0])
		j.reading.Inputs = append(j.reading.Inputs, reading.Inputs...)
		return reference(index), nil
	}
	if j.Benchmark == "" {
		return j.sim.DefaultBenchmark(), nil
	}
	known := append(slices.Clone(entries), hindsight.BestStock(), hindsight.BestConstant())
	if j.Switches > 0 {
		known = append(known, hindsight.BestSwitching(j.Switches))
	}
	for _, asset := range j.market.Assets {
		known = append(known, hindsight.Asset(asset))
	}
	if i := indexFold(labels(known), j.Benchmark); i >= 0 {
		return known[i], nil
	}
	if column, found := cmp.Or(j.unfiltered, j.market).Find(j.Benchmark); found && j.unfiltered != nil {
		only := j.unfiltered.Keep([]int{column})
		return reference(&data.Reference{Name: only.Assets[0], Relatives: only.Dense().RawMatrix().Data}), nil
	}
	leftOut, err := j.reading.SetAside(j.market, j.rules.ScoreFrom)
	if err != nil {
		return engine.Entry{}, err
	} else if leftOut != nil {
		return reference(leftOut), nil
	}
	if specs, err := j.catalogue.Entries(j.Benchmark); err == nil && len(specs) == 1 {
		return specs[0], nil
	}
	return engine.Entry{}, option.Invalid("Benchmark", "{Benchmark} %q is neither an asset of the data nor one strategy", j.Benchmark)
}

// withBenchmarks adds to a run's entries the market portfolio, if assets list late, and the benchmark,
// whose label it returns.
func (j *job) withBenchmarks(ctx context.Context, entries []engine.Entry) (_ []engine.Entry, label string, err error) {
	include := func(entry engine.Entry) string {
		for _, other := range entries {
			if other.Label == entry.Label || entry.New != nil && strings.EqualFold(other.Label, entry.Label) {
				return other.Label
			}
		}
		if !slices.Contains([]string{engine.BCRPLabel, engine.BestStockLabel, engine.BestSwitchingLabel}, entry.Label) { // the run adds those
			entries = append(entries, entry)
		}
		return entry.Label
	}
	if standard := j.sim.DefaultBenchmark(); standard.Label == engine.MarketLabel {
		standard.Baseline = true
		include(standard)
	}
	benchmark, err := j.benchmark(ctx, entries)
	if err != nil {
		return nil, "", err
	}
	label = include(benchmark)
	return entries, label, nil
}
