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
	page.Expect(`all("figure .uplot").length`, "2")
	page.Expect(`all("figure h3").map((title) => title.textContent).sort().join()`, "Final wealth on </script><b>,Final wealth on plain")
	page.Expect(`all("#results .chosen .best").length`, "2")
	page.Expect(`all("#results .chosen tbody th span")[2].textContent`, "crp (not ranked)")
	page.Click("#show-none")
	page.Expect(`all("figure .uplot").length`, "0")
}
