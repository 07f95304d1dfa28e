package hindsight

import (
	"iter"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/engine/internal/timeline"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// The concave problem maximises Σ log(w·x) over fixed weights w, where x holds the relatives from one
// trade to the next. It knows of listings, the schedule and the feasible set, but not of costs, halts or limits on trades.

// concaveSupports holds the features under which the problem may be the run's own, as isConcave goes on to find out.
const concaveSupports = engine.WeightLimits | engine.Scheduled | engine.Delayed | engine.LateOpening | engine.Interest |
	engine.Absences | engine.Underflow | engine.Leverage | engine.BorrowingCosts

// isConcave reports whether the log wealth of any fixed weights is exactly that sum. With leverage, see [signedBCRP].
func isConcave(s *engine.Simulator) bool {
	uses, opening, periods := s.Uses(), s.Rules().ScoreFrom, s.Market().Periods()
	paysSpread := uses.Has(engine.Leverage) && s.Rules().MarginSpread > 0
	switch {
	case !uses.Within(concaveSupports):
		return false
	case uses.Has(engine.WeightLimits) && !s.Timeline().IsWhole(): // an absent asset's weight may take the others past their limits
		return false
	case uses.Has(engine.Underflow) && uses.Has(engine.Scheduled): // the compounded relatives may lose an asset
		return false
	case !s.Timeline().IsWhole() && (s.Rules().HasBorrowFees() || paysSpread && s.WholeSigned().AnyNet):
		return false // an absent asset's weight changes what is borrowed, once it is spread over the others and CASH
	}
	for now := opening; now < periods; now++ {
		if s.TradesAt(now) && len(s.Timeline().Halted(now)) > 0 {
			return false
		}
	}
	// A delayed target misses a change of assets, and a sale between trades is reinvested in what is held. With leverage
	// the money stays in cash, which is linear unless it may repay a debt.
	keepsProceeds := uses.Has(engine.Leverage) && !paysSpread
	for e := s.Timeline().First.Next; e != nil && e.Start < periods; e = e.Next {
		if uses.Has(engine.Delayed) || e.Start > opening && len(e.Delisted) > 0 && !s.TradesAt(e.Start) && !keepsProceeds {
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
		rows, scale, next := newTradeRows(s), vec.NewCompound(), 0
		for p := range heldPeriods(s) {
			row := rows.of(p, 1)
			vec.Product(row, row, p.relatives, 1)
			if _, _, most := vec.Range(row); most > 1e-300 { // keeps the next product in range
				vec.Scale(row, row, 1/most)
				scale.Times(most)
			}
			if p.start+1 != closes[next] {
				continue
			}
			next++
			if !yield(rows.table(), scale.Log()) || next == len(closes) {
				return
			}
		}
	}
}

// A heldPeriod is a scored period, for the assets that were listed at the last trade.
type heldPeriod struct {
	start  int
	trades bool // at its start
	// listed is the epoch of its start, and bought that of the last trade.
	listed, bought *timeline.Epoch
	// relatives is scratch space if the two differ.
	relatives []float64
}

func heldPeriods(s *engine.Simulator) iter.Seq[heldPeriod] {
	return func(yield func(heldPeriod) bool) {
		var (
			bought = s.Timeline().First
			moves  []float64
		)
		for now, e := range s.Timeline().Periods(s.Rules().ScoreFrom) {
			relatives := e.Row(now)
			if s.TradesAt(now) {
				bought = e
			} else if e != bought {
				moves = vec.Resize(moves, bought.Size)
				s.Market().Gather(moves, now+1, bought.Columns)
				relatives = moves
			}
			if !yield(heldPeriod{now, s.TradesAt(now), e, bought, relatives}) {
				return
			}
		}
	}
}

// tradeRows builds a table with a row for each trade.
type tradeRows struct {
	earlier simplex.Table
	epoch   *timeline.Epoch // of the last trade
	rows    []float64       // of the trades in that epoch
}

func newTradeRows(s *engine.Simulator) *tradeRows {
	return &tradeRows{earlier: simplex.NewTable(len(s.Market().Assets)), epoch: s.Timeline().First}
}

// of returns the row that a period belongs to. A trade starts a new one, filled with a value.
func (r *tradeRows) of(p heldPeriod, value float64) []float64 {
	size := p.bought.Size
	if p.trades {
		if p.bought != r.epoch {
			r.earlier, r.epoch, r.rows = r.earlier.Append(r.epoch.Columns, slices.Clip(r.rows)), p.bought, nil
		}
		r.rows = slices.Grow(r.rows, size)[:len(r.rows)+size]
		vec.Fill(r.rows[len(r.rows)-size:], value)
	}
	return r.rows[len(r.rows)-size:]
}

// table returns the rows so far. It lasts until they change.
func (r *tradeRows) table() simplex.Table { return r.earlier.Append(r.epoch.Columns, r.rows) }
