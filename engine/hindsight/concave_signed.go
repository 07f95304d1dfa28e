package hindsight

import (
	"iter"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/engine/internal/account"
	"example.com/backtest/internal/cost"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// signedPeriodsTo is [holdingPeriodsTo] with short sales or leverage. Its rows are not scaled.
//
// Borrow fees are paid from cash in each period, and so cost the interest on them until the next trade. That includes the
// margin spread once the cash has run out, which depends on the weights. Cash grows at the lower of its two rates if
// it is positive and at the higher if it is negative, so any other choice can only overstate the wealth. The table makes
// the choice that is right for some likely weights.
func signedPeriodsTo(s *engine.Simulator, closes []int, likely []float64) iter.Seq[simplex.SignedTable] {
	return func(yield func(simplex.SignedTable) bool) {
		b, next := newSignedRows(s, likely), 0
		for p := range heldPeriods(s) {
			b.add(p)
			if p.start+1 != closes[next] {
				continue
			}
			next++
			if !yield(b.table()) || next == len(closes) {
				return
			}
		}
	}
}

// signedRows builds a [simplex.SignedTable] with a row for each trade.
type signedRows struct {
	sim   *engine.Simulator
	years []float64 // by period
	// daily has the relatives of a run without a schedule, and long those of any other.
	daily          simplex.Table
	long, short    *tradeRows // short is nil without borrow fees
	lent, borrowed []float64

	// By market column: the yearly borrow fees, and those of a period of feeYears.
	yearlyFees, fees []float64
	feeYears         float64
	likely           []float64
	likelyCash       float64 // as a share of the wealth at the last trade

	// By asset of the last trade: its price relative since then, the fees on a short position of 1 with their interest,
	// and whether it has been delisted.
	prices, paid []float64
	closed       []bool
}

func newSignedRows(s *engine.Simulator, likely []float64) *signedRows {
	b := &signedRows{sim: s, years: s.Market().PeriodYears(), likely: likely}
	if s.Uses().Has(engine.Scheduled) {
		b.long = newTradeRows(s)
	} else {
		b.daily = HoldingPeriods(s)
	}
	if s.Rules().HasBorrowFees() {
		b.short, b.yearlyFees, b.fees = newTradeRows(s), s.Rules().BorrowFees(s.Market().Assets), make([]float64, len(likely))
	}
	return b
}

func (b *signedRows) table() simplex.SignedTable {
	t := simplex.SignedTable{Lent: b.lent, Borrowed: b.borrowed}
	if b.long != nil {
		t.Long = b.long.table()
	} else {
		t.Long = b.daily.Head(len(b.lent))
	}
	if b.short != nil {
		t.Short = new(b.short.table())
	}
	return t
}

// open starts the row of a trade.
func (b *signedRows) open(size int) {
	b.lent, b.borrowed = append(b.lent, 1), append(b.borrowed, 1)
	b.prices, b.paid, b.closed = vec.Resize(b.prices, size), vec.Resize(b.paid, size), vec.Resize(b.closed, size)
	vec.Fill(b.prices, 1)
	clear(b.paid)
	clear(b.closed)
	b.likelyCash = 1 - vec.Sum(b.likely)
}

func (b *signedRows) add(p heldPeriod) {
	if p.trades {
		b.open(p.bought.Size)
	} else if p.start == p.listed.Start {
		b.close(p)
	}
	lending := 1.0
	if growth := b.sim.CashGrowth(); growth != nil {
		lending = growth[p.start]
	}
	borrowing, assumed := lending+cost.RatePer(b.sim.Rules().MarginSpread, b.years[p.start]), lending
	if b.short != nil {
		if !p.trades && b.likelyCash < account.Negligible {
			assumed = borrowing
		}
		b.payFees(p, assumed)
	}
	b.lent[len(b.lent)-1] *= assumed
	b.borrowed[len(b.borrowed)-1] *= borrowing

	for i := 0; p.listed != p.bought && i < len(b.closed); i++ {
		if b.closed[i] {
			p.relatives[i] = lending
		}
	}
	vec.Product(b.prices, b.prices, p.relatives, 1)
	if b.long != nil {
		copy(b.long.of(p, 0), b.prices)
	}
	if b.short != nil {
		vec.AddScaled(b.short.of(p, 0), b.prices, b.paid, 1, 0)
	}
}

// close marks the assets that are delisted between trades. Their value is cash from then on.
func (b *signedRows) close(p heldPeriod) {
	for _, column := range p.listed.DelistedColumns {
		if i, held := slices.BinarySearch(p.bought.Columns, column); held {
			b.closed[i] = true
		}
	}
}

// payFees adds a period's fees, given the growth of cash in it.
func (b *signedRows) payFees(p heldPeriod, growth float64) {
	if years := b.years[p.start]; years != b.feeYears {
		b.feeYears = years
		for column, fee := range b.yearlyFees {
			b.fees[column] = cost.RatePer(fee, years)
		}
	}
	b.likelyCash *= growth
	for i, column := range p.bought.Columns {
		fee := b.fees[column] * b.prices[i]
		if b.closed[i] {
			fee = 0
		}
		b.paid[i] = b.paid[i]*growth + fee
		b.likelyCash += fee * min(b.likely[column], 0)
	}
}
