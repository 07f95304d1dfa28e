package comparereport

import (
	"testing"

	"example.com/backtest/engine/hindsight"
	"example.com/backtest/reports"
	"example.com/backtest/reports/internal/reporttest"
	"example.com/backtest/reports/runreport"
	"example.com/backtest/research"
)

func TestComparisonPageDrawsEachDataSetAndKeepsNamesAsText(t *testing.T) {
	c := Comparison{RankBy: research.ByWealth}
	for name, specs := range map[string]string{"</script><b>": "eg,bah", "plain": "eg,crp,bah"} {
		run := runreport.New(runreport.Run{
			Result: reporttest.Play(t, reporttest.Synthetic(t, "gbm", 3, 60), specs, hindsight.Options{Benchmark: "bah"}),
		})
		set, err := NewDataSet(name, run)
		reporttest.Check(t, err)
		c.DataSets = append(c.DataSets, set)
	}
	page := reporttest.OpenTab(reporttest.StartBrowser(t), t, reporttest.Published(t, New(c), reports.HTML), 1280)
	page.Expect(`all("figure .uplot").length`, "4")
	page.Expect(`all("#survival h3").map((title) => title.textContent).sort().join()`, "Final wealth on </script><b>,Final wealth on plain")
	page.Expect(`all("#results .chosen .best").length`, "2")
	page.Expect(`all("#results .chosen tbody th span")[2].textContent`, "crp (not ranked)")
	page.Click("#show-none")
	page.Expect(`all("figure .uplot").length`, "0")
}

func TestAComparisonDoesNotCreditLeverage(t *testing.T) {
	compare := func(rankBy research.Ranking, specs string, o hindsight.Options) string {
		set, err := NewDataSet("bull", runreport.New(runreport.Run{Result: reporttest.Play(t, reporttest.BullMarket(-0.0005), specs, o)}))
		reporttest.Check(t, err)
		dir := reporttest.Published(t, New(Comparison{RankBy: rankBy, DataSets: []*DataSet{set}}), reports.Markdown, reports.CSV)
		return reporttest.ReadFile(t, dir, "summary.md") + reporttest.ReadFile(t, dir, "summary.csv")
	}
	reporttest.Says(t, compare(research.ByWealth, "bold=crp:weights=2/0,calm=crp:weights=0/2", reporttest.Levered(2, 0, "")),
		"bold ranks best of 3", "the best mean rank is that of calm", "an alpha above 0 on 0 of 1", "Mean gross", "mean_gross_exposure")
	neutral := reporttest.Levered(1, 1, "cash")
	reporttest.Says(t, compare(research.BySharpe, "loser=crp:weights=-1/1,cash", neutral), "cash ranks best of 2", "!is last", "!a beta of")
	reporttest.Says(t, compare(research.BySharpe, "spread=crp:weights=1/-1,cash", neutral),
		"Against the unlevered market, spread has a beta of", "above 0 on 0 of 1", "Alpha and beta refer to the unlevered market.")
}
