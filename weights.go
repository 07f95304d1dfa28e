package backtest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/kballard/go-shellquote"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/option"
	"example.com/backtest/strategies/external"
)

// loadWeights reads the files of weights, and declares their strategies afresh.
func (j *job) loadWeights(ctx context.Context) (err error) {
	if len(j.Weights) == 0 {
		return nil
	}
	files := make([][]data.WeightsRow, len(j.Weights))
	for i, typed := range j.Weights {
		if files[i], err = data.ReadWeights(typed, j.market, j.dataOptions()); err != nil {
			return err
		}
		if err := cmp.Or(j.checkRowDates(typed, files[i]), j.admitRows(typed, files[i])); err != nil {
			return err
		}
		path, _ := data.SplitPath(typed)
		j.noteUntradable(path, files[i])
	}
	return j.declare(ctx, files)
}

// admitRows holds signed weights to the run's exposure. Its error gives the options that would admit the whole file.
func (j *job) admitRows(typed string, rows []data.WeightsRow) error {
	if !j.rules.HasLeverage() {
		return nil
	}
	var needed engine.Exposure
	for _, row := range rows {
		if j.market.IsCash(len(row.Weights) - 1) {
			row.Weights[len(row.Weights)-1] = 0
		}
		own := engine.ExposureOf(row.Weights)
		needed = engine.Exposure{Long: max(needed.Long, own.Long), Short: max(needed.Short, own.Short)}
	}
	anyNet, remedy := j.market.IsCash(len(j.market.Assets)-1), needed.Flags()
	if !anyNet && slices.ContainsFunc(rows, func(row data.WeightsRow) bool {
		return math.Abs(engine.ExposureOf(row.Weights).Net()-needed.Net()) > row.Rounding
	}) {
		remedy += " {Cash}"
	}
	for _, row := range rows {
		own := engine.ExposureOf(row.Weights)
		if j.rules.Sides().Admit(row.Weights, anyNet, row.Rounding) != nil {
			path, _ := data.SplitPath(typed)
			return option.Errorf("%s: line %d: the weights are %.6g%% long and %.6g%% short; correct them, or give "+remedy, path, row.Line, 100*own.Long, 100*own.Short)
		}
	}
	return nil
}

// checkRowDates refuses a row that is dated just after a scheduled close, such as the Sunday that ends a month. To trade
// it at that close might be look-ahead, and to wait for the next is hardly what was meant.
func (j *job) checkRowDates(typed string, rows []data.WeightsRow) error {
	m, schedule := j.market, j.rules.Schedule
	for _, row := range rows {
		if schedule.JustMisses(m, row.Date, row.Close) {
			path, _ := data.SplitPath(typed)
			return option.Errorf("%s: the row of %s comes just after %s, and would wait for the next %v; if it was known at that close, give {Weights} %s, or else {Rebalance} %v",
				path, row.Date.Format(m.TimeLayout()), m.CloseName(row.Close-1), schedule, shellquote.Join(typed+":dated=period-end"), schedule.AtStarts())
		}
	}
	return nil
}

func (j *job) noteUntradable(path string, rows []data.WeightsRow) {
	m := j.market
	assets := external.Untradable(m, rows)
	if len(assets) == 0 {
		return
	}
	first := slices.Min(slices.Collect(maps.Keys(assets)))
	j.console.Note(fmt.Sprintf("Note: %s gives weight to an asset without a price in %d of its rows, first %s at %s; only the others are traded there",
		path, len(assets), m.Assets[assets[first]], m.CloseName(first)))
}
