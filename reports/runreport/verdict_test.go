package runreport

import (
	"slices"
	"strings"
	"testing"

	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/internal/text"
	"example.com/backtest/reports"
	"example.com/backtest/reports/internal/reporttest"
	"example.com/backtest/strategies"
)

func TestVerdictsOfRuns(t *testing.T) {
	seesaw, trend, wipeout := reporttest.Relatives(reporttest.Pair, 1, 2, 1, 0.5), reporttest.Relatives(reporttest.Pair, 1, 2, 1, 2),
		reporttest.Relatives(reporttest.Pair, 1, 2, 0, 0)
	withFee := func(fee float64) hindsight.Options { return hindsight.Options{Rules: engine.Rules{Fee: fee}} }
	for name, c := range map[string]struct {
		result *engine.Result
		want   []string
	}{
		"a lead": {reporttest.Play(t, seesaw, "crp", hindsight.Options{}), []string{
			"crp turned 1 into 1.125, against 1.000 for bah.", "not tested for luck", "crp learns nothing",
		}},
		"an asset": {reporttest.Play(t, seesaw, "crp,bah", hindsight.Options{Benchmark: "B"}), []string{
			"crp ended highest and turned 1 into 1.125, against 1.000 for B.",
		}},
		"part of it": {reporttest.Play(t, seesaw, "olmar:window=2:eps=10", hindsight.Options{Benchmark: "B"}),
			[]string{"crp, which learns nothing, has"}},
		"a loser": {reporttest.Play(t, trend, "crp", hindsight.Options{}), []string{
			"No strategy beat bah: crp turned 1 into 2.250, behind bah at 2.500.", "!lead", "!luck",
		}},
		"losers": {reporttest.Play(t, trend, "crp,pamr", withFee(0.01)), []string{
			"No strategy beat bah. The closest, crp, turned", "Even without fees they have no lead", "50 bp in place of the run's",
		}},
		"ties": {reporttest.Play(t, reporttest.Relatives(reporttest.Pair, 1, 1), "bah,crp,ogd", hindsight.Options{}),
			[]string{"No strategy beat bah: crp and 1 other turned 1 into 1.000, as did bah."}},
		"by a hair": {reporttest.Play(t, reporttest.Relatives(reporttest.Pair, 1, 1.002, 1, 1/1.002), "crp",
			hindsight.Options{}), []string{"1.000001, against 1.000000 for bah"}},
		"all ruined": {
			reporttest.Play(t, wipeout, "crp,ogd", hindsight.Options{}), []string{"Every strategy lost everything, as did bah."},
		},
		"the benchmark ruined": {reporttest.Play(t, reporttest.Relatives(reporttest.Pair, 1, 0), "crp",
			hindsight.Options{Benchmark: "B"}), []string{"crp turned 1 into 0.5000, while B lost everything.", "cannot be tested"}},
		"a smaller loss": {reporttest.Play(t, reporttest.Relatives(reporttest.Pair, 1, 0.5), "crp",
			hindsight.Options{Benchmark: "B"}), []string{"It still lost money.", "crp lost money, though less than B did.", "!luck"}},
		"past the break-even": {reporttest.Play(t, reporttest.Relatives(reporttest.Pair, 1, 1.02, 1, 1/1.02), "crp", withFee(0.03)),
			[]string{"No strategy beat bah", "but that lead is gone at", "the run pays 300 bp"}},
		"the benchmark alone": {reporttest.Play(t, trend, "bah", hindsight.Options{}), []string{"bah turned 1 into 2.500. 2 assets"}},
		"terms": {
			reporttest.Play(t, seesaw, "crp", hindsight.Options{Rules: engine.Rules{Fee: 0.0007, Delay: 2, Schedule: engine.Every(5)}}),
			[]string{"2 assets over 2 periods. A fee of 7 bp on each buy and sell, trading every 5 periods, a delay of 2 periods."},
		},
	} {
		t.Run(name, func(t *testing.T) { reporttest.Says(t, printed(t, c.result, reports.Style{}), c.want...) })
	}
}

func TestOnlyACertifiedBCRPIsCalledSo(t *testing.T) {
	m := reporttest.Synthetic(t, "gbm", 3, 50)
	for fee, want := range map[float64][]string{0: {"Certified gap", `"bcrp_certified": true`},
		0.01: {"!Certified", "The best found", `"bcrp_certified": false, "bcrp_gap": null`}} {
		dir := written(t, Run{Result: reporttest.Play(t, m, "ogd", hindsight.Options{Rules: engine.Rules{Fee: fee}})}, reports.HTML)
		page, _, _ := strings.Cut(reporttest.ReadFile(t, dir, "report.html"), "<script")
		reporttest.Says(t, page+reporttest.ReadFile(t, dir, "run.json"), want...)
	}
}

func TestAReferenceHasARowAndALineButIsNoStrategy(t *testing.T) {
	m := reporttest.Synthetic(t, "gbm", 3, 60)
	entries, err := strategies.Builtin().Entries("all")
	reporttest.Check(t, err)
	result, err := hindsight.Run(t.Context(), m, append(entries, engine.Reference("index", slices.Repeat([]float64{0.9}, 60))),
		hindsight.Options{Benchmark: "index"})
	reporttest.Check(t, err)
	reporttest.Says(t, printed(t, result, reports.Style{}), "index (reference)", "as the best of "+text.Count(len(entries), "strategy"))
	p := reporttest.OpenTab(reporttest.StartBrowser(t), t, written(t, Run{Result: result}, reporttest.AllFormats...), 1200)
	p.Expect(`charts.filter((chart) => chart.series.some((line) => line.label == "index")).length`, "3")
	p.Expect(`all("#weights option").some((option) => option.textContent == "index")`, "false")
	p.Expect(`/NaN|undefined|Infinity/.test(document.body.innerText)`, "false")
}
