// Package inputs reads what a job is given. The market and its side files become a market and the rules of trading
// in it. Weights, holdings and an index are then read against that market.
package inputs

import (
	"context"
	"fmt"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/data/format"
	"example.com/backtest/data/matlab"
	"example.com/backtest/data/parquet"
	"example.com/backtest/data/xlsx"
	"example.com/backtest/engine"
	"example.com/backtest/internal/console"
	"example.com/backtest/research"
)

// Formats returns the binary formats that are read besides text.
func Formats() []format.Format { return []format.Format{parquet.Format, xlsx.Format, matlab.Format} }

// A Request says what to read.
type Request struct {
	// Name is that of a data set in a comparison.
	Name string
	// Data are the paths of the market's files. Market, unless it is nil, takes their place.
	Data    []string
	Market  *data.Market
	Options data.Options
	// SetAside names an asset whose returns are kept for [Inputs.LeftOutAsset], even if the options leave it out.
	SetAside string
	// Cash adds cash to the market as its last asset.
	Cash bool
	// Rules are the terms of trading that need no file.
	Rules engine.Rules
	// The paths of the side files. Each may be empty.
	RiskFree, Members, Volumes, Fees, BorrowFees, Groups, Limits, Factors string
	// HasRiskFree says that the user gave the risk-free rate, even if as 0.
	HasRiskFree bool
	// Signals are typed as FILE or NAME=FILE.
	Signals []string
}

// Inputs are a market, the record of how it was read, and the rules of trading in it.
type Inputs struct {
	Market  *data.Market
	Reading *data.Reading
	Rules   engine.Rules

	// unfiltered is the market before the assets that are never members were left out. It is nil if there are none.
	unfiltered *data.Market
	// factors may be nil. usesOwnRiskFree says that their column RF is not used.
	factors         *data.FactorFile
	usesOwnRiskFree bool
	requested       data.Options
	console         console.Console
}

// Load reads the market and its side files, and notes on the console how they were read.
func Load(ctx context.Context, r Request, c console.Console) (*Inputs, error) {
	in := &Inputs{Rules: r.Rules, requested: r.Options, console: c}
	if err := in.loadMarket(ctx, r); err != nil {
		return nil, err
	}
	if err := in.loadFactors(ctx, r); err != nil {
		return nil, err
	}
	if err := in.loadMembers(r.Members); err != nil {
		return nil, err
	}
	if err := in.loadVolumes(ctx, r.Volumes); err != nil {
		return nil, err
	}
	if r.Cash {
		market, err := in.Market.WithCash(in.Rules.RiskFree)
		if err != nil {
			return nil, err
		}
		in.Market = market
		in.Rules.FeeFree = []string{data.CashAsset}
	}
	if r.Name != "" { // otherwise the market may be the caller's own
		in.Market.Name = r.Name
	}
	if err := in.loadFees(r.Fees); err != nil {
		return nil, err
	}
	if err := in.loadBorrowFees(r.BorrowFees); err != nil {
		return nil, err
	}
	if err := in.loadLimits(r.Limits, r.Groups); err != nil {
		return nil, err
	}
	if err := in.loadSignals(ctx, r.Signals); err != nil {
		return nil, err
	}
	return in, nil
}

// FromShards returns the inputs that a sweep's shards have stored, so that files of weights can be read against them.
func FromShards(e research.Experiment, options data.Options, c console.Console) (*Inputs, error) {
	in := &Inputs{Market: e.Market, Reading: e.Reading, Rules: e.Rules, requested: options, console: c}
	if !slices.Contains(e.Rules.FeeFree, data.CashAsset) {
		return in, nil
	}
	// A stored market does not mark its last asset as cash, so that asset is removed and added again.
	assets := make([]int, len(e.Market.Assets)-1)
	for i := range assets {
		assets[i] = i
	}
	var err error
	in.Market, err = e.Market.Keep(assets).WithCash(e.RiskFree)
	return in, err
}

// options returns the requested options, and those that follow from the rules.
func (in *Inputs) options() data.Options {
	options := in.requested
	options.SignedWeights = in.Rules.HasLeverage()
	options.IsNeverListed = func(name string) bool { return in.isNeverMember(name) || in.Reading.HadNoValues(name) }
	options.Opening = in.Rules.ScoreFrom
	return options
}

// leftOut reports whether the data have an asset that the members or the options have left out.
func (in *Inputs) leftOut(name string) bool {
	return in.isNeverMember(name) || in.Reading.Saw(name) || in.Reading.HadNoValues(name)
}

// readByAsset calls visit with each row of a file that has a value for some of the market's assets.
// The index is -1 for an asset that the market lacks.
func (in *Inputs) readByAsset(path string, want data.Measure, visit func(index int, row data.AssetValue) error) error {
	rows, err := data.ReadAssetValues(path, want, in.options())
	if err != nil {
		return err
	}
	for _, row := range rows {
		index, found := in.Market.Find(row.Asset)
		if !found {
			index = -1
		}
		if err := visit(index, row); err != nil {
			return fmt.Errorf("%s: %w", row.Place, err)
		}
	}
	return nil
}
