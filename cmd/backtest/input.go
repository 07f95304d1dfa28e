package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/backtest/data"
	"example.com/backtest/data/parquet"
	"example.com/backtest/data/xlsx"
)

// inputFlags say what to read, and how.
type inputFlags struct {
	paths   []string
	options data.Options
	cash    bool
	// riskFree is the constant yearly rate, which is 0 beside a file.
	riskFree     float64
	riskFreeFile string
	riskFreeUnit data.RateUnit

	reading *data.Reading
}

func (f *inputFlags) register(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.options
	flags.SortFlags = false
	flags.StringArrayVarP(&f.paths, "data", "d", nil, "the `PATH` of a file, of a folder with one file per asset, or - for standard input; may be repeated")
	parsedFlag(flags, &o.Kind, "kind", "auto", data.ParseKind, "the `KIND` of the numbers: "+strings.Join(kinds, ", "))
	flags.StringVar(&o.Column, "column", "", "the `NAME` of the value's field, or its number from 1 without a header")
	parsedFlag(flags, &o.DateOrder, "date-format", "", data.ParseDateOrder, "the `ORDER` of dates that leave it open: dmy, mdy or ymd")
	parsedFlag(flags, &o.Decimal, "decimal", "", data.ParseDecimal, "the decimal `MARK` of numbers that leave it open: point or comma")
	flags.StringSliceVar(&o.Assets, "assets", nil, "use only these assets: `A,B`")
	flags.StringSliceVar(&o.Exclude, "exclude", nil, "leave out these assets: `A,B`")
	flags.StringVar(&o.From, "from", "", "leave out rows before this `DATE`")
	flags.StringVar(&o.To, "to", "", "leave out rows after this `DATE`")
	parsedFlag(flags, &o.DelistAfter, "delist-after", "", atLeast(1), "delist an asset at its `N`th close without a price")
	parsedFlag(flags, &o.PeriodsPerYear, "periods-per-year", "", parsePeriodsPerYear, "annualise by `N` (default from the dates, or 252)")
	flags.BoolVar(&f.cash, "cash", false, "add a fee-free asset CASH that earns the risk-free rate")
	parsedFlag(flags, &f.riskFree, "risk-free", "0", f.parseRiskFree, "the yearly `RATE` that cash earns and ratios use, such as 2%, or a file of dated rates")
	parsedFlag(flags, &f.riskFreeUnit, "risk-free-unit", "", data.ParseRateUnit, "the `UNIT` of a file of rates that leaves it open: "+strings.Join(data.RateUnits()[1:], ", "))
	completeWith(cmd, "risk-free-unit", data.RateUnits()...)
	completeWith(cmd, "kind", kinds...)
	completeWith(cmd, "date-format", "dmy", "mdy", "ymd")
	completeWith(cmd, "decimal", "point", "comma")
}

var kinds = []string{"auto", "prices", "relatives", "returns", "percent", "log-returns"}

func (f *inputFlags) check(cmd *cobra.Command) error {
	if len(f.paths) == 0 {
		return usage("no data; run %s --data prices.csv, or see %[1]s --help", cmd.CommandPath())
	}
	return nil
}

// load reads the market, and says how it was read.
func (a *app) load(ctx context.Context, f *inputFlags) (*data.Market, *data.Reading, error) {
	defer a.timed("reading")()
	f.options.Stdin, f.options.Formats = a.stdin, []data.Format{parquet.Format, xlsx.Format}
	m, reading, err := data.Load(ctx, f.paths, f.options)
	if err == nil {
		err = f.loadRiskFree(ctx, m, reading)
	}
	if err != nil {
		return nil, nil, err
	}
	f.reading = reading
	for _, line := range reading.Lines() {
		a.log.Info().Msg(line)
	}
	if f.cash {
		m, err = m.WithCash(f.riskFree)
	}
	return m, reading, err
}

// readByAsset calls visit with each row of a file that has a value for some of the market's assets.
// The index is -1 for an asset that the market lacks.
func (f *inputFlags) readByAsset(path string, want data.Measure, m *data.Market, visit func(index int, row data.AssetValue) error) error {
	rows, err := data.ReadAssetValues(path, want, f.options)
	if err != nil {
		return err
	}
	for _, row := range rows {
		index := slices.Index(m.Assets, row.Asset)
		if index < 0 {
			index = slices.IndexFunc(m.Assets, func(name string) bool { return strings.EqualFold(name, row.Asset) })
		}
		if err := visit(index, row); err != nil {
			return fmt.Errorf("%s: %w", row.Place, err)
		}
	}
	return nil
}
