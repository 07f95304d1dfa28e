package strategytest

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/backtest/data"
	"example.com/backtest/engine"
)

// periods is the length of the trials: long enough for windows of 30 to come into play twice over.
const periods = 80

func names(assets int) []string {
	all := make([]string, assets)
	for i := range all {
		all[i] = string(rune('A' + i))
	}
	return all
}

// randomPrices returns a market of five assets on consecutive days. If eventful, they list, halt,
// delist, come back and go bankrupt.
func randomPrices(seed uint64, eventful bool) data.Values {
	const assets = 5
	random := rand.New(rand.NewPCG(seed, 0))
	v := data.Values{Assets: names(assets), Kind: data.Prices}
	prices := slices.Repeat([]float64{100}, assets)
	for now := range periods + 1 {
		v.Times = append(v.Times, time.Date(2020, 1, 1+now, 0, 0, 0, 0, time.UTC))
		for i := range prices {
			prices[i] *= math.Exp(0.03 * random.NormFloat64())
		}
		v.Cells = append(v.Cells, prices...)
		if !eventful {
			continue
		}
		row := v.Cells[now*assets:]
		for i, missing := range []bool{false, now < 7, now%9 == 2, now > 33 && now < 45, now > 50} {
			if missing {
				row[i] = math.NaN()
			}
		}
		if now >= 60 {
			row[2] = 0
		}
	}
	return v
}

func realisticTrials() []trial {
	monthly, _ := engine.ParseSchedule("monthly")
	return []trial{
		{name: "a complete market", values: randomPrices(1, false), rules: engine.Rules{Seed: 7}},
		{name: "a changing market", values: randomPrices(2, true), delistAfter: 4},
		{
			name: "fees, schedule and delay", values: randomPrices(3, true), delistAfter: 4,
			rules: engine.Rules{Fee: 0.002, Schedule: engine.Every(3), Delay: 2},
		},
		{name: "limits on weights", values: randomPrices(7, true), delistAfter: 4, rules: engine.Rules{
			Fee: 0.001, Delay: 1, MaxWeight: 0.45, Limits: []engine.Limit{{Name: "AB", Assets: []string{"A", "B"}, Max: 0.7}},
		}},
		{name: "members, impact and limits on trades", values: randomPrices(8, true), delistAfter: 4, rules: engine.Rules{
			Impact: 1, AUM: 1e6, Band: 0.01, MaxTurnover: 0.1, Members: []engine.Membership{
				{Asset: "A", To: 99}, {Asset: "B", From: 20, To: 30}, {Asset: "B", From: 50, To: 99},
				{Asset: "C", To: 99}, {Asset: "D", To: 35},
			},
		}},
		{
			name: "a late start", values: randomPrices(4, true), delistAfter: 20,
			rules: engine.Rules{Fee: 0.001, Schedule: monthly, Delay: 1, ScoreFrom: 9},
		},
	}
}

func awkwardTrials() []trial {
	random := rand.New(rand.NewPCG(5, 0))
	ordinary := func() float64 { return math.Exp(0.02 * random.NormFloat64()) }
	oneOf := func(values ...float64) float64 { return values[random.IntN(len(values))] }
	market := func(name string, rows, assets int, cell func(row []float64, t int) float64) trial {
		v := data.Values{Assets: names(assets), Kind: data.Relatives}
		for t := range rows {
			for range assets {
				v.Cells = append(v.Cells, cell(v.Cells[t*assets:], t))
			}
		}
		return trial{name: name, values: v, rules: engine.Rules{Fee: 0.001}}
	}
	return []trial{
		market("one asset", periods, 1, func([]float64, int) float64 { return ordinary() }),
		market("one period", 1, 3, func([]float64, int) float64 { return ordinary() }),
		market("more assets than periods", 9, 24, func([]float64, int) float64 { return ordinary() }),
		market("flat prices", periods, 3, func([]float64, int) float64 { return 1 }),
		market("flat rows", periods, 3, func(_ []float64, t int) float64 { return 1 + float64(t%5-2)/100 }),
		market("duplicate columns", periods, 4, func(row []float64, _ int) float64 {
			if len(row) >= 2 {
				return row[len(row)-2]
			}
			return ordinary()
		}),
		market("zero relatives", periods, 4, func([]float64, int) float64 { return oneOf(0, 1, ordinary(), ordinary(), 2) }),
		market("a row of zeros", periods, 2, func(_ []float64, t int) float64 { return min(math.Abs(float64(t-20)), ordinary()) }),
		market("crashes", periods, 3, func([]float64, int) float64 { return oneOf(1e-9, 1e9, ordinary(), ordinary()) }),
		market("extreme relatives", periods, 5, func([]float64, int) float64 { return oneOf(1e-300, 1e300, 1, ordinary()) }),
		market("extreme trends", periods, 3, func(row []float64, _ int) float64 { return []float64{1e-300, 1, 1e300}[len(row)] }),
		market("a collapse", periods, 2, func([]float64, int) float64 { return 1e-300 * ordinary() }),
		{name: "a changing market", values: randomPrices(6, true), rules: engine.Rules{Fee: 0.01}},
	}
}
