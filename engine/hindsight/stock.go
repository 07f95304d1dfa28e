package hindsight

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

// BestStock is the [Asset] that ends richest; the first of them, if several tie.
func BestStock() engine.Entry {
	play := func(ctx context.Context, s *engine.Simulator, rec engine.Recording) (*engine.Outcome, error) {
		return holdAsset(ctx, s, engine.BestStockLabel, floats.MaxIdx(assetLogWealth(s)), rec)
	}
	return inHindsight(engine.BestStockLabel, play)
}

// assetLogWealth returns what each [Asset] ends at, after costs.
func assetLogWealth(s *engine.Simulator) []float64 {
	n, periods := len(s.Market().Assets), s.Market().Periods()
	bought, interest := purchaseCloses(s), logInterest(s)
	// An asset's wealth is in cash since a close, or else in the asset.
	const invested = -1
	growth, inCashSince := slices.Repeat([]vec.Compound{vec.NewCompound()}, n), slices.Repeat([]int{s.Rules().ScoreFrom}, n)
	earned := make([]float64, n)
	trade := func(column, now int, from, to float64) {
		growth[column].Times(keptOfTrade(s, column, now, growth[column].Log()+earned[column], from, to))
	}
	for now, e := range s.Timeline().Periods(s.Rules().ScoreFrom) {
		for k := 0; now == e.Start && k < len(e.DelistedColumns); k++ {
			if column := int(e.DelistedColumns[k]); inCashSince[column] == invested {
				trade(column, now, 1, 0)
				inCashSince[column] = now
			}
		}
		for i, relative := range e.Row(now) {
			column := int(e.Columns[i])
			if since := inCashSince[column]; since != invested {
				if now < bought[column] {
					continue
				}
				earned[column] += interest[now] - interest[since]
				trade(column, now, 0, 1)
				inCashSince[column] = invested
			}
			growth[column].Times(relative)
		}
	}
	logWealth := make([]float64, n)
	for column, since := range inCashSince {
		logWealth[column] = growth[column].Log() + earned[column]
		if since != invested {
			logWealth[column] += interest[periods] - interest[since]
		}
		if bought[column] >= periods { // it can never be held
			logWealth[column] = math.Inf(-1)
		}
	}
	return logWealth
}

// logInterest returns the logarithm of what cash has grown to at each close.
func logInterest(s *engine.Simulator) []float64 {
	interest := make([]float64, s.Market().Periods()+1)
	for i, growth := range s.CashGrowth() {
		interest[i+1] = interest[i] + math.Log(growth)
	}
	return interest
}

// keptOfTrade returns the share of some wealth that is left after moving one asset's weight at a close.
func keptOfTrade(s *engine.Simulator, column, now int, logWealth, from, to float64) float64 {
	costs := s.Costs().OfColumn(column, now, s.Costs().AUM*math.Exp(min(logWealth, 400)))
	if kept := costs.Afford([]float64{to}, []float64{from}, 1, 1); kept > 0 {
		return kept
	}
	return 0
}
