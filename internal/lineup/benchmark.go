package lineup

import (
	"context"
	"slices"
	"strings"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/internal/inputs"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
	"example.com/backtest/strategies"
)

// A Benchmark is what the user asked to judge against. Its zero value is the simulator's default.
type Benchmark struct {
	// Name is that of a strategy or an asset, or of an index in File.
	Name, File string
	// Switches is the number of switches of best-switching, or 0 if the job lacks that benchmark.
	Switches int
}

// Benchmark returns the entry to judge against. Unless it is an index in a file, its name is looked up in this order:
// the entries, the hindsight benchmarks, the market's assets, the assets that were left out, and the catalogue.
func (l *Lineup) Benchmark(ctx context.Context, b Benchmark, in *inputs.Inputs, sim *engine.Simulator,
	entries []engine.Entry,
) (engine.Entry, error) {
	reference := func(r *data.Reference) engine.Entry {
		return engine.Reference(uniqueLabel(r.Name, entries), r.Relatives)
	}
	if b.File != "" {
		index, err := in.ReadIndex(ctx, b.File, b.Name)
		if err != nil {
			return engine.Entry{}, err
		}
		return reference(index), nil
	}
	if b.Name == "" {
		return sim.DefaultBenchmark(), nil
	}
	known := append(slices.Clone(entries), hindsight.BestStock(), hindsight.BestConstant())
	if b.Switches > 0 {
		known = append(known, hindsight.BestSwitching(b.Switches))
	}
	for _, asset := range in.Market.Assets {
		known = append(known, hindsight.Asset(asset))
	}
	if i := text.IndexFold(labels(known), b.Name); i >= 0 {
		return known[i], nil
	}
	leftOut, err := in.LeftOutAsset(b.Name)
	if err != nil {
		return engine.Entry{}, err
	}
	if leftOut != nil {
		return reference(leftOut), nil
	}
	named, err := l.Catalogue.Entries(b.Name)
	if err != nil && strings.ContainsAny(b.Name, "(:") { // it was meant as a spec
		return engine.Entry{}, option.Invalid("Benchmark", "{Benchmark}: %w", err)
	}
	if len(named) == 1 {
		return named[0], nil
	}
	return engine.Entry{}, option.Invalid("Benchmark", "{Benchmark} %q is neither an asset of the data nor one strategy", b.Name)
}

// BenchmarkSpecs returns the benchmark's one spec if it is a strategy of the catalogue, and otherwise nil. It leaves any
// fault in the name for [Lineup.Benchmark] to report.
func (l *Lineup) BenchmarkSpecs(b Benchmark, m *data.Market) []strategies.Spec {
	_, isAsset := m.Find(b.Name)
	named, _ := l.Catalogue.Parse(b.Name)
	if b.File != "" || isAsset || len(named) != 1 {
		return nil
	}
	return named
}

// WithMarket adds the market portfolio to a run's entries if it is the default benchmark, as it is when assets list late.
func WithMarket(entries []engine.Entry, sim *engine.Simulator) []engine.Entry {
	if market := sim.DefaultBenchmark(); market.Label == engine.MarketLabel {
		market.Baseline = true
		entries, _ = Include(entries, market)
	}
	return entries
}

// Include adds a benchmark to a run's entries, unless the run has it already. It returns the benchmark's label in the run.
func Include(entries []engine.Entry, benchmark engine.Entry) (_ []engine.Entry, label string) {
	for _, other := range entries {
		if other.Label == benchmark.Label || benchmark.New != nil && strings.EqualFold(other.Label, benchmark.Label) {
			return entries, other.Label
		}
	}
	addedByTheRun := []string{engine.BCRPLabel, engine.BestStockLabel, engine.BestSwitchingLabel}
	if !slices.Contains(addedByTheRun, benchmark.Label) {
		entries = append(entries, benchmark)
	}
	return entries, benchmark.Label
}
