package research

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// The figures are those of SciPy 1.18, from testdata/ranktests.py.
func TestRankTestsAgreeWithSciPy(t *testing.T) {
	var cases []struct {
		Figures, Wilcoxon [][]float64
		Friedman          []float64
	}
	text, _ := os.ReadFile("testdata/ranktests.json")
	if err := json.Unmarshal(text, &cases); err != nil || len(cases) == 0 {
		t.Fatal(err)
	}
	check := func(test string, want []float64, got ...float64) {
		for i := range want {
			if !(math.Abs(got[i]-want[i]) <= 1e-12*want[i]) {
				t.Errorf("%s gives %v, want %v", test, got, want)
			}
		}
	}
	for _, c := range cases {
		var ranks [][]float64
		for set := range c.Figures[0] {
			ranks = append(ranks, Ranks(convert(c.Figures, func(own []float64) float64 { return own[set] })))
		}
		f := FriedmanTest(ranks)
		check("Friedman's test", c.Friedman, f.Statistic, f.PValue)
		for i, other := range c.Figures[1:] {
			w := WilcoxonTest(c.Figures[0], other)
			check("Wilcoxon's test", c.Wilcoxon[i], w.Statistic, w.PValue)
		}
	}
}

func TestRuinAndRoundingInRankTests(t *testing.T) {
	ruin := math.Inf(-1)
	if got := Ranks([]float64{1, ruin, 1 + 1e-12, ruin, 2}); !slices.Equal(got, []float64{3.5, 1.5, 3.5, 1.5, 5}) {
		t.Errorf("the ranks are %v", got)
	}
	// The differences are +1, +2 and -Inf; of the 8 ways to sign the ranks, 5 have a sum of at most 3.
	if got, want := WilcoxonTest([]float64{1, 2, ruin, ruin, 1e-12}, []float64{0, 0, 9, ruin, 0}),
		(Wilcoxon{2, 2, 1, 3, 1, 0}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if level := make([]float64, 60); WilcoxonTest(level, level).PValue != 1 ||
		!math.IsNaN(FriedmanTest([][]float64{{1.5, 1.5}, {1.5, 1.5}}).PValue) {
		t.Error("strategies that always tie are told apart")
	}
}

func TestHolmStepsDown(t *testing.T) {
	if got, want := Holm([]float64{0.04, 0.01, 0.03, 0.005, 0.6, 0.7}),
		[]float64{0.12, 0.05, 0.12, 0.03, 1, 1}; !floats.EqualApprox(got, want, 1e-15) {
		t.Errorf("got %v, want %v", got, want)
	}
}
