package wording

import (
	"math"
	"slices"
	"testing"

	"example.com/backtest/metrics"
)

func TestDifferentFiguresReadDifferently(t *testing.T) {
	for _, logWealth := range []float64{-2000, -20, 0, 3, 40, 2000} {
		if a, b := Wealths(metrics.Exp(logWealth), metrics.Exp(logWealth+1e-8)); a == b {
			t.Errorf("both read %s", a)
		}
	}
	if got := []string{PValue(50.0 / 1001), PValue(0.2), PValue(math.NaN())}; !slices.Equal(got, []string{"0.04995", "0.200", "-"}) {
		t.Errorf("got %q", got)
	}
}

func TestCloseSharesKeepTheirUnit(t *testing.T) {
	if first, second := Figures(metrics.Percent, 0.12341, 0.12312); first != "12.34%" || second != "12.31%" {
		t.Errorf("got %s and %s", first, second)
	}
}
