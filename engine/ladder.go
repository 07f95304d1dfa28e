package engine

import (
	"slices"

	"example.com/backtest/internal/vec"
)

// A sideBook follows the same targets as the main account under other terms.
type sideBook struct {
	book   *book
	wealth vec.Compound
}

func (s *sideBook) follow(o *order, relatives []float64, wild bool) {
	s.wealth.Times(s.book.advance(o, relatives, wild, nil))
}

// A ladder follows the main account's orders at each of [FeeLevels].
//
// Where no asset is ever absent, every account holds the same weights whatever its fee. The ladder then
// needs only the main account's gains, and what each fee would have left of each trade. A halted holding
// escapes a trade's fee and so makes the weights differ; then each level has a book of its own.
type ladder struct {
	books []sideBook

	fees    []float64
	charged []float64 // 1 for each asset that pays fees
	gains   vec.Compound
	kept    []vec.Compound
}

func (s *Simulator) uniformFees(fee float64) []float64 {
	return Rules{Fee: fee, FeeFree: s.rules.FeeFree}.Fees(s.market.Assets)
}

func newLadder(u *Universe) *ladder {
	if u.sim.tape.haltsFrom == nil && u.sim.wildFrom == never {
		fees := FeeLevels()
		l := &ladder{fees: fees, gains: vec.NewCompound(), kept: slices.Repeat([]vec.Compound{vec.NewCompound()}, len(fees))}
		u.trackColumns(&l.charged, u.sim.uniformFees(1))
		return l
	}
	l := &ladder{}
	for _, fee := range FeeLevels() {
		l.books = append(l.books, sideBook{newBook(u, u.sim.uniformFees(fee)), vec.NewCompound()})
	}
	return l
}

// charge prices an order that the main account is about to carry out.
func (l *ladder) charge(o *order, main *book) {
	if l.books != nil || o.target == nil || main.ruined {
		return
	}
	perUnit, exact := o.sum/main.total, false
	slope, offset := vec.FeeLine(o.target, main.held, l.charged, main.total/o.sum)
	for level := len(l.fees) - 1; level > 0; level-- {
		fee := l.fees[level]
		size := (main.total + fee*offset) / (o.sum + fee*slope)
		if !exact { // once the tangent is right for one fee, it is for all lower ones
			estimate := size
			size = vec.Afford(o.target, main.held, l.charged, fee, o.sum, main.total, size)
			exact = size == estimate
		}
		l.kept[level].Times(size * perUnit)
	}
}

// follow takes a period in which the main account gained a factor before fees.
func (l *ladder) follow(o *order, relatives []float64, wild bool, gain float64) {
	if l.books == nil {
		l.gains.Times(gain)
	}
	for i := range l.books {
		l.books[i].follow(o, relatives, wild)
	}
}

func (l *ladder) logWealth(level int) float64 {
	if l.books != nil {
		return l.books[level].wealth.Log()
	}
	return l.gains.Log() + l.kept[level].Log()
}
