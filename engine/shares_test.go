package engine_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/backtest/engine"
	"example.com/backtest/engine/record"
)

func drawAnyWorld(t *rapid.T) world {
	w := drawWorld(t, 6)
	if rapid.IntRange(0, 3).Draw(t, "with terms") > 0 {
		w = w.withTerms(t)
	}
	if rapid.Bool().Draw(t, "with leverage") {
		w = w.withLeverage(t)
	}
	return w
}

func (w world) play(t *rapid.T, entry engine.Entry) *engine.Outcome {
	m, rules := w.market(t)
	return play(t, simulator(t, m, rules), entry, engine.Recording{Detail: true})
}

func TestEngineAgreesWithCountingShares(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawAnyWorld(t)
		outcome, want := w.play(t, w.entry()), w.simulate()
		if got := floats.CumProd(make([]float64, len(want.wealth)), outcome.Growth); !floats.EqualApprox(got, want.wealth, 1e-10) {
			t.Fatalf("wealth is\n%v, and by shares\n%v\nin %+v", got, want.wealth, w)
		}
		differ := func(got, want float64) bool { return math.Abs(got-want) > 1e-10*(1+math.Abs(want)) } // near ruin, weights are huge
		if differ(outcome.Turnover, want.turnover) || differ(outcome.Detail.MeanCash, want.cash) {
			t.Fatalf("turnover and cash are %v and %v, and by shares %v and %v",
				outcome.Turnover, outcome.Detail.MeanCash, want.turnover, want.cash)
		}
		if l := outcome.Detail.Leverage; l != nil {
			paid := []float64{math.Exp(l.LogBorrowPaid), math.Exp(l.LogInterestPaid)}
			if !floats.EqualApprox(paid, []float64{want.borrowFees, want.interest}, 1e-10) {
				t.Fatalf("borrowing cost %v, and by shares %v and %v", paid, want.borrowFees, want.interest)
			}
		}
	})
}

func TestScenariosAgreeWithCountingShares(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawAnyWorld(t)
		detail := w.play(t, w.entry()).Detail
		check := func(name string, logWealth float64, other world) {
			if got, want := math.Exp(logWealth), other.simulate().final(); !(math.Abs(got-want) < 1e-10*(1+got)) {
				t.Fatalf("%s: wealth is %v, and by shares %v, in %+v", name, got, want, other)
			}
		}
		late := w
		late.delay++
		check("late", detail.LateLogWealth, late)
		if w.opening > 0 && slices.ContainsFunc(w.scores, func(row []float64) bool { return row == nil }) {
			return // the scenarios open on what the run's own account held, whose costs were its own
		}
		for level, fee := range record.FeeLevels() {
			costly := w
			costly.fees = slices.Repeat([]float64{fee}, len(w.fees))
			check(fmt.Sprint("fee ", fee), detail.FeeLogWealth[level], costly)
		}
		if w.impact > 0 {
			larger := w
			larger.aum *= 5
			check("larger", detail.Capacity.LogWealth[slices.Index(record.Sizes(w.aum), larger.aum)], larger)
		}
	})
}

func TestFollowingOneStrategyInTurnIsThatStrategy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawAnyWorld(t)
		turns := []engine.Turn{{Entry: w.entry()}, {Close: w.opening + 1, Entry: w.entry()}}
		if got, want := w.play(t, engine.InTurn("in turn", turns)).Growth, w.play(t, w.entry()).Growth; !slices.Equal(got, want) {
			t.Fatalf("growth is\n%v, and alone\n%v\nin %+v", got, want, w)
		}
	})
}
