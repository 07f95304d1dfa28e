package inputs

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"example.com/backtest/data"
	"example.com/backtest/option"
)

func (in *Inputs) loadMarket(ctx context.Context, r Request) (err error) {
	if r.Market != nil {
		if err := r.Market.Check(); err != nil {
			return option.Invalid("Market", "{Market}: %w", err)
		}
		in.Market = new(*r.Market) // a copy, since the side files change it
		in.Market.PeriodsPerYear = cmp.Or(in.Market.PeriodsPerYear, 252)
		in.Reading = &data.Reading{}
		return in.loadRiskFree(ctx, r.RiskFree)
	}
	options := in.options()
	options.Progress = in.console.Progress
	options.SetAside = r.SetAside
	in.Market, in.Reading, err = data.Load(ctx, r.Data, options)
	if err != nil {
		return err
	}
	if err := in.loadRiskFree(ctx, r.RiskFree); err != nil {
		return err
	}
	in.console.Note(in.Reading.Lines()...)
	in.noteTraded(in.Reading)
	return nil
}

func (in *Inputs) loadRiskFree(ctx context.Context, path string) error {
	if path == "" {
		return nil
	}
	returns, own, err := data.LoadRiskFree(ctx, path, in.Market, in.options())
	if errors.Is(err, fs.ErrNotExist) {
		return option.Invalid("RiskFree", "{RiskFree} is %q; it must be a rate, such as 2%% or 0.02, or a file that exists", path)
	} else if err != nil {
		return err
	}
	in.Market.RiskFree = returns
	in.Reading.Inputs = append(in.Reading.Inputs, own.Inputs...)
	in.Reading.Notes = append(in.Reading.Notes, own.Notes...)
	return nil
}

// loadVolumes reads the file that takes the place of the data's own volumes.
func (in *Inputs) loadVolumes(ctx context.Context, path string) error {
	if path == "" {
		return nil
	}
	volumes, reading, err := data.LoadVolumes(ctx, path, in.Market, in.options())
	if err != nil {
		return err
	}
	in.Market.Volumes = volumes
	in.Reading.Inputs = append(in.Reading.Inputs, reading.Inputs...)
	in.console.Note(reading.Lines()[0])
	in.noteTraded(reading)
	return nil
}

// noteTraded says how much money is traded, so that the user can spot a wrong unit before it distorts market impact.
func (in *Inputs) noteTraded(reading *data.Reading) {
	if in.Rules.Impact > 0 && reading.Traded != "" {
		in.console.Note(reading.Traded)
	}
}
