package research

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/metrics"
)

// A Ranking is the measure that orders settings or strategies. The zero value is the default, which in a sweep is
// the Sharpe ratio.
type Ranking int

// Some of the rankings. The first three can also be worked out from sums over folds.
const (
	BySharpe Ranking = iota + 1
	BySortino
	ByWealth
	ByDeflatedSharpe
	byTurnover
	byRegretBound
)

type measure struct {
	name, column string
	inFolds      Ranking
	sign         float64 // -1 where lower is better
	of           func(r *Result, s *Score) float64
}

var measures = []measure{
	{"sharpe", "sharpe", BySharpe, 1, sharpeRatio},
	BySharpe:         {"sharpe", "sharpe", BySharpe, 1, sharpeRatio},
	BySortino:        {"sortino", "sortino", BySortino, 1, func(_ *Result, s *Score) float64 { return orRiskless(s.Sortino, s.Sharpe) }},
	ByWealth:         {"wealth", "final_wealth", ByWealth, 1, logWealth},
	ByDeflatedSharpe: {"deflated_sharpe", "deflated_sharpe", BySharpe, 1, (*Result).deflatedZ},
	byTurnover:       {"turnover", "turnover", BySharpe, -1, func(_ *Result, s *Score) float64 { return s.Turnover }},
	byRegretBound:    {"regret_bound", "regret_bound", BySharpe, -1, func(_ *Result, s *Score) float64 { return s.RegretBound }},
	{"log_wealth", "log_wealth", ByWealth, 1, logWealth},
	{"cagr", "cagr", ByWealth, 1, logWealth},
	{"regret", "regret", ByWealth, -1, func(_ *Result, s *Score) float64 { return -s.LogWealth }}, // bcrp's wealth is the same for all
	{"calmar", "calmar", BySharpe, 1, func(_ *Result, s *Score) float64 { return orRiskless(s.Calmar, s.CAGR) }},
	{"drawdown", "max_drawdown", BySharpe, -1, func(_ *Result, s *Score) float64 { return s.MaxDrawdown }},
	{"volatility", "volatility", BySharpe, -1, func(_ *Result, s *Score) float64 { return s.Volatility }},
}

func sharpeRatio(_ *Result, s *Score) float64 { return s.Sharpe }
func logWealth(_ *Result, s *Score) float64   { return s.LogWealth }

// orRiskless returns a ratio, or +Inf if the ratio is undefined because there was a gain and never a loss.
func orRiskless(ratio, gain float64) float64 {
	if math.IsNaN(ratio) && gain > 0 {
		return math.Inf(1)
	}
	return ratio
}

// RankingNames returns what [ParseRanking] reads, besides the names of columns.
func RankingNames() []string { return convert(measures[1:], func(m measure) string { return m.name }) }

// ParseRanking reads one of [RankingNames], or the name of a column of a sweep's summary.
func ParseRanking(text string) (Ranking, error) {
	name := strings.ReplaceAll(strings.ToLower(text), "-", "_")
	if i := slices.IndexFunc(measures[1:], func(m measure) bool { return name == m.name || name == m.column }); i >= 0 {
		return Ranking(i + 1), nil
	}
	return 0, fmt.Errorf("%q is not a measure to rank by; choose from %s", text, strings.Join(RankingNames(), ", "))
}

// String returns the name of the measure's column.
func (k Ranking) String() string { return measures[k].column }

// Metric returns the measure's column.
func (k Ranking) Metric() metrics.Metric { return metrics.Find(Columns(), k.String()) }

// Sign is 1 if a higher measure ranks higher, and -1 if a lower one does.
func (k Ranking) Sign() float64 { return measures[k].sign }

// IsWealth reports that the measure ranks as the final wealth does.
func (k Ranking) IsWealth() bool { return measures[k].inFolds == ByWealth }

// InFolds returns the ranking that PBO and a walk-forward by folds use in place of k, and whether the two always agree.
func (k Ranking) InFolds() (_ Ranking, same bool) {
	folds := measures[k].inFolds
	return folds, folds.String() == k.String() || folds == ByWealth
}

// InWindows is [Ranking.InFolds] for a walk-forward by [Windows]. A stretch of one setting's history has no regret
// bound and no deflated Sharpe ratio.
func (k Ranking) InWindows() (_ Ranking, same bool) {
	if folds, same := k.InFolds(); same || k == ByDeflatedSharpe || k == byRegretBound {
		return folds, same
	}
	return k, true
}

// Criterion is the measure that ranks a setting, signed so that higher is better.
// It is -Inf after a total loss, or if the measure is not defined.
func (r *Result) Criterion(setting int) float64 {
	return r.RankBy.criterion(r, &r.Scores[setting])
}

// Criterion is [Result.Criterion] of a strategy in a run, by any ranking but [ByDeflatedSharpe].
func (k Ranking) Criterion(f *metrics.Figures) float64 {
	return k.criterion(nil, &Score{Core: f.Core, LogWealth: f.FinalWealth.Log(), Turnover: f.Turnover, RegretBound: f.RegretBound})
}

func (k Ranking) criterion(r *Result, s *Score) float64 {
	if m := k.Sign() * measures[k].of(r, s); !math.IsNaN(m) && !math.IsInf(s.LogWealth, -1) {
		return m
	}
	return math.Inf(-1)
}

// Top returns up to so many settings, from the highest criterion down. Of those that tie, the earlier is first.
// Those that failed are left out.
func (r *Result) Top(most int) (leaders []int) {
	for setting := range r.Scores {
		if r.Failure(setting) != "" {
			continue
		}
		criterion := r.Criterion(setting)
		at := len(leaders)
		for at > 0 && r.Criterion(leaders[at-1]) < criterion {
			at--
		}
		if at < most {
			leaders = slices.Insert(leaders, at, setting)[:min(len(leaders)+1, most)]
		}
	}
	return leaders
}
