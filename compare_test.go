package backtest

import (
	"slices"
	"testing"

	"example.com/backtest/reports/findings"
	"example.com/backtest/strategies"
)

func TestCompareTestsYourOwnStrategyByDefault(t *testing.T) {
	eg, _ := strategies.Builtin().Find("eg")
	mine := *eg
	mine.Name = "mine"
	report, err := Compare(t.Context(), Config{Data: prices, Own: []strategies.Definition{mine}, Strategies: []string{"eg,mine"}, NoFiles: true})
	if err != nil {
		t.Fatal(err)
	}
	same := report.Found.Pairs[slices.IndexFunc(report.Found.Pairs, func(p findings.Pair) bool { return p.Other == 0 })]
	if report.Against != "mine" || !slices.Equal(report.Ranked, []string{"eg", "mine", "bah"}) || same.Ties != 1 {
		t.Errorf("%s is tested among %v, and against eg: %+v", report.Against, report.Ranked, same)
	}
}
