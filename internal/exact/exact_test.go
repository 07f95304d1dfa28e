package exact

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/shopspring/decimal"
)

// agree holds every operation on two numbers to that of package decimal.
func agree(t *testing.T, a, b decimal.Decimal) {
	t.Helper()
	n, m := Of(a), Of(b)
	for name, pair := range map[string]struct {
		got  Number
		want decimal.Decimal
	}{
		"Neg": {n.Neg(), a.Neg()}, "Abs": {n.Abs(), a.Abs()}, "Add": {n.Add(m), a.Add(b)}, "Sub": {n.Sub(m), a.Sub(b)},
		"Mul": {n.Mul(m), a.Mul(b)}, "MulCeil": {n.MulCeil(m, 2), a.Mul(b).RoundCeil(2)},
		"a long sum": {n.Mul(m).Add(n.Mul(m)).Neg(), a.Mul(b).Add(a.Mul(b)).Neg()},
		"OfFloat":    {OfFloat(a.InexactFloat64()), decimal.NewFromFloat(a.InexactFloat64())},
	} {
		got, want := pair.got, pair.want
		if !got.Decimal().Equal(want) || got.Sign() != want.Sign() || got.Float() != want.InexactFloat64() ||
			string(got.Append(nil, 0)) != want.String() {
			t.Fatalf("%s of %s and %s is %s (%g), not %s", name, a, b, got.Append(nil, 0), got.Float(), want)
		}
	}
	if got, want := string(n.MulCeil(m, 2).Append(nil, 2)), a.Mul(b).RoundCeil(2).StringFixed(2); got != want {
		t.Fatalf("%s × %s is written as %s, not %s", a, b, got, want)
	}
	if n.Less(m) != a.LessThan(b) {
		t.Fatalf("%s < %s is %t", a, b, n.Less(m))
	}
}

func TestNumbersAgreeWithDecimals(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []int64{0, 1, -1, 10, 1e15, 1<<53 + 1, 1e18 - 1, 1 - 1e18, 1e18, 3037000500, math.MaxInt64, math.MinInt64}
	draw := func() decimal.Decimal {
		units := int64(random.Uint64()) >> random.IntN(64)
		if random.IntN(4) == 0 {
			units = edges[random.IntN(len(edges))]
		}
		return decimal.New(units, int32(random.IntN(5)-random.IntN(22)))
	}
	for range 20_000 {
		agree(t, draw(), draw())
	}
}

func TestAnOrderAllocatesNothing(t *testing.T) {
	cash, price, text := OfFloat(1e7), OfFloat(123.45999908447266), make([]byte, 0, 64)
	allocations := testing.AllocsPerRun(10, func() { text = cash.Sub(OfFloat(50_000).MulCeil(price, 2)).Append(text[:0], 2) })
	if allocations > 0 || string(text) != "3827000.04" {
		t.Errorf("the balance is %s, after %g allocations", text, allocations)
	}
}
