package metrics

import "slices"

// Figures holds all that the catalogue reports of one strategy.
type Figures struct {
	Core
	Comparison
	Tail
	Financing
	LongestDrawdown int
	FinalWealth     Number

	// The other fields do not follow from growth alone, so [Measure] leaves them to the caller.
	Regret, RegretBound, Turnover, EffectiveAssets, BreakEvenFee float64
	DeflatedSharpe                                               float64
	SwitchingRegret, SwitchingBound, RegretDeviation, Exponent   float64
	MeanCash                                                     float64
	HaltedTrades                                                 int
	Horizon                                                      int
	FeesPaid, CostlyWealth, LateWealth                           Number
	ImpactPaid, MaxParticipation, BreakEvenSize                  float64
}

// CostlyFee is the fee at which [Figures] gives CostlyWealth.
const CostlyFee = 0.005

// Measure fills the figures that follow from growth, and from the benchmark's, which may be nil.
func Measure(growth, benchmark []float64, basis Basis) Figures {
	return Figures{
		Core: Summarize(growth, basis), Comparison: Compare(growth, benchmark, basis), Tail: WorstPeriods(growth),
		LongestDrawdown: LongestDrawdown(growth), FinalWealth: Compound(growth),
	}
}

// A Metric is a column of a table of strategies.
type Metric struct {
	// Name is for programs, and Title for people.
	Name, Title string
	Definition  string
	Display     Display
	Of          func(*Figures) Number
}

// Text returns the metric of a strategy, rounded for people.
func (m Metric) Text(f *Figures) string { return m.Display.Text(m.Of(f)) }

// Select returns the metrics of the given names, from [Catalogue], [Impact] and [Leverage].
func Select(names ...string) (chosen []Metric) {
	all := slices.Concat(Catalogue(), Impact(), Leverage())
	for _, name := range names {
		chosen = append(chosen, Find(all, name))
	}
	return chosen
}

// Find returns the metric of a name. It panics if there is none.
func Find(among []Metric, name string) Metric {
	for _, m := range among {
		if m.Name == name {
			return m
		}
	}
	panic("metrics: no metric is named " + name)
}

// Names returns the name of each metric.
func Names(all []Metric) (names []string) {
	for _, m := range all {
		names = append(names, m.Name)
	}
	return names
}

