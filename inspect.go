package backtest

import (
	"context"

	"example.com/backtest/data"
	"example.com/backtest/option"
	"example.com/backtest/reports/inspectreport"
)

// Inspect says what becomes of each column and asset of the data, even if a run would refuse them.
func Inspect(ctx context.Context, c Config) (*data.Inspection, error) {
	return do(ctx, c, InspectJob, func(j *job) (*data.Inspection, error) {
		if j.Market != nil {
			return nil, option.Invalid("Market", "{Market} has no files to inspect; give {Data}")
		}
		options := j.dataOptions()
		options.KeepVolumes = true
		in, err := data.Inspect(ctx, j.Data, options)
		if err != nil {
			return nil, err
		}
		return in, inspectreport.Print(j.Stdout, in)
	})
}
