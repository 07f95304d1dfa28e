package research

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/metrics"
)

// A Score is what a sweep keeps of one setting.
type Score struct {
	metrics.Core
	LogWealth, Turnover, RegretBound float64
	// Skewness and Kurtosis are those of the period returns. Kurtosis is 3 for a normal distribution.
	Skewness, Kurtosis float64
	// Lead is the t statistic of the mean log return over the benchmark's, or 0 if that was not tested.
	Lead float64
}

func newScore(o *engine.Outcome, basis metrics.Basis) Score {
	count := float64(len(o.Growth))
	sum := vec.Sum(o.Growth)
	second, third, fourth := vec.Powers(o.Growth, sum/count)
	variance := second / count
	return Score{
		Core: metrics.Summarize(o.Growth, basis), LogWealth: o.LogWealth, Turnover: o.Turnover, RegretBound: o.RegretBound,
		Skewness: third / count / (variance * math.Sqrt(variance)), Kurtosis: fourth / count / (variance * variance),
	}
}

// Columns returns the metrics that a sweep has of every setting.
func Columns() []metrics.Metric {
	return append(metrics.Select(
		"final_wealth", "log_wealth", "regret", "regret_bound", "cagr", "volatility",
		"sharpe", "sortino", "max_drawdown", "calmar", "turnover",
	), metrics.DeflatedSharpe())
}

// Figures returns a setting's figures for [Columns].
func (r *Result) Figures(setting int) metrics.Figures {
	return r.figures(&r.Scores[setting], r.DeflatedSharpe(setting))
}

// FiguresOf is [Result.Figures] for what the settings are compared with.
func (r *Result) FiguresOf(o *engine.Outcome) metrics.Figures {
	return r.figures(new(newScore(o, r.Basis)), math.NaN())
}

// WalkForwardFigures is [Result.FiguresOf] for the walk-forward's account or its benchmark. They have no regret if
// they open later than bcrp.
func (r *Result) WalkForwardFigures(o *engine.Outcome) metrics.Figures {
	f := r.figures(new(newScore(o, r.WalkForward.Basis)), math.NaN())
	if r.WalkForward.Opening > r.Rules.ScoreFrom {
		f.Regret = math.NaN()
	}
	return f
}

func (r *Result) figures(s *Score, deflatedSharpe float64) metrics.Figures {
	return metrics.Figures{
		Core: s.Core, FinalWealth: metrics.Exp(s.LogWealth), Turnover: s.Turnover, DeflatedSharpe: deflatedSharpe,
		Regret: engine.Regret(r.Hindsight.LogWealth, s.LogWealth), RegretBound: s.RegretBound,
	}
}