// Catalogue returns every metric, in the order of the columns of summary.csv.
func Catalogue() []Metric {
	return []Metric{
		{"final_wealth", "Final wealth", "What a starting wealth of 1 grew to, after costs.",
			Wealth, func(f *Figures) Number { return f.FinalWealth }},
		{"log_wealth", "Log wealth", "The natural logarithm of the final wealth.",
			Decimal, func(f *Figures) Number { return NumberOf(f.FinalWealth.Log()) }},
		{"regret", "Regret",
			"The log wealth of bcrp, the fixed weights chosen in hindsight, less the strategy's. " +
				"It is negative if the strategy did better.",
			Decimal, func(f *Figures) Number { return NumberOf(f.Regret) }},
		{"regret_bound", "Regret bound",
			"The most regret that the strategy's theorem allows. It is given only where the theorem covers the run.",
			Decimal, func(f *Figures) Number { return NumberOf(f.RegretBound) }},
		{"cagr", "CAGR", "The compound annual growth rate: the final wealth to the power of one over the number of years, less 1.",
			Percent, func(f *Figures) Number { return NumberOf(f.CAGR) }},
		{"volatility", "Volatility", "The sample standard deviation of the returns, times the square root of the periods in a year.",
			Percent, func(f *Figures) Number { return NumberOf(f.Volatility) }},
		{"sharpe", "Sharpe",
			"The mean return above the risk-free rate, over the sample standard deviation of that difference, " +
				"times the square root of the periods in a year.",
			Decimal, func(f *Figures) Number { return NumberOf(f.Sharpe) }},
		{"sortino", "Sortino",
			"Like the Sharpe ratio, but over the root mean square, across all periods, of the shortfall below the risk-free rate.",
			Decimal, func(f *Figures) Number { return NumberOf(f.Sortino) }},
		{"max_drawdown", "Max drawdown", "The largest fall of wealth from a peak, as a share of that peak. The starting wealth is a peak.",
			Percent, func(f *Figures) Number { return NumberOf(f.MaxDrawdown) }},
		{"calmar", "Calmar", "The compound annual growth rate over the maximum drawdown.",
			Decimal, func(f *Figures) Number { return NumberOf(f.Calmar) }},
		{"turnover", "Turnover",
			"The mean share of wealth that moves at a close: half the sum of the absolute changes in weight. " +
				"The first purchase is left out.",
			Percent, func(f *Figures) Number { return NumberOf(f.Turnover) }},
		{"mean_excess_return", "Excess return", "The mean return above the benchmark's, times the periods in a year.",
			Percent, func(f *Figures) Number { return NumberOf(f.ExcessReturn) }},
		{"alpha", "Alpha",
			"The intercept of the least-squares line of the returns on the benchmark's, both above the risk-free rate, " +
				"times the periods in a year.",
			Percent, func(f *Figures) Number { return NumberOf(f.Alpha) }},
		{"beta", "Beta", "The slope of the least-squares line of the returns on the benchmark's.",
			Decimal, func(f *Figures) Number { return NumberOf(f.Beta) }},
		{"alpha_t_statistic", "t statistic", "Alpha over its ordinary least-squares standard error.",
			Decimal, func(f *Figures) Number { return NumberOf(f.AlphaT) }},
		{"alpha_p_value", "p-value",
			"The chance of a t statistic this far from 0, either way, if the true alpha were 0. " +
				"It assumes independent errors of one variance, and does not allow for how many strategies were tried.",
			Probability, func(f *Figures) Number { return NumberOf(f.AlphaP) }},
		{"information_ratio", "Information ratio",
			"The mean return above the benchmark's, over the sample standard deviation of that difference, " +
				"times the square root of the periods in a year.",
			Decimal, func(f *Figures) Number { return NumberOf(f.InformationRatio) }},
		{"win_rate", "Win rate",
			"The share of periods with a higher return than the benchmark's. It is not defined if the two never differ.",
			Percent, func(f *Figures) Number { return NumberOf(f.WinRate) }},
		{"value_at_risk", "Value at risk", "The least loss among the worst 5% of periods, their number rounded up.",
			Percent, func(f *Figures) Number { return NumberOf(f.ValueAtRisk) }},
		{"expected_shortfall", "Expected shortfall", "The mean loss of the worst 5% of periods, their number rounded up.",
			Percent, func(f *Figures) Number { return NumberOf(f.ExpectedShortfall) }},
		{"longest_drawdown", "Longest drawdown", "The most periods in a row that ended below an earlier peak.",
			Count, func(f *Figures) Number { return NumberOf(float64(f.LongestDrawdown)) }},
		{"fees_paid", "Fees paid", "The sum of all fees, in units of the starting wealth.",
			Wealth, func(f *Figures) Number { return f.FeesPaid }},
		{"effective_assets", "Effective assets",
			"One over the sum of the squared shares of what is invested, averaged over the periods invested. " +
				"Equal weights in n assets, long or short, give n.",
			Decimal, func(f *Figures) Number { return NumberOf(f.EffectiveAssets) }},
		{"wealth_at_50bp", "Wealth at 50 bp", "The final wealth at a fee of 0.5%, in place of the run's own fees.",
			Wealth, func(f *Figures) Number { return f.CostlyWealth }},
		{"late_wealth", "One period late", "The final wealth with one more close of delay.",
			Wealth, func(f *Figures) Number { return f.LateWealth }},
		{"break_even_fee", "Break-even fee",
			"The fee at which the strategy ends level with the benchmark, which pays it too unless it is a reference series. " +
				"It is not defined if it is not ahead before fees, and counts as infinite if they are still ahead at 500 bp.",
			BasisPoints, func(f *Figures) Number { return NumberOf(f.BreakEvenFee) }},
		{"mean_cash", "Mean cash",
			"The mean share of wealth in cash, the asset CASH included, over the periods before any total loss. Borrowed cash is negative.",
			Percent, func(f *Figures) Number { return NumberOf(f.MeanCash) }},
		{"halted_trades", "Halted trades",
			"The closes at which a trade was cut short or lost, because an asset that it would have bought or sold was halted.",
			Count, func(f *Figures) Number { return NumberOf(float64(f.HaltedTrades)) }},
	}
}

