package hindsight

import (
	"iter"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// The concave problem maximises Σ log(w·x) over fixed weights w, where x holds the relatives from one
// trade to the next. It knows of listings, the schedule and the feasible set, but not of costs, halts or limits on trades.

// concaveSupports holds the features under which the problem may be the run's own, as isConcave goes on to find out.
const concaveSupports = engine.WeightLimits | engine.Scheduled | engine.Delayed | engine.LateOpening | engine.Interest |
	engine.Absences | engine.Underflow

// isConcave reports whether the log wealth of any fixed weights is exactly that sum.
func isConcave(s *engine.Simulator) bool {
	uses, opening, periods := s.Uses(), s.Rules().ScoreFrom, s.Market().Periods()
	switch {
	case !uses.Within(concaveSupports):
		return false
	case uses.Has(engine.WeightLimits) && !s.Timeline().IsWhole(): // an absent asset's weight may take the others past their limits
		return false
	case uses.Has(engine.Underflow) && uses.Has(engine.Scheduled): // the compounded relatives may lose an asset
		return false
	}
	for now := opening; now < periods; now++ {
		if s.TradesAt(now) && len(s.Timeline().Halted(now)) > 0 {
			return false
		}
	}
	// A delayed target misses a change of assets, and a sale between trades is reinvested in what is held.
	for e := s.Timeline().First.Next; e != nil && e.Start < periods; e = e.Next {
		if uses.Has(engine.Delayed) || e.Start > opening && len(e.Delisted) > 0 && !s.TradesAt(e.Start) {
			return false
		}
	}
	return true
}

// HoldingPeriods returns a row for each scored trade: the listed assets' relatives until the next, or a
// positive multiple of them.
func HoldingPeriods(s *engine.Simulator) (all simplex.Table) {
	for table := range holdingPeriodsTo(s, []int{s.Market().Periods()}) {
		all = table
	}
	return all
}

// holdingPeriodsTo yields the holding periods up to each of some ascending closes, the last of them cut
// short there, and the logarithm of all that their rows were divided by. A table lasts until the next.
func holdingPeriodsTo(s *engine.Simulator, closes []int) iter.Seq2[simplex.Table, float64] {
	if s.Uses().Has(engine.Scheduled) {
		return compoundTo(s, closes)
	}
	opening, table := s.Rules().ScoreFrom, simplex.NewTable(len(s.Market().Assets))
	for e := s.Timeline().First; e != nil; e = e.Next {
		if e.End > opening {
			table = table.Append(e.Columns, e.Rows[max(opening-e.Start, 0)*e.Size:])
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

func compoundTo(s *engine.Simulator, closes []int) iter.Seq2[simplex.Table, float64] {
	return func(yield func(simplex.Table, float64) bool) {
		var (
			earlier     = simplex.NewTable(len(s.Market().Assets))
			scale       = vec.NewCompound()
			e, bought   = s.Timeline().First, s.Timeline().First // the epochs of this close and of the last trade
			rows, moves []float64                                // the rows of the trades in bought
		)
		for now, next := s.Rules().ScoreFrom, 0; next < len(closes); now++ {
			for now >= e.End {
				e = e.Next
			}
			if s.TradesAt(now) {
				if e != bought {
					earlier, bought, rows = earlier.Append(bought.Columns, slices.Clip(rows)), e, nil
				}
				rows = slices.Grow(rows, e.Size)[:len(rows)+e.Size]
				vec.Fill(rows[len(rows)-e.Size:], 1)
			}
			row, relatives := rows[len(rows)-bought.Size:], e.Row(now)
			if e != bought {
				moves = vec.Resize(moves, bought.Size)
				s.Market().Gather(moves, now+1, bought.Columns)
				relatives = moves
			}
			vec.Product(row, row, relatives, 1)
			if _, _, most := vec.Range(row); most > 1e-300 { // keeps the next product in range
				vec.Scale(row, row, 1/most)
				scale.Times(most)
			}
			if now+1 == closes[next] {
				if !yield(earlier.Append(bought.Columns, rows), scale.Log()) {
					return
				}
				next++
			}
		}
	}
}
