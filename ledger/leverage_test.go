package ledger

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/backtest/data"
)

// openLevered opens an account with leverage and lots of one share on the assets A, B and C, given their prices by close.
func openLevered(t *testing.T, terms Terms, absences []data.Absence, prices ...float64) *Account {
	t.Helper()
	m := &data.Market{
		Assets: []string{"A", "B", "C"}, Prices: prices, Relatives: make([]float64, len(prices)-3), Absences: absences, PeriodsPerYear: 1,
	}
	terms.Lot = decimal.NewFromInt(1)
	if terms.Leverage == nil {
		terms.Leverage = &Leverage{}
	}
	a, err := Open(m, terms)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// requireTrade compares a trade's orders, each as "asset shares value fee cash".
func requireTrade(t *testing.T, a *Account, at int, weights []float64, want ...string) {
	t.Helper()
	orders, err := a.Trade(at, weights)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, o := range orders {
		got = append(got, fmt.Sprint(o.Name(a.market), " ", o.Shares, o.Value, o.Fee, o.Cash))
	}
	if strings.Join(got, "; ") != strings.Join(want, "; ") {
		t.Fatalf("close %d: the orders are %q, want %q", at, got, want)
	}
}

func TestSignedOrdersAddUpAndKeepEachSide(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		const closes = 10
		n := 2 + random.IntN(6)
		m := &data.Market{Assets: make([]string, n), Relatives: make([]float64, n*(closes-1)), PeriodsPerYear: 252}
		terms := Terms{Cash: decimal.New(1e6+random.Int64N(1e8), -2), Leverage: &Leverage{MarginSpread: 0.1}}
		terms.Lot = decimal.RequireFromString([]string{"1", "100", "0.00000001"}[random.IntN(3)])
		for range n {
			terms.Fees = append(terms.Fees, []float64{0, 0.001, 0.02}[random.IntN(3)])
			terms.Leverage.BorrowFees = append(terms.Leverage.BorrowFees, random.Float64())
			terms.Holdings = append(terms.Holdings, decimal.New(random.Int64N(200)-100, -1))
		}
		for range closes * n {
			m.Prices = append(m.Prices, 50*math.Exp(0.02*random.NormFloat64()))
		}
		account, err := Open(m, terms)
		if err != nil {
			t.Fatal(err)
		}
		cash := terms.Cash
		for at := range closes {
			weights, prices := make([]float64, n), m.Prices[at*n:][:n]
			for range 6 {
				weights[random.IntN(n)] += []float64{-0.25, 0.25, 0.5}[random.IntN(3)]
			}
			orders, err := account.Trade(at, weights)
			if err != nil {
				t.Fatal(err)
			}
			for _, o := range orders {
				cash = cash.Sub(o.Value).Sub(o.Fee)
				whole := o.Shares.Mod(terms.Lot).IsZero() || account.Shares(o.Asset).IsZero()
				underpays := !o.Price.IsZero() && o.Value.LessThan(o.Shares.Mul(o.Price))
				if !cash.Equal(o.Cash) || !cash.Equal(cash.Round(2)) || !whole || underpays {
					t.Fatalf("order %+v leaves cash of %v", o, cash)
				}
			}
			requireNearWeights(t, account, prices, weights)
			requireWithinSides(t, account, prices, weights)
		}
	})
}

// requireWithinSides allows a side to pass its size only by the effect on wealth of the cents, and of the fees on the rounding to lots.
func requireWithinSides(t *rapid.T, a *Account, prices, weights []float64) {
	wealth := a.Cash().InexactFloat64() + floats.Dot(a.counts, prices)
	wealth += floats.Dot(a.fees, prices)*a.lot.Float() + 0.02*float64(len(prices))
	for _, sign := range []float64{1, -1} {
		value, size := 0.0, 0.0
		for i, weight := range weights {
			if sign*a.counts[i] > 0 && sign*weight <= 0 {
				t.Fatalf("%v shares for a weight of %v", a.counts[i], weight)
			}
			value += max(sign*a.counts[i], 0) * prices[i]
			size += max(sign*weight, 0)
		}
		if value > size*wealth {
			t.Fatalf("a side of size %v is worth %v of %v", size, value, wealth)
		}
	}
}