// Impact returns the metrics that only a run with market impact has.
func Impact() []Metric {
	return []Metric{
		{"impact_paid", "Impact paid", "The sum of all that market impact cost, in units of the starting wealth.",
			Wealth, func(f *Figures) Number { return NumberOf(f.ImpactPaid) }},
		{"max_participation", "Max participation", "The largest share of an asset's mean volume that one trade took.",
			Percent, func(f *Figures) Number { return NumberOf(f.MaxParticipation) }},
		{"break_even_aum", "Break-even size",
			"The starting money at which the strategy ends level with the benchmark, " +
				"which pays for its impact too unless it is a reference series. " +
				"It is not defined if it is not ahead without impact, " +
				"and counts as infinite if they are still ahead at 10,000 times the run's size.",
			Money, func(f *Figures) Number { return NumberOf(f.BreakEvenSize) }},
	}
}

// Conventions returns the forms in which papers on online portfolio selection give three of the catalogue's metrics.
func Conventions() []Metric {
	return []Metric{
		{"mean_excess_return_per_period", "Excess return per period", "The mean return above the benchmark's, in one period.",
			Fine, func(f *Figures) Number { return NumberOf(f.PeriodExcessReturn) }},
		{"alpha_per_period", "Alpha per period", "Alpha over the periods in a year.",
			Fine, func(f *Figures) Number { return NumberOf(f.PeriodAlpha) }},
		{"alpha_one_sided_p_value", "One-sided p-value",
			"The chance of so high a t statistic if the true alpha were 0. " +
				"It assumes independent errors of one variance, and does not allow for how many strategies were tried.",
			Probability, func(f *Figures) Number { return NumberOf(f.OneSidedP()) }},
	}
}

// DeflatedSharpe returns the metric that only a sweep has, since it depends on all the settings tried.
func DeflatedSharpe() Metric {
	return Metric{
		"deflated_sharpe", "Deflated Sharpe",
		"The probability that the true Sharpe ratio is above the best that so many settings would show if none were better than " +
			"the benchmark.",
		Probability, func(f *Figures) Number { return NumberOf(f.DeflatedSharpe) },
	}
}

// Switching returns the metrics that only a run with best-switching has.
func Switching() []Metric {
	return []Metric{
		{"switching_regret", "Switching regret",
			"The log wealth of best-switching, the path through single assets chosen in hindsight, less the strategy's.",
			Decimal, func(f *Figures) Number { return NumberOf(f.SwitchingRegret) }},
		{"switching_bound", "Switching bound",
			"The most of that regret that the strategy's theorem allows. It is given only where the theorem covers the run.",
			Decimal, func(f *Figures) Number { return NumberOf(f.SwitchingBound) }},
	}
}

// RegretGrowth returns the metrics of an experiment on the growth of regret.
func RegretGrowth() []Metric {
	return []Metric{
		{"horizon", "Horizon", "The number of rounds played.", Count, func(f *Figures) Number { return NumberOf(float64(f.Horizon)) }},
		{"regret", "Mean regret", "The total loss less the comparator's, averaged over the seeds.",
			Significant, func(f *Figures) Number { return NumberOf(f.Regret) }},
		{"regret_sd", "Standard deviation", "The sample standard deviation of the regret over the seeds.",
			Significant, func(f *Figures) Number { return NumberOf(f.RegretDeviation) }},
		{"regret_bound", "Mean bound", "The most regret that the strategy's theorem allows, averaged over the seeds.",
			Significant, func(f *Figures) Number { return NumberOf(f.RegretBound) }},
		{"exponent", "Exponent",
			"The least-squares slope of the logarithm of the mean regret on that of the horizon, over all the horizons.",
			Decimal, func(f *Figures) Number { return NumberOf(f.Exponent) }},
	}
}
