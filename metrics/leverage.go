package metrics

// Financing is what an account held on each side, and what it paid to borrow.
type Financing struct {
	// MeanGross, MaxGross and MeanNet are exposures, as shares of wealth.
	MeanGross, MaxGross, MeanNet float64
	// LongReturn and ShortReturn are yearly.
	LongReturn, ShortReturn  float64
	BorrowPaid, InterestPaid Number
}

// Leverage returns the metrics that only a run with short sales or leverage has.
func Leverage() []Metric {
	return []Metric{
		{"mean_gross_exposure", "Mean gross",
			"The long positions plus the short ones, as a share of wealth after trading, averaged over the periods up to any total loss.",
			Percent, func(f *Figures) Number { return NumberOf(f.MeanGross) }},
		{"max_gross_exposure", "Max gross", "The highest gross exposure, after a trade or after prices moved.",
			Percent, func(f *Figures) Number { return NumberOf(f.MaxGross) }},
		{"mean_net_exposure", "Mean net", "The long positions less the short ones, averaged as the gross exposure is.",
			Percent, func(f *Figures) Number { return NumberOf(f.MeanNet) }},
		{"long_return", "Long return",
			"The mean of what the long positions earned above the risk-free rate, before costs and as a share of wealth, " +
				"times the periods in a year.",
			Percent, func(f *Figures) Number { return NumberOf(f.LongReturn) }},
		{"short_return", "Short return",
			"The same for the short positions, which gain when their assets return less than the risk-free rate.",
			Percent, func(f *Figures) Number { return NumberOf(f.ShortReturn) }},
		{"borrow_paid", "Borrow paid", "The sum of all fees on short positions, in units of the starting wealth.",
			Wealth, func(f *Figures) Number { return f.BorrowPaid }},
		{"interest_paid", "Interest paid",
			"The sum of all interest on borrowed cash, at the risk-free rate plus the margin spread, in units of the starting wealth.",
			Wealth, func(f *Figures) Number { return f.InterestPaid }},
	}
}
