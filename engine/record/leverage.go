package record

import "example.com/backtest/engine/internal/account"

// Leverage is what an account with short sales or borrowed cash held and paid. Exposures and returns are shares of
// wealth, and their means are over the periods up to any ruin.
type Leverage struct {
	MeanGross, MeanNet float64
	// MaxGross is the highest gross exposure, after a trade or after drift.
	MaxGross float64
	// LogBorrowPaid and LogInterestPaid are the logarithms of all that was paid to borrow shares and cash, in units of
	// the starting wealth. The interest is the risk-free rate and the margin spread.
	LogBorrowPaid, LogInterestPaid float64
	// LongReturn and ShortReturn are each side's mean return over the risk-free rate in a period, before borrow fees.
	LongReturn, ShortReturn float64
	// Long and Short hold the mean size of each side over the periods from one checkpoint to the next.
	Long, Short []float64
}

// leverage gathers a [Leverage].
type leverage struct {
	sums                 Leverage
	borrowFees, interest payments
	long, short, periods float64 // since the last checkpoint
}

// add takes a period's positions, given the log wealth after its trade.
func (l *leverage) add(p *account.Positions, logWealth float64) {
	s := &l.sums
	s.MeanGross += p.Long + p.Short
	s.MeanNet += p.Long - p.Short
	s.MaxGross = max(s.MaxGross, p.Long+p.Short, p.Drifted)
	s.LongReturn += p.LongReturn
	s.ShortReturn += p.ShortReturn
	if p.BorrowFee > 0 {
		l.borrowFees.add(p.BorrowFee, logWealth)
	}
	if p.Interest > 0 {
		l.interest.add(p.Interest, logWealth)
	}
	l.long += p.Long
	l.short += p.Short
}

func (l *leverage) endStep() {
	l.sums.Long = append(l.sums.Long, l.long/l.periods)
	l.sums.Short = append(l.sums.Short, l.short/l.periods)
	l.long, l.short, l.periods = 0, 0, 0
}

func (l *leverage) finish(periods float64) *Leverage {
	s := l.sums
	s.MeanGross /= periods
	s.MeanNet /= periods
	s.LongReturn /= periods
	s.ShortReturn /= periods
	s.LogBorrowPaid, s.LogInterestPaid = l.borrowFees.log(), l.interest.log()
	return &s
}
