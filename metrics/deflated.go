package metrics

// DeflatedSharpe returns the metric that only a sweep has, since it depends on all the settings tried.
func DeflatedSharpe() Metric {
	return Metric{
		"deflated_sharpe", "Deflated Sharpe",
		"The probability that the true Sharpe ratio is above the best that so many settings would show if none were better than the benchmark.",
		Probability, func(f *Figures) Number { return NumberOf(f.DeflatedSharpe) },
	}
}
