package inputs

import (
	"cmp"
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

// ReadWeights returns the rows of each file of weights, checked against the schedule and the exposure.
func (in *Inputs) ReadWeights(paths []string) ([][]data.WeightsRow, error) {
	files := make([][]data.WeightsRow, len(paths))
	for i, typed := range paths {
		rows, err := data.ReadWeights(typed, in.Market, in.options())
		if err != nil {
			return nil, err
		}
		path, _ := data.SplitPath(typed)
		if err := cmp.Or(in.checkRowDates("Weights", typed, rows), in.admitRows(path, rows)); err != nil {
			return nil, err
		}
		in.noteUntradable(path, rows)
		files[i] = rows
	}
	return files, nil
}

// admitRows holds signed weights to the run's exposure. Its error gives the options that would admit the whole file.
func (in *Inputs) admitRows(path string, rows []data.WeightsRow) error {
	if !in.Rules.HasLeverage() {
		return nil
	}
	var needed engine.Exposure
	for _, row := range rows {
		if in.Market.IsCash(len(row.Weights) - 1) {
			if err := engine.DropCash(row.Weights, row.Rounding); err != nil {
				return fmt.Errorf("%s: line %d: %w", path, row.Line, err)
			}
		}
		own := engine.ExposureOf(row.Weights)
		needed = engine.Exposure{Long: max(needed.Long, own.Long), Short: max(needed.Short, own.Short)}
	}
	anyNet := in.Market.IsCash(len(in.Market.Assets) - 1) // cash makes up any net exposure
	remedy := needed.Flags()
	if !anyNet && slices.ContainsFunc(rows, func(row data.WeightsRow) bool {
		return math.Abs(engine.ExposureOf(row.Weights).Net()-needed.Net()) > row.Rounding
	}) {
		remedy += " {Cash}"
	}
	for _, row := range rows {
		own := engine.ExposureOf(row.Weights)
		if in.Rules.Sides().Admit(row.Weights, anyNet, row.Rounding) != nil {
			return option.Errorf("%s: line %d: the weights are %.6g%% long and %.6g%% short; correct them, or give "+remedy,
				path, row.Line, 100*own.Long, 100*own.Short)
		}
	}
	return nil
}

// checkRowDates refuses a row that is dated just after a scheduled close, such as the Sunday that ends a month. To trade
// it at that close might be look-ahead, and to wait for the next is hardly what was meant.
func (in *Inputs) checkRowDates(field, typed string, rows []data.WeightsRow) error {
	m, schedule := in.Market, in.Rules.Schedule
	for _, row := range rows {
		if schedule.JustMisses(m, row.Date, row.Close) {
			path, _ := data.SplitPath(typed)
			return option.Errorf("%s: the row of %s comes just after %s, and would wait for the next %v; "+
				"if it was known at that close, give {"+field+"} %s, or else {Rebalance} %v",
				path, row.Date.Format(m.TimeLayout()), m.CloseName(row.Close-1), schedule,
				shellquote.Join(typed+":dated=period-end"), schedule.AtStarts())
		}
	}
	return nil
}

func (in *Inputs) noteUntradable(path string, rows []data.WeightsRow) {
	m := in.Market
	assets := external.Untradable(m, rows)
	if len(assets) == 0 {
		return
	}
	first := slices.Min(slices.Collect(maps.Keys(assets)))
	in.console.Note(fmt.Sprintf("Note: %s gives weight to an asset without a price in %d of its rows, first %s at %s; "+
		"only the others are traded there", path, len(assets), m.Assets[assets[first]], m.CloseName(first)))
}
