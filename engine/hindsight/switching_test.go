package hindsight_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
)

// The best path is found again by trying every one, on prices that may be missing.
func TestBestSwitchingAgreesWithBruteForce(t *testing.T) {
	const n, periods = 3, 7
	rapid.Check(t, func(t *rapid.T) {
		values := data.Values{Assets: []string{"A", "B", "C"}, Kind: data.Prices}
		for cell := range n * (periods + 1) {
			price := rapid.Float64Range(0.5, 2).Draw(t, "price")
			if cell%n > 0 && cell/n != 3 && rapid.IntRange(0, 5).Draw(t, "missing") == 5 {
				price = math.NaN()
			}
			values.Cells = append(values.Cells, price)
		}
		m, err := data.NewMarket(values, 2)
		if err != nil {
			t.Fatal(err)
		}
		fee := rapid.SampledFrom([]float64{0, 0.05}).Draw(t, "fee")
		every, switches := rapid.IntRange(1, 2).Draw(t, "every"), rapid.IntRange(1, 8).Draw(t, "switches")
		schedule, _ := engine.ParseSchedule([]string{1: "1", 2: "2"}[every])
		options := hindsight.Options{Rules: engine.Rules{Fee: fee, Schedule: schedule}, Switches: switches}
		result, err := hindsight.Run(t.Context(), m, nil, options)
		if err != nil {
			t.Fatal(err)
		}
		absent := func(asset, now int) (halted, unlisted bool) {
			for _, a := range m.Absences {
				if a.Asset == asset && a.From <= now && now < a.Until {
					return now < a.Gone, now >= a.Gone
				}
			}
			return false, false
		}
		// onward starts at a close with all the wealth in an asset, or in cash while that is not listed.
		listed := func(asset, now int) bool {
			_, unlisted := absent(asset, now)
			return !unlisted
		}
		var onward func(asset, now, left int) float64
		onward = func(asset, now, left int) float64 {
			growth, held := 1.0, listed(asset, now)
			if held {
				growth = m.Row(now + 1)[asset]
			}
			now++
			if now == periods {
				return growth
			}
			best, sale := onward(asset, now, left), 1.0
			if held {
				sale = 1 - fee
			}
			if !listed(asset, now) {
				best *= sale
			} else if !held {
				best /= 1 + fee
			}
			for other := range n {
				stuck, _ := absent(asset, now)
				if halted, unlisted := absent(other, now); left > 0 && now%every == 0 && !stuck && !halted && !unlisted {
					best = max(best, sale/(1+fee)*onward(other, now, left-1))
				}
			}
			return growth * best
		}
		var want float64
		for asset := range n {
			bought := 0
			for !listed(asset, bought) {
				bought++
			}
			want = max(want, onward(asset, bought, switches)/(1+fee))
		}
		if got := math.Exp(result.Switching.LogWealth); math.Abs(got/want-1) > 1e-12 {
			t.Fatalf("best-switching ends at %v, want %v", got, want)
		}
	})
}
