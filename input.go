package backtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"example.com/backtest/data"
	"example.com/backtest/data/format"
	"example.com/backtest/data/matlab"
	"example.com/backtest/data/parquet"
	"example.com/backtest/data/xlsx"
	"example.com/backtest/option"
)

func (j *job) dataOptions() data.Options {
	return data.Options{
		Kind: j.Kind, Column: j.Column, DateOrder: j.DateFormat, Decimal: j.Decimal, Assets: j.Assets, Exclude: j.Exclude,
		DateColumn: j.DateColumn, AssetColumn: j.AssetColumn, Where: j.Where, Missing: j.Missing, Encoding: j.Encoding, Sheet: j.Sheet,
		Dividends: j.Dividends, DelistingReturn: j.DelistingReturn, Traded: j.Traded, SignedWeights: j.rules.HasLeverage(), ExcludeAbsent: j.kind == NextJob && j.Holdings != "",
		From: j.From, To: j.To, DelistAfter: j.DelistAfter, PeriodsPerYear: j.PeriodsPerYear, Opening: j.rules.ScoreFrom,
		Stdin: j.Stdin, Formats: []format.Format{parquet.Format, xlsx.Format, matlab.Format},
		KeepPrices: j.isGiven("capital"), KeepVolumes: j.wantsVolumes() && j.Volumes == "", VolumesOptional: j.Impact == 0,
		SkipHash: j.kind&(NextJob|SolveJob|InspectJob) != 0,
	}
}

func (j *job) loadMarket(ctx context.Context) (err error) {
	if j.Market != nil {
		if err := j.Market.Check(); err != nil {
			return option.Invalid("Market", "{Market}: %w", err)
		}
		j.market, j.reading = new(*j.Market), &data.Reading{}
		j.market.PeriodsPerYear = cmp.Or(j.market.PeriodsPerYear, 252)
		return j.loadRiskFree(ctx)
	}
	options := j.dataOptions()
	options.Progress = j.console.Progress
	if j.isGiven("benchmark") && j.BenchmarkData == "" {
		options.SetAside = j.Benchmark
	}
	if j.market, j.reading, err = data.Load(ctx, j.Data, options); err != nil {
		return err
	}
	if err := j.loadRiskFree(ctx); err != nil {
		return err
	}
	j.console.Note(j.reading.Lines()...)
	j.noteTraded(j.reading)
	return nil
}

func (j *job) loadRiskFree(ctx context.Context) error {
	if j.RiskFree.File == "" {
		return nil
	}
	returns, own, err := data.LoadRiskFree(ctx, j.RiskFree.File, j.market, j.dataOptions())
	if errors.Is(err, fs.ErrNotExist) {
		return option.Invalid("RiskFree", "{RiskFree} is %q; it must be a rate, such as 2%% or 0.02, or a file that exists", j.RiskFree.File)
	} else if err != nil {
		return err
	}
	j.market.RiskFree = returns
	j.reading.Inputs, j.reading.Notes = append(j.reading.Inputs, own.Inputs...), append(j.reading.Notes, own.Notes...)
	return nil
}

// loadFees lets one file of fees serve many selections of assets, but no misspelt name trade for free.
func (j *job) loadFees() error {
	if !j.isGiven("fees") {
		return nil
	}
	fees, unknown := map[string]float64{}, map[string]string{} // the latter holds places
	err := j.readByAsset(j.Fees, data.Fees, func(index int, row data.AssetValue) error {
		fee, err := parseFee(row.Text)
		switch {
		case err != nil:
			return fmt.Errorf("the fee is %q; %w", row.Text, err)
		case index >= 0:
			fees[j.market.Assets[index]] = fee
		case !j.leftOut(row.Asset):
			fees[row.Asset], unknown[row.Asset] = fee, row.Place
		}
		return nil
	})
	j.rules.AssetFees = fees
	if name := j.rules.UnknownFeeAsset(j.market.Assets); err == nil && name != "" {
		err = fmt.Errorf("%s: the data have no asset named %q; correct or remove the row", unknown[name], name)
	}
	maps.DeleteFunc(fees, func(name string, _ float64) bool { return unknown[name] != "" })
	return err
}

// leftOut reports whether Members, Assets or Exclude dropped an asset that the input has.
func (j *job) leftOut(name string) bool {
	_, known := cmp.Or(j.unfiltered, j.market).Find(name)
	return known || j.reading.Saw(name)
}

// indexFold finds a name as it is spelt, or else in any letter case.
func indexFold(names []string, name string) int {
	if index := slices.Index(names, name); index >= 0 {
		return index
	}
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// readByAsset calls visit with each row of a file that has a value for some of the market's assets.
// The index is -1 for an asset that the market lacks.
func (j *job) readByAsset(path string, want data.Measure, visit func(index int, row data.AssetValue) error) error {
	rows, err := data.ReadAssetValues(path, want, j.dataOptions())
	if err != nil {
		return err
	}
	for _, row := range rows {
		index, found := j.market.Find(row.Asset)
		if !found {
			index = -1
		}
		if err := visit(index, row); err != nil {
			return fmt.Errorf("%s: %w", row.Place, err)
		}
	}
	return nil
}
