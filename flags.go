package backtest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/flags"
	"example.com/backtest/internal/quantity"
	"example.com/backtest/lab"
	"example.com/backtest/reports"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

// A Job is one of the things that can be done with a [Config], or several joined by |.
type Job uint

// The jobs. OtherJob has only the flags that every command has.
const (
	RunJob Job = 1 << iota
	SweepJob
	NextJob
	SolveJob
	MergeJob
	CompareJob
	InspectJob
	RegretJob
	OtherJob
	AnyJob = OtherJob<<1 - 1
)

// Flags fills in the defaults, and returns a job's flags, each bound to its field. This is the one list of
// options: the command line, config files and the record of how a report was made all come from it.
func (c *Config) Flags(job Job) *pflag.FlagSet {
	c.setDefaults()
	s := flags.NewSet()
	if job&(RunJob|CompareJob|SweepJob|NextJob|SolveJob|InspectJob) != 0 {
		c.readingFlags(s)
	}
	if job&(RunJob|CompareJob|SweepJob|NextJob|SolveJob) != 0 {
		s.BoolVar(&c.Cash, "cash", c.Cash, "let strategies choose cash, as one more asset named CASH")
		s.Add("risk-free", flags.Text(&c.RiskFree, parseRiskFree).PathIf(quantity.IsFileNotRate),
			"the yearly `RATE` that cash earns and ratios use, such as 2%, or a file of dated rates")
		s.Add("rebalance", flags.Text(&c.Rebalance, engine.ParseSchedule),
			"decide every `N` periods, or by the calendar: "+strings.Join(engine.ScheduleNames(), ", ")).
			Choices(engine.ScheduleNames()...)
		s.Add("long", flags.Value(&c.Long, parseLong, formatLong),
			"the most that the long positions add up to, as a `SHARE` of wealth, such as 130%")
		s.Add("short", flags.Value(&c.Short, quantity.ParseExposure, quantity.FormatShare),
			"the same `SHARE` for the short positions, such as 30%")
		s.Add("borrow-fee", flags.Text(&c.BorrowFee, parseBorrowFee).PathIf(quantity.IsFileNotRate),
			"the yearly `RATE` paid on short positions, such as 50bp, or a file of asset,rate rows")
		s.Add("margin-spread", flags.Value(&c.MarginSpread, quantity.ParseYearlyCost, quantity.FormatShare),
			"the yearly `RATE` that borrowed cash costs over --risk-free")
		s.Add("members", flags.OneFile(&c.Members), "a `FILE` of asset,from,to rows: when each asset may be held")
		s.Add("max-weight", flags.Value(&c.MaxWeight, quantity.ParsePositiveShare, quantity.FormatShare),
			"hold at most this `SHARE` in any asset but CASH, such as 10%")
		s.Add("groups", flags.OneFile(&c.Groups), "a `FILE` of asset,group rows, for --limits and the signal neutral")
		s.Add("limits", flags.OneFile(&c.Limits), "a `FILE` of name,min,max rows, which limit the weight of an asset or a group")
	}
	if job&RegretJob != 0 {
		s.Add("model", flags.Text(&c.Model, parseModel), "the `NAME` of the model").Choices(lab.ModelNames()...)
		s.Add("horizons", flags.Value(&c.Horizons, parseHorizons, formatHorizons).Listed(),
			"the `NUMBERS` of rounds to play, separated by commas")
		s.Add("seeds", flags.Text(&c.Seeds, parseSeeds), "average over `N` seeds")
	}
	if job&(RunJob|CompareJob|SweepJob|NextJob|SolveJob|RegretJob) != 0 {
		s.Add("seed", flags.Pointer(&c.Seed, flags.ParseSeed), "start random numbers from `N`")
	}
	if job&(RunJob|CompareJob|SweepJob|NextJob|RegretJob) != 0 {
		s.StringArrayVarP(&c.Strategies, "strategies", "s", c.Strategies, specsHelp[job])
	}
	if job&(RunJob|CompareJob|SweepJob|NextJob) != 0 {
		s.Add("fee", flags.Value(&c.Fee, quantity.ParseFee, quantity.FormatRate),
			"the `RATE` paid on the value bought and on the value sold: 10bp, 0.1% or 0.001")
		s.Add("fees", flags.OneFile(&c.Fees), "a `FILE` of asset,fee rows, which replace --fee for those assets")
		s.Add("delay", flags.Count(&c.Delay, 0), "trade each decision `N` closes later")
		s.Add("band", flags.Value(&c.Band, quantity.ParseShare, quantity.FormatShare),
			"trade only when some weight is further than this `SHARE` from its target")
		s.Add("max-turnover", flags.Value(&c.MaxTurnover, quantity.ParsePositiveShare, quantity.FormatShare),
			"move at most this `SHARE` of the wealth in a trade")
		s.Add("impact", flags.Text(&c.Impact, quantity.ParseImpact),
			"add market impact by the 3/2-power law, with the coefficient `B`; near 1 is usual")
		s.Add("aum", flags.Value(&c.AUM, quantity.ParseAUM, quantity.FormatAUM),
			"with --impact, the `AMOUNT` that the account starts with, such as 1e8")
		s.Add("volumes", flags.OneFile(&c.Volumes), "with --impact, a `FILE` of the money traded in each asset, if the data have no volumes")
		s.StringVar(&c.ScoreFrom, "score-from", c.ScoreFrom,
			"learn from all rows, but start wealth and metrics at this `DATE`, or after a share of the periods such as 30%")
		s.Add("signal", flags.NamedPaths(&c.Signal),
			"a `FILE` of scores by date and asset, or NAME=FILE, for rules such as top(NAME); may be repeated")
	}
	if job&(RunJob|CompareJob|SweepJob|MergeJob|NextJob) != 0 {
		s.Add("weights", flags.Paths(&c.Weights),
			"your own strategy as a `FILE` of dated weights, which specs know by the file's name; may be repeated")
	}
	if job&(RunJob|CompareJob|NextJob) != 0 {
		s.StringArrayVar(&c.Exec, "exec", c.Exec, "your own strategy as a `COMMAND` that talks JSON lines; may be repeated")
	}
	if job&(RunJob|NextJob) != 0 {
		s.Add("capital", flags.Pointer(&c.Capital, quantity.ParseSignedAmount),
			"also give orders in whole lots, for this `AMOUNT` of cash besides any holdings")
		s.Add("lot", flags.Text(&c.Lot, quantity.ParseLot), "with --capital, order shares in multiples of `N`, such as 100 or 0.001")
		s.Add("min-trade", flags.Text(&c.MinTrade, quantity.ParseAmount), "with --capital, place no order worth less than this `AMOUNT`")
	}
	if job&(RunJob|CompareJob|SweepJob|MergeJob|NextJob|RegretJob) != 0 {
		s.StringArrayVar(&c.Program, "program", c.Program,
			"declare your own strategy as `NAME=COMMAND`, for specs to name with any parameters; may be repeated")
		s.Add("exec-timeout", flags.Text(&c.ExecTimeout, quantity.ParseTimeout),
			"the `TIME` that a program of yours may take over one answer")
	}
	if job&NextJob != 0 {
		s.Add("holdings", flags.OneFile(&c.Holdings), "a `FILE` of asset,shares rows: what you hold now")
		s.BoolVar(&c.Due, "due", c.Due, "with --delay, give the orders that fall due at the last close, and not those of the newest target")
		s.BoolVar(&c.Force, "force", c.Force, "give orders even off the schedule, or after what looks like a share split")
	}
	if job&(RunJob|CompareJob|SweepJob) != 0 {
		s.StringVar(&c.Benchmark, "benchmark", c.Benchmark,
			"the `NAME` of the strategy or asset to judge against (default bah, or market where assets list late)")
		s.Add("benchmark-data", flags.OneFile(&c.BenchmarkData), "judge against an index in this `FILE`, which is never traded")
	}
	if job&(RunJob|CompareJob|RegretJob) != 0 {
		s.Add("switches", flags.Optional(&c.Switches, flags.AtLeast(1)),
			"measure regret against best-switching, the best path through single assets with `K` switches")
	}
	if job&SweepJob != 0 {
		s.Add("rank-by", flags.Text(&c.RankBy, research.ParseRanking),
			"the `MEASURE` that picks the winner: sharpe, wealth, calmar, sortino, drawdown, or another that docs/sweeps.md lists").
			Choices(research.RankingNames()...)
		s.Add("train", flags.Optional(&c.Train, research.ParseLength),
			"walk forward, picking the best setting of the last `LENGTH`: 3y, 6m, 2w, 10d or a count of periods")
		s.Add("test", flags.Optional(&c.Test, research.ParseLength), "follow each pick for this `LENGTH` (default that of --train)")
		s.BoolVar(&c.Expanding, "expanding", c.Expanding, "pick from all the history so far, of which --train is the least")
		s.Add("shard", flags.Optional(&c.Shard, research.ParseShard), "run only share `I/N` of the settings, for backtest merge to join")
		s.BoolVar(&c.NoValidate, "no-validate", c.NoValidate, "skip the tests of overfitting")
	}
	if job&CompareJob != 0 {
		s.StringVar(&c.Against, "against", c.Against,
			"the `NAME` of the strategy to test against each of the others (default your own, or else the first)")
		s.StringVar(&c.Tune, "tune", c.Tune,
			"choose each grid's setting on this `SHARE` of each data set, such as 30%, or before this date, and score only the rest")
	}
	if job == RunJob || job == CompareJob {
		ofOneRun := slices.DeleteFunc(research.RankingNames(), func(name string) bool { return name == research.ByDeflatedSharpe.String() })
		format := func(k research.Ranking) string { return cmp.Or(k, research.ByWealth).String() }
		s.Add("rank-by", flags.Value(&c.RankBy, research.ParseRanking, format),
			"the `MEASURE` that ranks the strategies: wealth, sharpe, calmar, sortino, drawdown, volatility or turnover").
			Choices(ofOneRun...)
	}
	if job == CompareJob {
		s.Lookup("data").Usage = "the `PATH` of one data set, a file or a folder with one file per asset; repeat it for each"
	}
	if job&SolveJob != 0 {
		s.Add("method", flags.Text(&c.Method, parseMethod),
			"the `METHOD`: newton, or sgd to watch averaged stochastic gradient descent converge").
			Choices(methods...)
		s.Add("steps", flags.Count(&c.Steps, 1), "take `K` steps of sgd")
	}
	if job&(RunJob|CompareJob|SweepJob|MergeJob|RegretJob) != 0 {
		s.AddP("out", "o", flags.Path(&c.Out), "write the reports to this `DIR` (default "+defaultOut+")")
		s.Add("format", flags.List(&c.Format, reports.ParseFormat),
			"the `FORMATS` to write, of html, csv, json, markdown, latex, svg and pdf").
			Choices("html", "csv", "json", "markdown", "latex", "svg", "pdf")
	}
	if job&(RunJob|CompareJob) != 0 {
		s.StringArrayVar(&c.Draw, "draw", c.Draw, "draw only the strategies with these `LABELS` in the figures, separated by commas")
	}
	if job&RunJob != 0 {
		s.Add("factors", flags.OneFile(&c.Factors),
			"regress each strategy's returns on the factors in this `FILE`, such as one of Kenneth French's")
		s.BoolVar(&c.SaveWeights, "save-weights", c.SaveWeights, "also write weights.csv")
		s.Add("window", flags.Repeated(&c.Window, parseWindow),
			"also measure the stretch `NAME=FROM..TO`, such as crisis=2007-10..2009-03; may be repeated")
	}
	s.Add("jobs", flags.Count(&c.Jobs, 0), "use at most `N` cores (default all)")
	s.BoolVarP(&c.Quiet, "quiet", "q", c.Quiet, "write only errors to standard error")
	s.BoolVarP(&c.Verbose, "verbose", "v", c.Verbose, "also write timings to standard error")
	s.BoolVar(&c.LogJSON, "log-json", c.LogJSON, "write standard error as JSON lines")
	return s.FlagSet
}

