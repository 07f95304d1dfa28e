package backtest

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/kballard/go-shellquote"

	"example.com/backtest/data"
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
		if err := j.checkRowDates(typed, files[i]); err != nil {
			return err
		}
		path, _ := data.SplitPath(typed)
		j.noteUntradable(path, files[i])
	}
	return j.declare(ctx, files)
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
