// Package backtest runs online portfolio-selection strategies over a history of prices, sets them against
// benchmarks that play by the same rules, and writes reports.
//
// One [Config] describes an experiment, and [Run], [Sweep], [Compare], [Next], [Solve] and [Regret] carry it out. The command of
// the same name only turns flags into a Config.
//
// A job returns within a second of the end of its context, with an error that wraps the context's, and then prints
// and writes nothing more. A solver or strategy that is in the middle of a period finishes that in the background.
package backtest

import (
	"cmp"
	"io"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/flags"
	"example.com/backtest/internal/quantity"
	"example.com/backtest/reports"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

// A Config is an experiment. The field ScoreFrom is the flag --score-from and the key score-from of a config
// file, and so on; docs/commands.md explains them. A field's zero value is the flag's default, and a job passes
// over the fields that it has no use for.
type Config struct {
	// What to read.
	Data                    []string
	Kind                    data.Kind
	Column                  string
	DateColumn, AssetColumn string
	Where, Missing          []string
	Sheet                   string
	Encoding                string
	DateFormat              data.DateOrder
	Decimal                 data.Decimal
	Dividends               data.Dividends
	DelistingReturn         *float64
	Traded                  string
	Assets, Exclude         []string
	From, To                string
	DelistAfter             int
	PeriodsPerYear          float64
	Cash                    bool
	RiskFree                RiskFree

	// DataSetNames may name each of Data in a comparison. A data set without a name has that of its file.
	DataSetNames []string

	// What to run. Strategies holds specs, such as "ogd,olmar:window=10", and Program NAME=COMMAND.
	Strategies             []string
	Weights, Exec, Program []string
	ExecTimeout            time.Duration
	Seed                   *uint64
	// Signal holds files of scores, each as FILE or NAME=FILE.
	Signal []string

	// How to trade. Fee is a share, such as 0.001 for 10 bp, and Fees the path of a file. Rebalance comes from
	// [engine.Every] or [engine.ParseSchedule].
	Fee       float64
	Fees      string
	Rebalance engine.Schedule
	Delay     int
	ScoreFrom string

	// Limits, membership and market impact. Groups, Limits, Members and Volumes are the paths of files.
	MaxWeight, Band, MaxTurnover float64
	Groups, Limits, Members      string
	Impact, AUM                  float64
	Volumes                      string

	// Short sales and leverage. Long is 1 if it is nil. The rates are yearly.
	Long         *float64
	Short        float64
	BorrowFee    BorrowFee
	MarginSpread float64

	// What to judge against.
	Benchmark, BenchmarkData string
	// Factors is the path of a file of factors' returns, for [Run].
	Factors  string
	Switches int

	// Orders in whole lots, unless Capital is nil. Holdings is the path of a file. For [Next], a negative Capital is a
	// withdrawal, and Force gives orders off the schedule or after what looks like a share split.
	Capital       *decimal.Decimal
	Lot, MinTrade decimal.Decimal
	Holdings      string
	Force         bool
	// Due makes Next give the orders that fall due at the last close, and not those of a newer target.
	Due bool

	// RankBy picks the winner. By default [Sweep] ranks by the Sharpe ratio, and [Run] and [Compare] by wealth.
	RankBy research.Ranking

	// For [Compare]. Tune, like ScoreFrom, is the first date to score or the share of the periods before it, such as "30%".
	Against, Tune string

	// For [Sweep].
	Shard       research.Shard
	NoValidate  bool
	Train, Test research.Length
	Expanding   bool

	// For [Solve].
	Method Method
	Steps  int

	// For [Regret].
	Model    string
	Seeds    int
	Horizons []int

	// What to write.
	Out         string
	Format      []reports.Format
	SaveWeights bool
	// Draw holds the labels of the strategies that figures draw.
	Draw []string
	// Window holds stretches to measure by themselves, such as "crisis=2007-10..2009-03".
	Window []string

	// Jobs, unless it is 0, sets the whole process's GOMAXPROCS until the job ends, to at most four for each core.
	Jobs                    int
	Quiet, Verbose, LogJSON bool

	// The rest have no flags.

	// Own adds strategies to the catalogue. Without Strategies, a run has them beside the default ones.
	Own []strategies.Definition
	// Market, such as one from [data.NewMarket], takes the place of Data.
	Market *data.Market
	// NoFiles keeps the results in memory, and writes nothing to Out.
	NoFiles bool
	// Stdin is read for the path "-". Results are printed to Stdout, and notes and progress to Stderr,
	// unless those are nil.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// File is the config file that the fields came from, if any. No report replaces it.
	File string
}

// A RiskFree is a constant yearly rate, such as 0.02, or else the path of a file of dated rates.
type RiskFree struct {
	Rate float64
	File string
	// Zero asks for a rate of 0 even where Factors has a column RF.
	Zero bool
}

// String returns the value as its flag takes it.
func (r RiskFree) String() string {
	if r.File != "" {
		return r.File
	}
	if r.Zero {
		return "0%"
	}
	return quantity.FormatRate(r.Rate)
}

// A BorrowFee is a yearly rate for every asset, such as 0.005, or else the path of a file of asset,rate rows.
type BorrowFee struct {
	Rate float64
	File string
}

// String returns the value as its flag takes it.
func (b BorrowFee) String() string { return RiskFree{Rate: b.Rate, File: b.File}.String() }

// setDefaults fills in the fields whose default is not their zero value. That of Out depends on the job.
func (c *Config) setDefaults() {
	c.ExecTimeout = cmp.Or(c.ExecTimeout, 20*time.Second)
	c.Seed = cmp.Or(c.Seed, new(uint64(1)))
	c.Long = cmp.Or(c.Long, new(1.0))
	c.Steps = cmp.Or(c.Steps, defaultSteps)
	c.Model = cmp.Or(c.Model, "coins")
	c.Seeds = cmp.Or(c.Seeds, defaultSeeds)
	if len(c.Horizons) == 0 {
		c.Horizons = []int{100, 1000, 10_000}
	}
	if c.Lot.IsZero() {
		c.Lot = decimal.NewFromInt(1)
	}
	if c.Format == nil {
		c.Format = []reports.Format{reports.HTML, reports.CSV}
	}
}

// ReadFile sets the fields that a TOML file names. Paths in it start from its own folder.
func (c *Config) ReadFile(path string) error {
	c.File = path
	onlyForGenerate := func(key string) bool {
		return slices.Contains([]string{"periods", "with-volumes", "write-signal", "ic", "ic-horizon"}, key)
	}
	return flags.ApplyTOML(path, c.Flags(AnyJob), onlyForGenerate)
}
