package backtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/inputs"
	"example.com/backtest/internal/lineup"
	"example.com/backtest/option"
	"example.com/backtest/strategies"
)

// load reads the job's files, and lays the market out for the engine.
func (j *job) load(ctx context.Context) (err error) {
	defer j.console.Timed("reading")()
	j.inputs, err = inputs.Load(ctx, j.inputsRequest(), j.console)
	if err != nil {
		return err
	}
	if err := j.loadWeights(ctx); err != nil {
		return err
	}
	if err := j.chooseOpening(); err != nil {
		return err
	}
	j.sim, err = engine.NewSimulator(j.inputs.Market, j.inputs.Rules)
	if errors.Is(err, engine.ErrVolumes) {
		return fmt.Errorf("%s: %w", cmp.Or(j.Volumes, strings.Join(j.Data, ", "), "the market"), err)
	}
	return err
}

func (j *job) inputsRequest() inputs.Request {
	r := inputs.Request{
		Name: j.dataSet, Data: j.Data, Market: j.Market, Options: j.dataOptions(), Cash: j.Cash, Rules: j.tradingRules(),
		RiskFree: j.RiskFree.File, BorrowFees: j.BorrowFee.File, Members: j.Members, Groups: j.Groups, Limits: j.Limits,
	}
	if j.isGiven("factors") {
		r.Factors, r.HasRiskFree = j.Factors, j.isGiven("risk-free")
	}
	if j.isGiven("signal") {
		r.Signals = j.Signal
	}
	if j.isGiven("fees") {
		r.Fees = j.Fees
	}
	if j.wantsVolumes() {
		r.Volumes = j.Volumes
	}
	if j.isGiven("benchmark") && j.BenchmarkData == "" {
		r.SetAside = j.Benchmark
	}
	return r
}

func (j *job) dataOptions() data.Options {
	return data.Options{
		Kind: j.Kind, Column: j.Column, DateColumn: j.DateColumn, AssetColumn: j.AssetColumn, Where: j.Where, Sheet: j.Sheet,
		Missing: j.Missing, Encoding: j.Encoding, DateOrder: j.DateFormat, Decimal: j.Decimal,
		Dividends: j.Dividends, DelistingReturn: j.DelistingReturn, DelistAfter: j.DelistAfter, Traded: j.Traded,
		Assets: j.Assets, Exclude: j.Exclude, From: j.From, To: j.To, PeriodsPerYear: j.PeriodsPerYear,

		Stdin:           j.Stdin,
		Formats:         inputs.Formats(),
		ExcludeAbsent:   j.kind == NextJob && j.Holdings != "",
		NeedsLatest:     j.kind == NextJob,
		KeepPrices:      j.isGiven("capital"),
		KeepVolumes:     j.wantsVolumes() && j.Volumes == "",
		VolumesOptional: j.Impact == 0,
		SkipHash:        j.kind&(NextJob|SolveJob|InspectJob) != 0,
	}
}

// wantsVolumes reports whether the job may use volumes: for market impact, or in one of the user's own strategies.
func (j *job) wantsVolumes() bool {
	return j.kind&(SolveJob|InspectJob) == 0 && (j.Impact > 0 || len(j.Own)+len(j.Program)+len(j.Exec) > 0)
}

// tradingRules returns the rules that need no file.
func (j *job) tradingRules() engine.Rules {
	rules := engine.Rules{
		Schedule: j.Rebalance, Seed: *j.Seed, RiskFree: j.RiskFree.Rate, MaxWeight: j.MaxWeight,
		BorrowFee: j.BorrowFee.Rate, MarginSpread: j.MarginSpread,
	}
	if sides := j.sides(); sides != engine.LongOnly {
		rules.Exposure = &sides
	}
	if j.kind == SolveJob { // its portfolio trades freely and at no cost
		return rules
	}
	rules.Fee, rules.Impact, rules.AUM = j.Fee, j.Impact, j.AUM
	rules.Delay, rules.Band, rules.MaxTurnover = j.Delay, j.Band, j.MaxTurnover
	return rules
}