func TestBorrowingIsBookedWithTheNextTrade(t *testing.T) {
	terms := Terms{
		Cash: decimal.NewFromInt(1000), CashGrowth: []float64{1.05, 1.05},
		Leverage: &Leverage{BorrowFees: []float64{0.5, 0.1, 0.5}, MarginSpread: 0.05},
	}
	a := openLevered(t, terms, nil, 10, 10, 10, 10, 20, 10, 20, 10, 10)
	requireTrade(t, a, 0, []float64{2, -0.5, 0}, "B -50 -500 0 1500", "A 200 2000 0 -500")
	// The debt is 500, and then 500 + 50 + 50. The short position is worth 500, and then 1000.
	requireTrade(t, a, 2, []float64{0, 0, 0}, "CASH 0 110 0 -610", "B 0 0 150 -760", "A -200 -4000 0 3240", "B 50 500 0 2740")
}

func TestAHaltedShortCountsOnItsSideAndADelistedOnePaysItsFee(t *testing.T) {
	absences := []data.Absence{{Asset: 2, From: 1, Gone: 2, Until: 3}}
	terms := Terms{Cash: decimal.NewFromInt(1002), Fees: []float64{0, 0, 0.01}}
	a := openLevered(t, terms, absences, 10, 10, 10, 10, 10, 10, 10, 10, 10)
	requireTrade(t, a, 0, []float64{1, 0, -0.2}, "C -20 -200 2 1200", "A 100 1000 0 200")
	requireTrade(t, a, 1, []float64{1, -0.25, -0.25}, "B -30 -300 0 500")
	requireTrade(t, a, 2, []float64{0, 0, -0.25}, "A -100 -1000 0 1500", "B 30 300 0 1200", "C 20 200 2 998")
}

func TestASmallOrderLeavesItsSideToTheOthers(t *testing.T) {
	terms := Terms{Cash: decimal.NewFromInt(1220), MinTrade: decimal.NewFromInt(50)}
	terms.Holdings = []decimal.Decimal{{}, {}, decimal.NewFromInt(-22)}
	a := openLevered(t, terms, nil, 10, 10, 10)
	requireTrade(t, a, 0, []float64{1, -0.25, -0.25}, "B -28 -280 0 1500", "A 100 1000 0 500")
}

func TestAWorthlessAccountClosesItsPositionsAndStops(t *testing.T) {
	prices, weights := []float64{10, 10, 10, 10, 30, 10, 90, 1, 10}, []float64{1, -1, 0}
	a := openLevered(t, Terms{Cash: decimal.NewFromInt(100), Leverage: &Leverage{MarginSpread: 0.1}}, nil, prices...)
	requireTrade(t, a, 0, weights, "B -10 -100 0 200", "A 10 100 0 100")
	requireTrade(t, a, 1, weights, "A -10 -100 0 200", "B 10 300 0 -100")
	requireTrade(t, a, 2, weights)
	if !a.Ruined() {
		t.Error("it is not ruined")
	}

	terms := Terms{Cash: decimal.NewFromInt(100), Live: true, Holdings: []decimal.Decimal{{}, decimal.NewFromInt(-10), {}}}
	if _, err := openLevered(t, terms, nil, prices...).Trade(1, weights); err == nil || !strings.Contains(err.Error(), "worth nothing") {
		t.Errorf("a live one: %v", err)
	}
}

func TestBadLeverageIsAnError(t *testing.T) {
	m := &data.Market{Assets: []string{"A", "B"}, Prices: []float64{10, 10}}
	for _, leverage := range []Leverage{{MarginSpread: -1}, {BorrowFees: []float64{0}}, {BorrowFees: []float64{0, math.NaN()}}} {
		if _, err := Open(m, Terms{Lot: decimal.NewFromInt(1), Leverage: &leverage}); err == nil {
			t.Errorf("%+v pass", leverage)
		}
	}
	for _, weight := range []float64{math.NaN(), math.Inf(-1), -1e300} {
		if _, err := openLevered(t, Terms{Cash: decimal.NewFromInt(100)}, nil, 10, 10, 10).Trade(0, []float64{1, weight, 0}); err == nil {
			t.Errorf("a weight of %v passes", weight)
		}
	}
}
