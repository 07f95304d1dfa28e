package sweepreport

import (
	"encoding/json"
	"fmt"
	"regexp"
	"testing"

	"example.com/backtest/engine/hindsight"
	"example.com/backtest/metrics"
	"example.com/backtest/reports"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/internal/reporttest"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

// writtenSweep writes the report of a made-up sweep of 3 x 60 settings, whose Sharpe ratio is
// 100 (window - 2) + eps - 1.
func writtenSweep(t *testing.T) (dir string, report *Report) {
	m := reporttest.Synthetic(t, "gbm", 2, 40)
	outcomes := reporttest.Play(t, m, "bah", hindsight.Options{}).Outcomes
	result := &research.Result{Market: m, Basis: metrics.NewBasis(m, 0, 0), Benchmark: outcomes[0], Hindsight: outcomes[2], Winner: 179,
		Validation: &research.Validation{
			PBO: 0.25, SPAPValue: 0.5, WinnerPValue: 0.5,
		}, WalkForward: &research.WalkForward{Account: outcomes[0], Benchmark: outcomes[0], Basis: metrics.NewBasis(m, 0, 0),
			Switches: []research.Switch{{Close: 3, Setting: 7}}}}
	for setting := range 180 {
		result.Scores = append(result.Scores, research.Score{Core: metrics.Core{Sharpe: float64(setting/60*100 + setting%60)}})
	}
	grid, err := strategies.Builtin().ParseGrid("olmar:window=2..4:eps=1..60")
	reporttest.Check(t, err)
	blocks := grid.Blocks()
	blocks[0].Spec = "</script>"
	report = New(Sweep{
		Result: result, Label: func(setting int) string { return fmt.Sprint("<i>", setting) },
		Blocks: blocks,
	})
	return reporttest.Published(t, report, reports.HTML, reports.CSV, reports.JSON), report
}

func TestSweepFilesPlaceEverySetting(t *testing.T) {
	dir, report := writtenSweep(t)
	summary := reporttest.ReadCSV(t, dir, "summary.csv")
	for i, sharpe := range summary["sharpe"] {
		if reporttest.Number(t, sharpe) != 100*(reporttest.Number(t, summary["window"][i])-2)+reporttest.Number(t, summary["eps"][i])-1 {
			t.Fatalf("row %d has window=%s, eps=%s and the ratio %s", i, summary["window"][i], summary["eps"][i], sharpe)
		}
	}
	var record struct {
		Validation map[string]float64
		Strategies []struct{ Label string }
	}
	reporttest.Check(t, json.Unmarshal([]byte(reporttest.ReadFile(t, dir, "summary.json")), &record))
	if len(summary["sharpe"]) != 180 || len(record.Strategies) != 180 || record.Validation["pbo"] != 0.25 {
		t.Errorf("%d rows, and in JSON %d with %v", len(summary["sharpe"]), len(record.Strategies), record.Validation)
	}

	charts := chart.OfSweep(report.sweep.Result, report.sweep.Blocks)
	for i, line := range charts.Find("curve2").Views[0].Lines {
		if got := line.Values.Floats()[5]; got != []float64{205, 105, 5}[i] {
			t.Errorf("the %s at eps=6 is %v", line.Label, got)
		}
	}
}

func TestSweepPageDrawsAndSwitchesItsMeasure(t *testing.T) {
	dir, _ := writtenSweep(t)
	page := reporttest.OpenTab(reporttest.StartBrowser(t), t, dir, 1280)
	page.Expect(`all("h1")[0].textContent.split(" turned")[0]`, "<i>179, the best of 180 settings by Sharpe ratio,")
	page.Expect(`all("figure .drawing > canvas, figure .uplot").length`, "4")
	const picture = `all("figure canvas")[0].toDataURL()`
	before := page.Text(picture)
	key := page.CanvasTexts("map1", func() { page.Choose("map1", "Sharpe") })
	if !regexp.MustCompile(`worse, -?[\d.]+\|[\d.]+, better`).MatchString(key) {
		t.Errorf("the map has no scale: %s", key)
	}
	page.Text(`(window.saved = []), (HTMLAnchorElement.prototype.click = function () { saved.push(this.download); })`)
	page.Click("#map1 .save")
	page.Choose("map1", "Final wealth")
	page.Click("#map1 .save")
	page.Expect("saved", "map1-sharpe.png,map1-final_wealth.png")
	if page.Text(picture) == before {
		t.Error("the heat map did not change")
	}
}

func TestALosingSweepHasNoCardOfOverfitting(t *testing.T) {
	_, report := writtenSweep(t)
	report.sweep.Result.Benchmark.LogWealth = 1
	reporttest.Says(t, fmt.Sprint(New(report.sweep).cards()), "Settings that beat bah 0 of 180", "!overfitting")
}
