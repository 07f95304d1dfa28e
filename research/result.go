package research

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/metrics"
	"example.com/backtest/option"
)

// A Result is a finished sweep.
type Result struct {
	Market *data.Market
	Rules  engine.Rules
	Basis  metrics.Basis
	// Scores holds every setting in order.
	Scores []Score
	// Failures holds the settings that failed, in order.
	Failures []Failure
	// Winner is the index of the setting that RankBy puts first. A tie goes to the earliest setting.
	Winner int
	RankBy Ranking
	// WinnerInDetail is the winner played again, for how often its limits were binding and for its risk. It is nil
	// without limits, leverage or Unlevered.
	WinnerInDetail *engine.Outcome
	// Benchmark, EqualWeights (crp) and Hindsight (bcrp) are played under the same rules.
	Benchmark, EqualWeights, Hindsight *engine.Outcome
	// Unlevered is as in [engine.Result].
	Unlevered *engine.Outcome
	BCRP      engine.BCRP
	Halts     engine.Halts
	// ExpectedMaxSharpe is the yearly Sharpe ratio that the best of so many settings would reach if none were
	// truly better than the benchmark.
	ExpectedMaxSharpe float64
	// Validation is nil unless it was asked for and there are [MinValidatedPeriods].
	Validation *Validation
	// WalkForward is nil without Validation and without [Windows].
	WalkForward *WalkForward
}

// Validation holds the tests of whether a sweep's winner is luck.
type Validation struct {
	// PBO is the probability of backtest overfitting: how often the best setting in half of the periods
	// is below the median in the other half. It is NaN for a single setting.
	PBO float64
	// SPAPValue is the p-value of the hypothesis that no setting has a higher mean log return than the
	// benchmark. It is NaN if the benchmark lost everything.
	SPAPValue float64
	// MostSignificant is the setting with the clearest lead, which sets SPAPValue. WinnerPValue is the same test of the
	// winner's own lead, and is never lower.
	MostSignificant int
	WinnerPValue    float64
}

// Significance is the p-value under which a lead is not called luck.
const Significance = 0.05

// Combine joins the parts of all the shards of a sweep.
func (s Sweep) Combine(ctx context.Context, parts []*Part) (*Result, error) {
	all, err := s.join(parts)
	if err != nil {
		return nil, err
	}
	if err := s.checkSomeRan(all); err != nil {
		return nil, err
	}
	r := &Result{
		Market: s.Market, Rules: s.Rules, Basis: s.basis(), Scores: all.Scores, RankBy: s.RankBy,
		Failures: all.Failures, Benchmark: all.Benchmark, Halts: s.Simulator.Halts(),
	}
	if err := s.playComparisons(ctx, r); err != nil {
		return nil, err
	}
	r.ExpectedMaxSharpe = expectedMaxSharpe(r.Scores, metrics.Summarize(r.Benchmark.Growth, r.Basis).Sharpe)
	r.Winner = r.Top(1)[0]
	if s.Rules.HasLimits() || s.Rules.HasLeverage() || r.Unlevered != nil {
		entry, err := s.Grid.Entry(r.Winner)
		if err != nil {
			return nil, err
		}
		if r.WinnerInDetail, err = s.Simulator.Play(ctx, entry, engine.Recording{Detail: true}); err != nil {
			return nil, err
		}
	}
	if s.validates() {
		if r.Validation, err = s.validate(ctx, r, all); err != nil {
			return nil, err
		}
	}
	r.WalkForward, err = s.walkForward(ctx, all, r.Benchmark)
	return r, err
}

func (s Sweep) playComparisons(ctx context.Context, r *Result) (err error) {
	if r.Benchmark == nil {
		if r.Benchmark, err = s.playBenchmark(ctx); err != nil {
			return err
		}
	}
	if r.Benchmark.Label == engine.CashLabel {
		unlevered := s.Simulator.Unlevered()
		if r.Unlevered, err = unlevered.Play(ctx, unlevered.DefaultBenchmark(), engine.Recording{}); err != nil {
			return err
		}
	}
	if r.EqualWeights, err = s.Simulator.Play(ctx, engine.EqualWeights(r.Market), engine.Recording{}); err != nil {
		return err
	}
	if r.BCRP, err = hindsight.BCRP(ctx, s.Simulator); err != nil {
		return err
	}
	r.Hindsight, err = s.Simulator.Play(ctx, hindsight.Fixed(r.BCRP.Weights), engine.Recording{})
	return err
}

func (s Sweep) validate(ctx context.Context, r *Result, all *Part) (v *Validation, err error) {
	v = &Validation{SPAPValue: math.NaN(), WinnerPValue: math.NaN()}
	for i := range r.Scores {
		if r.Scores[i].Lead > r.Scores[v.MostSignificant].Lead {
			v.MostSignificant = i
		}
	}
	if !math.IsInf(r.Benchmark.LogWealth, -1) {
		v.SPAPValue = all.Maxima.pValue(r.Scores[v.MostSignificant].Lead)
		v.WinnerPValue = all.Maxima.pValue(r.Scores[r.Winner].Lead)
	}
	v.PBO, err = overfitting(ctx, all.Folds)
	return v, err
}

func (s Sweep) join(parts []*Part) (*Part, error) {
	if err := checkComplete(convert(parts, func(p *Part) Shard { return p.Shard })); err != nil {
		return nil, err
	}
	settings := s.Grid.Len()
	if settings == 0 {
		return nil, errors.New("the sweep has no settings")
	}
	for _, part := range parts {
		want := part.Shard.Len(settings)
		if len(part.Scores) != want || s.validates() && len(part.Folds) != want || len(part.Picks) != len(parts[0].Picks) {
			return nil, fmt.Errorf("shard %v holds %d settings, not %d; run it again", part.Shard, len(part.Scores), want)
		}
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	all := &Part{Scores: make([]Score, settings), Picks: noPicks(len(parts[0].Picks))}
	if s.validates() {
		all.Folds = make([]Folds, settings)
	}
	for _, part := range parts {
		for i, score := range part.Scores {
			all.Scores[part.Shard.setting(i)] = score
			if all.Folds != nil {
				all.Folds[part.Shard.setting(i)] = part.Folds[i]
			}
		}
		all.Benchmark = cmp.Or(all.Benchmark, part.Benchmark)
		all.TestBenchmark = cmp.Or(all.TestBenchmark, part.TestBenchmark)
		all.Picks.merge(part.Picks)
		all.Maxima.merge(part.Maxima)
		all.Failures = append(all.Failures, part.Failures...)
	}
	sortFailures(all.Failures)
	return all, nil
}

// checkComplete makes sure that each shard is there exactly once.
func checkComplete(shards []Shard) error {
	if len(shards) == 0 {
		return errors.New("there are no shards to merge")
	}
	count := shards[0].Count
	seen := map[int]bool{}
	for _, s := range shards {
		if s.Count != count {
			return option.Errorf("shards %v and %v divide the sweep differently; merge shards of one {Shard} I/N", shards[0], s)
		}
		if seen[s.Index] {
			return fmt.Errorf("shard %v is repeated; give each once", s)
		}
		seen[s.Index] = true
	}
	var missing []string
	for index := 1; index <= count; index++ {
		if !seen[index] {
			missing = append(missing, strconv.Itoa(index))
		}
	}
	if missing != nil {
		return option.Errorf("missing %d of %d shards: %.2000s; run each with {Shard} I/%[2]d and merge again",
			len(missing), count, strings.Join(missing, ","))
	}
	return nil
}
