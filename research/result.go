package research

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/backtest/data"
	"example.com/backtest/engine"
)

// A Result is a finished sweep.
type Result struct {
	Market *data.Market
	Rules  engine.Rules
	// Scores holds every setting in order.
	Scores []Score
	// Winner is the index of the setting with the highest Sharpe ratio; of the first, if several tie.
	Winner int
	// BuyAndHold and BCRP are the benchmarks, under the same rules.
	BuyAndHold, BCRP *engine.Outcome
	// Gap is the certified gap of the BCRP.
	Gap float64
	// LuckySharpe is the yearly Sharpe ratio that the best of so many settings would reach without skill.
	LuckySharpe float64
	// Validation is nil unless it was asked for and there are [MinValidatedPeriods].
	Validation *Validation
}

// Validation holds the tests of whether a sweep's winner is luck.
type Validation struct {
	// PBO is the probability of backtest overfitting: how often the best setting in half of the periods
	// is below the median in the other half. It is NaN for a single setting.
	PBO float64
	// SPAPValue is the p-value of the hypothesis that no setting has a higher mean return than buy-and-hold.
	SPAPValue float64
	// Leader is the setting with the clearest lead, which sets SPAPValue. WinnerPValue is the same test of the
	// winner's own lead, and is never lower.
	Leader       int
	WinnerPValue float64
	// WalkForward holds the best setting so far, picked anew at each of Switches.
	WalkForward *engine.Outcome
	Switches    []Switch
}

// Significance is the p-value under which a winner is not called luck.
const Significance = 0.05

// Lucky reports that luck explains every setting's lead over buy-and-hold.
func (v *Validation) Lucky() bool { return v.SPAPValue >= Significance }

// Combine joins the parts of all the shards of a sweep.
func (s Sweep) Combine(ctx context.Context, parts []*Part) (*Result, error) {
	all, err := s.join(parts)
	if err != nil {
		return nil, err
	}
	best, err := s.Simulator.BCRP(ctx)
	if err != nil {
		return nil, err
	}
	r := &Result{Market: s.Simulator.Market(), Rules: s.Simulator.Rules(), Scores: all.Scores, Gap: best.Gap, LuckySharpe: luckySharpe(all.Scores)}
	for i := range r.Scores {
		if r.Scores[i].Merit() > r.Scores[r.Winner].Merit() {
			r.Winner = i
		}
	}
	if r.BCRP, err = s.Simulator.Play(ctx, best.Entry(), engine.Recording{}); err != nil {
		return nil, err
	}
	if r.BuyAndHold, err = s.buyAndHold(ctx); err != nil || !s.validates() {
		return r, err
	}
	v, periods := &Validation{WinnerPValue: all.Chance.pValue(r.Scores[r.Winner].Lead)}, s.Simulator.Periods()
	for i := range r.Scores {
		if r.Scores[i].Lead > r.Scores[v.Leader].Lead {
			v.Leader = i
		}
	}
	v.SPAPValue = all.Chance.pValue(r.Scores[v.Leader].Lead)
	if v.PBO, err = overfitting(ctx, all.Folds); err != nil {
		return nil, err
	}
	v.Switches = pickForward(all.Folds, r.Rules.ScoreFrom, periods)
	v.WalkForward, err = s.walkForward(ctx, "walk-forward", v.Switches)
	r.Validation = v
	return r, err
}

func (s Sweep) join(parts []*Part) (*Part, error) {
	shards := make([]Shard, len(parts))
	for i, part := range parts {
		shards[i] = part.Shard
	}
	if err := checkComplete(shards); err != nil {
		return nil, err
	}
	settings := s.Settings.Len()
	for _, part := range parts {
		if want := part.Shard.Len(settings); len(part.Scores) != want || s.validates() && len(part.Folds) != want {
			return nil, fmt.Errorf("shard %v holds %d settings, not %d; run it again", part.Shard, len(part.Scores), want)
		}
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	all := &Part{Scores: make([]Score, settings)}
	if s.validates() {
		all.Folds = make([]Folds, settings)
	}
	for _, part := range parts {
		for i, score := range part.Scores {
			if all.Scores[part.Shard.setting(i)] = score; all.Folds != nil {
				all.Folds[part.Shard.setting(i)] = part.Folds[i]
			}
		}
		all.Chance.merge(part.Chance)
	}
	return all, nil
}

// checkComplete makes sure that each shard is there exactly once.
func checkComplete(shards []Shard) error {
	if len(shards) == 0 {
		return errors.New("there are no shards to merge")
	}
	count, seen := shards[0].Count, map[int]bool{}
	for _, s := range shards {
		if s.Count != count {
			return fmt.Errorf("shards %v and %v divide the sweep differently; merge shards of one --shard I/N", shards[0], s)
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
		return fmt.Errorf("missing %d of %d shards: %.2000s; run each with --shard I/%[2]d and merge again", len(missing), count, strings.Join(missing, ","))
	}
	return nil
}
