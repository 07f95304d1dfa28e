package ledger

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/shopspring/decimal"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/backtest/data"
)

func TestOrdersAddUpAndNeverOverspend(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		const closes = 20
		n := 1 + random.IntN(7)
		m, terms := &data.Market{Assets: make([]string, n)}, Terms{Cash: decimal.New(random.Int64N(1<<random.IntN(60)), -2)}
		terms.Lot = decimal.RequireFromString([]string{"1", "100", "0.00000001"}[random.IntN(3)])
		terms.MinTrade = decimal.New(random.Int64N(2)*random.Int64N(500), 0)
		for range n {
			terms.Fees = append(terms.Fees, []float64{0, 0.001, 0.3}[random.IntN(3)])
			terms.Holdings = append(terms.Holdings, decimal.New(random.Int64N(3)*random.Int64N(999), -1))
		}
		for range closes * n {
			m.Prices = append(m.Prices, math.Exp(3*random.NormFloat64()))
		}
		account, err := Open(m, terms)
		if err != nil {
			t.Fatal(err)
		}
		cash, cent := terms.Cash, decimal.New(1, -2)
		for at := range closes {
			weights := make([]float64, n)
			for range 4 {
				weights[random.IntN(n)] += 0.25
			}
			orders, err := account.Trade(at, weights)
			if err != nil {
				t.Fatal(err)
			}
			for _, o := range orders {
				cash = cash.Sub(o.Value).Sub(o.Fee)
				rounding := o.Value.Sub(o.Shares.Mul(o.Price))
				feeRounding := o.Fee.Sub(o.Value.Abs().Mul(decimal.NewFromFloat(terms.Fees[o.Asset])))
				whole := o.Shares.Mod(terms.Lot).IsZero() || account.Shares(o.Asset).IsZero()
				if !cash.Equal(o.Cash) || cash.IsNegative() || !cash.Equal(cash.Round(2)) || !whole ||
					o.Value.Abs().LessThan(terms.MinTrade) || account.Shares(o.Asset).IsNegative() ||
					rounding.IsNegative() || rounding.Cmp(cent) >= 0 || feeRounding.IsNegative() || feeRounding.Cmp(cent) >= 0 {
					t.Fatalf("order %+v leaves cash of %v", o, cash)
				}
			}
			if terms.MinTrade.IsZero() {
				requireNearWeights(t, account, m.Prices[at*n:][:n], weights)
			}
		}
	})
}

// requireNearWeights allows each holding to be off by a lot of every asset, and by some cents.
func requireNearWeights(t *rapid.T, a *Account, prices, weights []float64) {
	wealth := a.Cash().InexactFloat64() + floats.Dot(a.counts, prices)
	slack := 2*floats.Sum(prices)*a.lot.Float() + 0.1*float64(len(prices)) + 1e-12*wealth
	for i, weight := range weights {
		if value := a.counts[i] * prices[i]; math.Abs(value-weight*wealth) > slack {
			t.Fatalf("asset %d is worth %v of %v, for a weight of %v", i, value, wealth, weight)
		}
	}
}

func TestHaltedAssetsStayAndDelistedOnesAreSold(t *testing.T) {
	m := &data.Market{
		Assets: []string{"A", "B"}, Prices: []float64{10, 10, 20, 10, 20, 10},
		Absences: []data.Absence{{Asset: 1, From: 1, Gone: 2, Until: 3}},
	}
	account, err := Open(m, Terms{Cash: decimal.NewFromInt(200), Lot: decimal.NewFromInt(1), Fees: []float64{0, 0}})
	if err != nil {
		t.Fatal(err)
	}
	for at, want := range []string{"10 10", "10 10", "15 0"} {
		if _, err := account.Trade(at, []float64{0.5, 0.5}); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(account.Shares(0), " ", account.Shares(1)); got != want {
			t.Errorf("close %d: holds %s, want %s", at, got, want)
		}
	}
}

func TestBadTermsAndTradesAreErrors(t *testing.T) {
	m, one := &data.Market{Assets: []string{"A", "B"}, Prices: []float64{10, 10}}, decimal.NewFromInt(1)
	for _, terms := range []Terms{
		{Lot: one, Fees: []float64{0}}, {Lot: one, Fees: []float64{0, math.NaN()}}, {Lot: one, Fees: []float64{0, 1}},
		{Lot: one, Holdings: make([]decimal.Decimal, 3)}, {Lot: one, MinTrade: one.Neg()}, {},
	} {
		if _, err := Open(m, terms); err == nil {
			t.Errorf("%+v pass", terms)
		}
	}
	account, err := Open(m, Terms{Cash: decimal.NewFromInt(100), Lot: one})
	if err != nil {
		t.Fatal(err)
	}
	for at, weights := range map[int][]float64{-1: {1, 0}, 0: {1}, 1: {1, 0}} {
		if _, err := account.Trade(at, weights); err == nil {
			t.Errorf("%v at close %d pass", weights, at)
		}
	}
	if orders, err := account.Trade(0, []float64{1, 0}); err != nil || len(orders) != 1 {
		t.Errorf("without fees: %v, %v", orders, err)
	}
}

func ExampleAccount_Trade() {
	market := &data.Market{Assets: []string{"A", "B"}, Prices: []float64{33.33, 250}}
	account, err := Open(market, Terms{Cash: decimal.NewFromInt(10000), Lot: decimal.NewFromInt(1), Fees: []float64{0.001, 0.001}})
	if err != nil {
		log.Fatal(err)
	}
	orders, err := account.Trade(0, []float64{0.5, 0.5})
	if err != nil {
		log.Fatal(err)
	}
	for _, o := range orders {
		fmt.Println(market.Assets[o.Asset], o.Shares, o.Value, o.Fee, o.Cash)
	}
	// Output:
	// A 149 4966.17 4.97 5028.86
	// B 20 5000 5 23.86
}