func (c *Config) sides() engine.Exposure { return engine.Exposure{Long: *c.Long, Short: c.Short} }

func (j *job) hasLimits() bool {
	return j.Limits != "" || max(j.MaxWeight, j.Band, j.MaxTurnover) > 0
}

// declare makes the job's lineup. Until the files of weights have been read, their rows are nil.
func (j *job) declare(ctx context.Context, weights [][]data.WeightsRow) (err error) {
	r := lineup.Request{
		Specs: j.Strategies, Own: j.Own, Program: j.Program, Weights: j.Weights, Exec: j.Exec,
		ExecTimeout: j.ExecTimeout, Neutral: j.sides().IsNeutral(),
	}
	if j.inputs != nil {
		r.Signals = j.inputs.Market.Signals
	} else {
		r.SignalsUnread = j.isGiven("signal") || j.kind == MergeJob || j.Market != nil && j.Market.Signals != nil
	}
	switch j.kind {
	case NextJob:
		r.Use = lineup.Alone
	case SweepJob, MergeJob:
		r.Use = lineup.Swept
	}
	j.lineup, err = lineup.New(ctx, r, weights)
	return err
}

// loadWeights reads any files of weights, and makes the lineup again with their rows and the market's signals.
func (j *job) loadWeights(ctx context.Context) error {
	if len(j.Weights)+len(j.inputs.Market.Signals) == 0 {
		return nil
	}
	weights, err := j.inputs.ReadWeights(j.Weights)
	if err != nil {
		return err
	}
	return j.declare(ctx, weights)
}

// chooseOpening opens the accounts at ScoreFrom or Tune, or else at the first close at which every strategy has had a target.
// That includes a strategy that is only the benchmark.
func (j *job) chooseOpening() (err error) {
	for flag, typed := range map[string]string{"score-from": j.ScoreFrom, "tune": j.Tune} {
		if j.isGiven(flag) {
			j.inputs.Rules.ScoreFrom, err = j.inputs.Opening(fieldOf(flag), typed)
			return err
		}
	}
	if j.kind == SolveJob {
		return nil
	}
	entries, err := j.lineup.Extremes()
	if err != nil {
		return err
	}
	entries = append(entries, lineup.Entries(j.benchmarkSpecs())...)
	j.opening, j.opensFor = engine.NewPreview(j.inputs.Market, j.inputs.Rules).Opening(entries)
	switch {
	case j.opening < j.inputs.Market.Periods():
		j.inputs.Rules.ScoreFrom = j.opening
	case j.kind != NextJob:
		return option.Errorf("%s has no target to trade before the data's last close, so no period is left to score; "+
			"check that its windows are shorter than the data and that its scores differ, or leave it out", j.opensFor)
	}
	return nil
}

// benchmark returns the entry to judge against, which may be one of the given entries.
func (j *job) benchmark(ctx context.Context, entries []engine.Entry) (engine.Entry, error) {
	return j.lineup.Benchmark(ctx, j.wantedBenchmark(), j.inputs, j.sim, entries)
}

// benchmarkSpecs holds the benchmark if the user named a strategy as that.
func (j *job) benchmarkSpecs() []strategies.Spec {
	if !j.isGiven("benchmark") {
		return nil
	}
	return j.lineup.BenchmarkSpecs(j.wantedBenchmark(), j.inputs.Market)
}

func (c *Config) wantedBenchmark() lineup.Benchmark {
	return lineup.Benchmark{Name: c.Benchmark, File: c.BenchmarkData, Switches: c.Switches}
}

// passOnNotes gives the strategies' notes to the user, and keeps them for the report.
func (j *job) passOnNotes() {
	for _, note := range j.sim.Notes() {
		j.console.Note("Note: " + note)
		j.inputs.Reading.Notes = append(j.inputs.Reading.Notes, note)
	}
}
