package comparereport

import (
	"fmt"
	"strings"
	"testing"

	"example.com/backtest/engine/hindsight"
	"example.com/backtest/reports"
	"example.com/backtest/reports/internal/reporttest"
	"example.com/backtest/reports/runreport"
	"example.com/backtest/research"
)

// compared returns a comparison of holding A, holding B and bah. Each letter is a data set, on which that asset is ahead.
func compared(t *testing.T, against, winners string) *Report {
	c := Comparison{RankBy: research.ByWealth, Against: against, Strategies: []reports.StrategyInfo{{Label: "a"}, {Label: "b"}}}
	for i, winner := range winners {
		relatives := []float64{1.111 + float64(i)/100, 1}
		if winner == 'B' {
			relatives[0], relatives[1] = relatives[1], relatives[0]
		}
		result := reporttest.Play(t, reporttest.Relatives(reporttest.Pair, relatives...),
			"a=crp:weights=1/0,b=crp:weights=0/1", hindsight.Options{})
		set, err := NewDataSet(fmt.Sprintf("market_%02d", i), runreport.New(runreport.Run{Result: result}))
		reporttest.Check(t, err)
		c.DataSets = append(c.DataSets, set)
	}
	return New(c)
}

func TestTheHeadlineSaysWhoWonAndWhetherToBelieveIt(t *testing.T) {
	for _, c := range []struct{ against, winners, want string }{
		{"a", "AAAAAA", "a ranks best of 3 strategies by final wealth, and is first on 6 of 6 data sets. a is significantly better than b"},
		{"b", "AAAAAA", "b is significantly worse than a: that is unlikely to be luck."},
		{"a", "AAAAA", "a beat b on all 5, but so few data sets cannot rule out luck: a significant result takes 6."},
		{"a", "AAB", "With only 3 data sets, luck cannot be ruled out: a significant result takes 6."},
		{"a", "A", "One data set cannot rule out luck"},
		{"a", "ABABABA", "No difference between a and a rival is significant: each could be luck."},
	} {
		var printed strings.Builder
		reporttest.Check(t, compared(t, c.against, c.winners).Print(&printed, reports.Style{}))
		opening, _, _ := strings.Cut(printed.String(), "\n\n")
		reporttest.Says(t, opening, c.want, "!p-value")
	}
}

func TestALossToTheBenchmarkIsCalledALoss(t *testing.T) {
	var printed strings.Builder
	reporttest.Check(t, compared(t, "b", "AAAAAA").Print(&printed, reports.Style{}))
	opening, rest, _ := strings.Cut(printed.String(), "\n\n")
	reporttest.Says(t, opening, "b is significantly worse than the benchmark bah.")
	reporttest.Says(t, rest, "b lost to the benchmark bah on 6 of 6 data sets", "!beat the benchmark")

	printed.Reset()
	reporttest.Check(t, compared(t, "a", "AAAAAA").Print(&printed, reports.Style{}))
	reporttest.Says(t, printed.String(), "a beat the benchmark bah on 6 of 6 data sets", "!worse than the benchmark")
}

func TestCardsGiveTheFoundPValueAndEveryLeader(t *testing.T) {
	cards := fmt.Sprint(compared(t, "a", strings.Repeat("ABBA", 4)).cards())
	reporttest.Says(t, cards, "of a, b and bah", "8, 8 and 0", "0 of 1", "Lowest p-value 1.000", "!<0.001")
}

func TestAWideComparisonIsPrintedWhole(t *testing.T) {
	r := compared(t, "a", strings.Repeat("A", 16))
	page := reporttest.OpenTab(reporttest.StartBrowser(t), t, reporttest.Published(t, r, reports.HTML), 1280)
	page.Text(`all("main > :not(#results), .panel:nth-of-type(n+4)").forEach((part) => part.remove())`) // leaves two tables, one hidden
	printed, tables := page.PrintedText(), 2
	for i, d := range r.DataSets {
		if count := strings.Count(printed, d.Name); count < tables || !strings.Contains(printed, fmt.Sprintf("%.3f", 1.111+float64(i)/100)) {
			t.Errorf("%s heads %d of %d printed tables, or its wealth is missing", d.Name, count, tables)
		}
	}
	page.Expect(`all("#results table").length`, fmt.Sprint(tables))
}
