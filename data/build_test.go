package data

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/table"
)

// besideFlat makes values of a flat asset A and an asset B, in which "-" is missing.
func besideFlat(b string, kind Kind) Values {
	v := Values{Assets: []string{"A", "B"}, Kind: kind}
	for cell := range strings.FieldsSeq(b) {
		value, err := strconv.ParseFloat(cell, 64)
		if err != nil {
			value = math.NaN()
		}
		v.Cells = append(v.Cells, 1, value)
	}
	return v
}

func TestGapsListingsAndZeros(t *testing.T) {
	for _, c := range []struct {
		name, b     string
		kind        Kind
		delistAfter int
		want        string // B's relatives, then the absences
	}{
		{"late listing", "- - 10 20", Prices, 0, "[1 1 2] [{1 0 0 2}]"},
		{"gap", "100 100 - 50 50", Prices, 0, "[1 1 0.5 1] [{1 2 3 3}]"},
		{"long halt", "100" + strings.Repeat(" -", 11) + " 10", Prices, 0, "[1 1 1 1 1 1 1 1 1 1 1 0.1] [{1 1 12 12}]"},
		{"delisting", "100" + strings.Repeat(" -", 11), Prices, 0, "[1 1 1 1 1 1 1 1 1 1 1] [{1 1 10 12}]"},
		{"short end", "100 50 - -", Prices, 0, "[0.5 1 1] [{1 2 4 4}]"},
		{"gap that reaches the limit", "100 - - 10 20", Prices, 2, "[1 1 1 2] [{1 1 2 3}]"},
		{"gap under the limit", "100 - - 10 20", Prices, 3, "[1 1 0.1 2] [{1 1 3 3}]"},
		{"bankruptcy", "100 50 0 - 0", Prices, 0, "[0.5 0 1 1] [{1 2 2 5}]"},
		{"bankruptcy in a halt", "100 - 0 -", Prices, 0, "[1 0 1] [{1 1 2 4}]"},
		{"zero after delisting", "100 - - 0", Prices, 2, "[1 1 1] [{1 1 2 4}]"},
		{"first relative marks a listing", "- 3 2", Relatives, 0, "[1 1 2] [{1 0 0 2}]"},
		{"gap in relatives", "2 - 3", Relatives, 0, "[2 1 3] [{1 2 3 3}]"},
		{"new listing in relatives", "2 - 3 4", Relatives, 1, "[2 1 1 4] [{1 2 2 3}]"},
		{"last relative is zero", "2 0 0 -", Relatives, 0, "[2 0 1 1] [{1 2 2 5}]"},
		{"zero relative is not last", "2 0 3", Relatives, 0, "[2 0 3] []"},
		{"returns", "0.5 -1", Returns, 0, "[1.5 0] [{1 2 2 3}]"},
		{"percent", "50 -25", Percent, 0, "[1.5 0.75] []"},
		{"log returns", "0 1", LogReturns, 0, "[1 2.718] []"},
	} {
		t.Run(c.name, func(t *testing.T) {
			v := besideFlat(c.b, c.kind)
			before := fmt.Sprint(v.Cells)
			m, err := NewMarket(v, c.delistAfter)
			if err != nil {
				t.Fatal(err)
			}
			b := make([]float64, m.Periods())
			for i := range b {
				b[i] = m.Dense().At(i, 1)
			}
			if got := fmt.Sprintf("%.4g %v", b, m.Absences); got != c.want || fmt.Sprint(v.Cells) != before {
				t.Errorf("got %s, want %s; cells went from %s to %v", got, c.want, before, v.Cells)
			}
		})
	}
}

