package backtest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"example.com/backtest/internal/quantity"
	"example.com/backtest/lab"
	"example.com/backtest/option"
	"example.com/backtest/reports/regretreport"
)

// The defaults and the limits of [Regret].
const (
	defaultSeeds   = 100
	mostSeeds      = 100_000
	longestHorizon = 1_000_000
)

// Regret measures how strategies' regret grows with the number of rounds on a Model, and writes the reports.
func Regret(ctx context.Context, c Config) (*lab.Result, error) {
	return do(ctx, c, RegretJob, func(j *job) (*lab.Result, error) {
		model, err := lab.FindModel(j.Model)
		if err != nil {
			return nil, err
		}
		if j.Switches > 0 && !model.IsMarket() {
			return nil, option.Invalid("Switches", "{Switches} needs a market as {Model}, such as leaders")
		}
		e := lab.Experiment{
			Model: model, Horizons: slices.Compact(slices.Sorted(slices.Values(j.Horizons))),
			Seeds: j.Seeds, Seed: *j.Seed, Switches: cmp.Or(j.Switches, model.Switches),
		}
		specs := j.Strategies
		if len(specs) == 0 {
			specs = []string{model.Specs}
		}
		if err := e.Enter(j.lineup.Catalogue, specs...); err != nil {
			return nil, err
		}
		out, err := j.openOutput(regretreport.FileNames(j.Format))
		if err != nil {
			return nil, err
		}
		defer out.Discard()
		result, err := j.measure(ctx, &e)
		if err != nil {
			return nil, err
		}
		report := regretreport.New(result, j.provenance("regret"))
		return result, out.Publish(ctx, report)
	})
}

func (j *job) measure(ctx context.Context, e *lab.Experiment) (*lab.Result, error) {
	defer j.console.Timed("measuring")()
	var progress atomic.Int64
	defer j.console.Progress(&progress, e.Rounds())()
	return e.Run(ctx, &progress)
}

func parseModel(name string) (string, error) {
	model, err := lab.FindModel(name)
	return model.Name, err
}

func parseSeeds(typed string) (int, error) { return quantity.ParseCount(typed, mostSeeds) }

func parseHorizons(typed string) (horizons []int, err error) {
	for item := range strings.SplitSeq(typed, ",") {
		horizon, err := quantity.ParseCount(item, longestHorizon)
		if err != nil {
			return nil, fmt.Errorf("%q is no horizon: %w", item, err)
		}
		horizons = append(horizons, horizon)
	}
	return horizons, nil
}

func formatHorizons(horizons []int) string {
	return strings.Join(strings.Fields(strings.Trim(fmt.Sprint(horizons), "[]")), ",")
}
