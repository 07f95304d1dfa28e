package engine

import (
	"iter"
	"slices"

	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// The concave problem maximises Σ log(w·x) over fixed weights w, where x holds the relatives from one
// trade to the next. It knows of listings, the schedule and the feasible set, but not of costs, halts or limits on trades.

// isConcave reports whether the log wealth of any fixed weights is exactly that sum.
func (s *Simulator) isConcave() bool {
	opening, periods := s.rules.ScoreFrom, s.market.Periods()
	if s.limits != nil && !s.timeline.isWhole() {
		return false // an absent asset's weight may take the others past their limits
	}
	if s.rules.hasCosts() || s.rules.limitsTrades() || s.underflowFrom != never && !s.tradesAlways() {
		return false
	}
	for now := opening; now < periods; now++ {
		if s.timetable.trades[now] && len(s.timeline.halted(now)) > 0 {
			return false
		}
	}
	// A delayed target misses a change of assets, and a sale between trades is reinvested in what is held.
	for e := s.timeline.first.next; e != nil && e.start < periods; e = e.next {
		if s.rules.Delay > 0 || e.start > opening && len(e.delisted) > 0 && !s.timetable.trades[e.start] {
			return false
		}
	}
	return true
}

func (s *Simulator) tradesAlways() bool {
	return !slices.Contains(s.timetable.trades[s.rules.ScoreFrom:s.market.Periods()], false)
}

// HoldingPeriods returns a row for each scored trade: the listed assets' relatives until the next, or a
// positive multiple of them.
func (s *Simulator) HoldingPeriods() (all simplex.Table) {
	for table := range s.holdingPeriodsTo([]int{s.market.Periods()}) {
		all = table
	}
	return all
}

// holdingPeriodsTo yields the holding periods up to each of some ascending closes, the last of them cut
// short there, and the logarithm of all that their rows were divided by. A table lasts until the next.
func (s *Simulator) holdingPeriodsTo(closes []int) iter.Seq2[simplex.Table, float64] {
	if !s.tradesAlways() {
		return s.compoundTo(closes)
	}
	opening, table := s.rules.ScoreFrom, simplex.NewTable(len(s.market.Assets))
	for e := s.timeline.first; e != nil; e = e.next {
		if e.end > opening {
			table = table.Append(e.columns, e.rows[max(opening-e.start, 0)*e.size:])
		}
	}
	return func(yield func(simplex.Table, float64) bool) {
		for _, end := range closes {
			if !yield(table.Head(end-opening), 0) {
				return
			}
		}
	}
}

func (s *Simulator) compoundTo(closes []int) iter.Seq2[simplex.Table, float64] {
	return func(yield func(simplex.Table, float64) bool) {
		var (
			earlier     = simplex.NewTable(len(s.market.Assets))
			scale       = vec.NewCompound()
			e, bought   = s.timeline.first, s.timeline.first // the epochs of this close and of the last trade
			rows, moves []float64                            // the rows of the trades in bought
		)
		for now, next := s.rules.ScoreFrom, 0; next < len(closes); now++ {
			for now >= e.end {
				e = e.next
			}
			if s.timetable.trades[now] {
				if e != bought {
					earlier, bought, rows = earlier.Append(bought.columns, slices.Clip(rows)), e, nil
				}
				rows = slices.Grow(rows, e.size)[:len(rows)+e.size]
				vec.Fill(rows[len(rows)-e.size:], 1)
			}
			row, relatives := rows[len(rows)-bought.size:], e.row(now)
			if e != bought {
				moves = vec.Resize(moves, bought.size)
				s.market.Gather(moves, now+1, bought.columns)
				relatives = moves
			}
			vec.Product(row, row, relatives, 1)
			if _, _, most := vec.Range(row); most > 1e-300 { // keeps the next product in range
				vec.Scale(row, row, 1/most)
				scale.Times(most)
			}
			if now+1 == closes[next] {
				if !yield(earlier.Append(bought.columns, rows), scale.Log()) {
					return
				}
				next++
			}
		}
	}
}