func TestWrongValues(t *testing.T) {
	for b, want := range map[string]string{
		"100 0 100":    `row 2, asset "B": a price of 0`,
		"0 100":        `row 1, asset "B": a price of 0`,
		"100 -5":       `row 2, asset "B": the price -5 is negative`,
		"100 inf":      "infinite",
		"1e-300 1e300": "too large",
		"100":          "only one row",
	} {
		_, err := NewMarket(besideFlat(b, Prices), 0)
		wantError(t, err, want)
	}
	_, err := NewMarket(Values{Cells: []float64{1}}, 0)
	wantError(t, err, "no assets")
}

// Whatever the gaps, an asset's relatives multiply to its last price over its first, and it is absent
// exactly where it has no price.
func TestGapsLoseNoMove(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		n, count := rapid.IntRange(2, 4).Draw(r, "assets"), rapid.IntRange(2, 30).Draw(r, "rows")
		v := Values{Assets: []string{"A", "B", "C", "D"}[:n], Kind: Prices}
		for i := range n * count {
			price := rapid.Float64Range(1, 100).Draw(r, "price")
			if i%n > 0 && i/n != count/2 && rapid.Bool().Draw(r, "missing") {
				price = math.NaN()
			}
			v.Cells = append(v.Cells, price)
		}
		m, err := NewMarket(v, 0)
		if err != nil {
			r.Fatal(err)
		}
		checkInvariants(t, m)
		for asset := range n {
			var prices []float64
			product := 1.0
			for at := range count {
				price := (&table.Grid{Assets: v.Assets, Cells: v.Cells}).Row(at)[asset]
				if absent := slices.ContainsFunc(m.Absences, func(a Absence) bool {
					return a.Asset == asset && a.From <= at && at < a.Until
				}); absent != math.IsNaN(price) {
					r.Fatalf("asset %d at close %d: price %v, absent %v", asset, at, price, absent)
				} else if !absent {
					prices = append(prices, price)
				}
				if at > 0 {
					product *= m.Row(at)[asset]
				}
			}
			if want := prices[len(prices)-1] / prices[0]; !near(product, want, 1e-13) {
				r.Fatalf("asset %d grew %v, want %v", asset, product, want)
			}
		}
	})
}

func TestPeriodsPerYear(t *testing.T) {
	weekday := func(at time.Time) bool { return at.Weekday()%6 != 0 }
	always := func(time.Time) bool { return true }
	const day = 24 * time.Hour
	for _, c := range []struct {
		step  time.Duration
		steps int
		open  func(time.Time) bool
		want  float64
	}{
		{day, 3, weekday, 252}, {day, 9, weekday, 252}, {day, 900, weekday, 252}, {day, 7, always, 365}, {day, 900, always, 365},
		{day, 900, func(at time.Time) bool { return at.Weekday() < time.Friday }, 252},
		{7 * day, 27, always, 52}, {30 * day, 5, always, 12}, {91 * day, 9, always, 4}, {365 * day, 3, always, 1},
		{time.Hour, 30, always, 8760}, {time.Hour, 2000, always, 8760}, {time.Hour, 2000, weekday, 24 * 252},
		{time.Hour, 500, func(at time.Time) bool { return weekday(at) && at.Hour() > 9 && at.Hour() < 17 }, 7 * 252},
	} {
		var times []time.Time
		for i := range c.steps {
			if at := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(i) * c.step); c.open(at) {
				times = append(times, at)
			}
		}
		if got := dates.PeriodsPerYear(times); got != c.want {
			t.Errorf("%d steps of %v: %v a year, want %v", c.steps, c.step, got, c.want)
		}
	}
}

func TestWithCash(t *testing.T) {
	m, err := mustLoad(t, rows("A,B|100,|110,10|,20"), Options{KeepPrices: true}).WithCash(0.01)
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprintf("%v %.5g %.6g", m.Assets, m.Row(2)[2]-1,
		m.Prices); got != "[A B CASH] 3.9486e-05 [100 0 1 110 10 1.00004 110 20 1.00008]" {
		t.Error(got)
	}
	_, err = m.WithCash(0)
	wantError(t, err, "already has")
}