var specsHelp = map[Job]string{
	RunJob:     "the `SPECS` to run, as name:key=value, or a family, or all (default " + strategies.Default + ")",
	CompareJob: "the `SPECS` to compare, as name:key=value, or a family, or all (default " + strategies.Default + ")",
	SweepJob:   "the `GRID`: specs whose values may be lists or ranges; may be repeated",
	RegretJob:  "the `SPECS` to run, in which horizon=T means each horizon (default those that suit the model)",
	NextJob:    "the strategy's `SPEC`, as name:key=value",
}

func (c *Config) readingFlags(s flags.Set) {
	kinds := []string{"auto", "prices", "relatives", "returns", "percent", "log-returns"}
	s.AddP("data", "d", flags.Paths(&c.Data),
		"the `PATH` of a file, of a folder with one file per asset, or - for standard input; may be repeated")
	s.Add("kind", flags.Text(&c.Kind, data.ParseKind), "the `KIND` of the numbers: "+strings.Join(kinds, ", ")).Choices(kinds...)
	s.StringVar(&c.Column, "column", c.Column, "the `NAME` of the value's column, its number from 1, or all to make each column an asset")
	s.StringVar(&c.DateColumn, "date-column", c.DateColumn, "the `NAME` or number of the column of dates, or none")
	s.StringVar(&c.AssetColumn, "asset-column", c.AssetColumn, "the `NAME` or number of the column that names the assets, or none")
	s.StringArrayVar(&c.Where, "where", c.Where, "read only the rows with `COLUMN=VALUE`; may be repeated")
	s.StringArrayVar(&c.Missing, "missing", c.Missing, "a `TEXT` or number that means no value; may be repeated")
	s.StringVar(&c.Sheet, "sheet", c.Sheet, "the `NAME` or number of a workbook's sheet, or of a MATLAB file's variable")
	s.StringVar(&c.Encoding, "encoding", c.Encoding, "the `NAME` of the text's encoding, such as gbk or shift_jis")
	s.Add("date-format", flags.Optional(&c.DateFormat, data.ParseDateOrder), "the `ORDER` of dates that leave it open: dmy, mdy or ymd").
		Choices("dmy", "mdy", "ymd")
	s.Add("decimal", flags.Optional(&c.Decimal, data.ParseDecimal), "the decimal `MARK` of numbers that leave it open: point or comma").
		Choices("point", "comma")
	s.Add("dividends", flags.Optional(&c.Dividends, data.ParseDividends),
		"`WHAT` to do with a column of dividends beside a close: add them, or take them as included").
		Choices("add", "included")
	s.Add("delisting-return", flags.Pointer(&c.DelistingReturn, data.ParseDelistingReturn),
		"the `RETURN` of a delisting for cause for which CRSP gives none, such as -30%")
	s.StringVar(&c.Traded, "traded", c.Traded, "the money traded, as a `PRODUCT` of columns and numbers such as vol*close*100")
	s.StringSliceVar(&c.Assets, "assets", c.Assets, "use only these assets: `A,B`")
	s.StringSliceVar(&c.Exclude, "exclude", c.Exclude, "leave out these assets: `A,B`")
	s.StringVar(&c.From, "from", c.From, "leave out rows before this `DATE`, or period if there are no dates")
	s.StringVar(&c.To, "to", c.To, "leave out rows after this `DATE`, or period")
	s.Add("delist-after", flags.Optional(&c.DelistAfter, flags.AtLeast(1)), "delist an asset at its `N`th close without a price")
	s.Add("periods-per-year", flags.Optional(&c.PeriodsPerYear, quantity.ParsePeriodsPerYear),
		"annualise by `N` (default from the dates, or 252)")
}

func parseRiskFree(typed string) (RiskFree, error) {
	if typed != "" && quantity.IsFileNotRate(typed) {
		return RiskFree{File: typed}, nil
	}
	rate, err := quantity.ParseRiskFreeRate(typed)
	return RiskFree{Rate: rate, Zero: rate == 0}, err
}

func parseBorrowFee(typed string) (BorrowFee, error) {
	if typed != "" && quantity.IsFileNotRate(typed) {
		return BorrowFee{File: typed}, nil
	}
	rate, err := quantity.ParseYearlyCost(typed)
	return BorrowFee{Rate: rate}, err
}

func parseLong(typed string) (*float64, error) {
	size, err := quantity.ParseExposure(typed)
	return &size, err
}

func formatLong(size *float64) string { return quantity.FormatRate(*size) }
