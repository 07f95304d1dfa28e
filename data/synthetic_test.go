package data

import (
	"math"
	"os"
	"slices"
	"testing"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/synthetic"
)

func TestSyntheticFilesLoadBack(t *testing.T) {
	for _, model := range synthetic.Models() {
		o := Synthetic{Model: model.Name, Seed: 7}
		want, err := Generate(o)
		if err != nil {
			t.Fatal(err)
		}
		checkInvariants(t, want)
		for kind := Prices; kind <= LogReturns; kind++ {
			var flags Options
			if kind > Relatives {
				flags.Kind = kind
			}
			m, r, err := loadText(syntheticText(t, o, kind), flags)
			if err != nil {
				t.Fatal(model.Name, kind, err)
			}
			same := slices.EqualFunc(m.Relatives, want.Relatives, func(a, b float64) bool { return math.Abs(a-b) < 1e-14 })
			if !same || r.Kind != kind || !slices.Equal(m.Absences, want.Absences) || m.PeriodsPerYear != 252 {
				t.Errorf("%s as %v came back as another market, of %v", model.Name, kind, r.Kind)
			}
		}
	}
}

func TestAdversarialMarkets(t *testing.T) {
	for model, want := range map[string]string{
		"cover":  "[SYN1 SYN2] [1 2 1 0.5 1 2]",
		"seesaw": "[SYN1 SYN2] [1 0.995 0.99 1 1 0.99]",
	} {
		if m, err := Generate(Synthetic{Model: model, Periods: 3}); err != nil || brief(m) != want {
			t.Errorf("%s is %v, %v", model, m, err)
		}
	}
	for _, o := range []Synthetic{
		{Model: "bull"}, {Assets: -1}, {Periods: capacity.MaxPeriods + 1}, {Assets: capacity.MaxAssets + 1}, {Model: "cover", Assets: 3},
	} {
		_, err := Generate(o)
		wantError(t, err, "--")
	}
}

func TestExampleFileIsGenerated(t *testing.T) {
	text, err := os.ReadFile("../examples/prices.csv")
	want, _ := Generate(Synthetic{Seed: 1})
	if err != nil || !slices.EqualFunc(mustLoad(t, string(text), Options{}).Relatives, want.Relatives, func(a, b float64) bool {
		return near(a, b, 1e-14)
	}) {
		t.Error("examples/prices.csv is not the default market with seed 1", err)
	}
}
