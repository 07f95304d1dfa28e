package runreport

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/reports"
	"example.com/backtest/reports/internal/reporttest"
	"example.com/backtest/reports/output"
)

func TestSummaryOfASmallMarket(t *testing.T) {
	// A doubles and then stays; B is flat. At 1%, crp pays 1/101 to buy, and 0.005/1.01 to rebalance.
	result := reporttest.Play(t, reporttest.Relatives(reporttest.Pair, 2, 1, 1, 1), "crp,bah",
		hindsight.Options{Rules: engine.Rules{Fee: 0.01}})
	dir := written(t, Run{Result: result}, reports.CSV)
	const contract = "strategy,final_wealth,log_wealth,regret,regret_bound,cagr,volatility,sharpe,sortino,max_drawdown,calmar,turnover,"
	if text := reporttest.ReadFile(t, dir, "summary.csv"); !strings.HasPrefix(text, contract) {
		t.Errorf("summary.csv starts %q", text[:len(contract)])
	}
	summary, survival := reporttest.ReadCSV(t, dir, "summary.csv"), reporttest.ReadCSV(t, dir, "survival.csv")
	for name, c := range map[string]struct {
		cell string
		want float64
	}{
		"final wealth":     {summary["final_wealth"][0], 1.495 / 1.01},
		"log wealth":       {summary["log_wealth"][0], math.Log(1.495 / 1.01)},
		"regret":           {summary["regret"][0], math.Log(2 / 1.495)},
		"turnover":         {summary["turnover"][0], 1.0 / 6},
		"fees paid":        {summary["fees_paid"][0], 0.015 / 1.01},
		"effective assets": {summary["effective_assets"][1], (2 + 1.8) / 2},
		"wealth at 50 bp":  {summary["wealth_at_50bp"][0], 1.4975 / 1.005},
		"wealth at 0 bp":   {survival["wealth_at_0bp"][0], 1.5},
		"top asset":        {survival["top_asset_log_wealth"][0], math.Log(1.5)},
		"its share":        {survival["top_asset_share"][0], 1},
	} {
		if got := reporttest.Number(t, c.cell); math.Abs(got-c.want) > 1e-14 {
			t.Errorf("%s = %v, want %v", name, got, c.want)
		}
	}
	if got := strings.Join(slices.Concat(summary["strategy"], summary["hindsight"], survival["top_asset"][:1]),
		" "); got != "crp bah best-stock bcrp false false true true A" {
		t.Errorf("got %q", got)
	}
}

func TestSeriesAreRunningProductsWhateverTheCores(t *testing.T) {
	m := reporttest.Synthetic(t, "gbm", 3, 5000)
	run := Run{Result: reporttest.Play(t, m, "ogd,bah", hindsight.Options{Rules: engine.Rules{ScoreFrom: 10}})}
	dir := written(t, run, reports.CSV)
	wealth, regret := reporttest.ReadCSV(t, dir, "wealth.csv"), reporttest.ReadCSV(t, dir, "regret.csv")
	if len(wealth["date"]) != 4990 || wealth["date"][0] != m.Times[11].Format("2006-01-02") {
		t.Fatalf("%d rows from %s", len(wealth["date"]), wealth["date"][0])
	}
	own, best := 1.0, 1.0
	for i, growth := range run.Result.Outcomes[0].Growth {
		own, best = own*growth, best*run.Result.Hindsight().Growth[i]
		if reporttest.Number(t, wealth["ogd"][i]) != own || math.Abs(reporttest.Number(t, regret["ogd"][i])-math.Log(best/own)) > 1e-14 {
			t.Fatalf("row %d has wealth %s and regret %s, want %v and %v", i, wealth["ogd"][i], regret["ogd"][i], own, math.Log(best/own))
		}
	}
	summary := reporttest.ReadCSV(t, dir, "summary.csv")
	if summary["final_wealth"][0] != wealth["ogd"][4989] || summary["regret"][0] != regret["ogd"][4989] {
		t.Error("the summary differs from the last row")
	}
	for _, cores := range []int{1, 7} {
		before := runtime.GOMAXPROCS(cores)
		other := written(t, run, reports.CSV)
		runtime.GOMAXPROCS(before)
		if reporttest.ReadFile(t, other, "wealth.csv") != reporttest.ReadFile(t, dir, "wealth.csv") {
			t.Errorf("wealth.csv differs on %d cores", cores)
		}
	}
}

func TestExtremeWealthIsWritten(t *testing.T) {
	m := reporttest.Relatives(reporttest.Pair, 1e300, 1, 2e300, 1, 1, 0)
	dir := written(t, Run{Result: reporttest.Play(t, m, "crp", hindsight.Options{})}, reporttest.AllFormats...)
	digits, power, _ := strings.Cut(reporttest.ReadCSV(t, dir, "wealth.csv")["best-stock"][2], "e+")
	if got := reporttest.Number(t, digits) * math.Pow(10, reporttest.Number(t, power)-600); math.Abs(got-2) > 1e-12 {
		t.Errorf("the best stock ends at %se+%s, want 2e+600", digits, power)
	}

	dir = written(t, Run{Result: reporttest.Play(t, reporttest.Relatives(reporttest.Pair[:1], 1.05, 0, 1), "bah", hindsight.Options{})},
		reporttest.AllFormats...)
	if got := reporttest.ReadFile(t, dir, "wealth.csv"); got != "period,bah,best-stock,bcrp\n1,1.05,1.05,1.05\n2,0,0,0\n3,0,0,0\n" {
		t.Errorf("wealth.csv is %q", got)
	}
	if got := reporttest.ReadCSV(t, dir, "regret.csv")["bah"]; !slices.Equal(got, []string{"0", "inf", "inf"}) {
		t.Errorf("the regret is %v", got)
	}
	for _, name := range FileNames(reporttest.AllFormats[1:], Optional{}) {
		if strings.Contains(reporttest.ReadFile(t, dir, name), "NaN") {
			t.Errorf("%s holds NaN", name)
		}
	}
}

func TestAnytimeRegretEndsAtTheFinalRegret(t *testing.T) {
	dir := written(t, Run{Result: reporttest.Play(t, reporttest.Synthetic(t, "gbm", 4, 700), "ogd", hindsight.Options{})}, reports.CSV)
	anytime, summary := reporttest.ReadCSV(t, dir, "anytime_regret.csv"), reporttest.ReadCSV(t, dir, "summary.csv")
	const last = 2 * 199 // ogd and the benchmark take turns
	if n := len(anytime["date"]); n != last+2 {
		t.Fatalf("%d rows", n)
	}
	if math.Abs(reporttest.Number(t, anytime["regret"][last])-reporttest.Number(t, summary["regret"][0])) > 1e-8 ||
		anytime["bound"][last] != summary["regret_bound"][0] {
		t.Errorf("the last row has %s and %s", anytime["regret"][last], anytime["bound"][last])
	}
}

func TestBreakEvenFeeAndLateWealthAgreeWithRealRuns(t *testing.T) {
	m := reporttest.Synthetic(t, "mean-reversion", 6, 1000)
	for _, spec := range []string{"olmar", "crp", "ons"} {
		row := New(Run{Result: reporttest.Play(t, m, spec, hindsight.Options{})}).Table().Rows[0]
		lead := func(fee float64) float64 {
			result := reporttest.Play(t, m, spec, hindsight.Options{Rules: engine.Rules{Fee: fee}})
			return result.Outcomes[0].LogWealth - result.Benchmark.LogWealth
		}
		if fee := row.BreakEvenFee; !(lead(0.9999*fee) > 0 && lead(1.0001*fee) < 0) {
			t.Errorf("%s does not break even within 0.01%% of %v", spec, fee)
		}
		late := reporttest.Play(t, m, spec, hindsight.Options{Rules: engine.Rules{Delay: 1}}).Outcomes[0].LogWealth
		if math.Abs(row.LateWealth.Log()-late) > 1e-12 {
			t.Errorf("%s ends at %v one period late, want %v", spec, row.LateWealth, math.Exp(late))
		}
	}
}

func TestWeightsRebuildWealth(t *testing.T) {
	m, dir := reporttest.Synthetic(t, "gbm", 3, 2000), t.TempDir()
	folder, err := output.Open(dir, nil, nil)
	reporttest.Check(t, err)
	file, err := StreamWeights(folder, m)
	reporttest.Check(t, err)
	result := reporttest.Play(t, m, "olmar,bah", hindsight.Options{Watch: file.Watch})
	reporttest.Check(t, file.Finish())
	reporttest.Check(t, folder.Commit())

	weights := reporttest.ReadCSV(t, dir, "weights.csv")
	for i, outcome := range result.Outcomes {
		logWealth := 0.0
		for row := 2000 * i; row < 2000*(i+1); row++ {
			period, growth := int(reporttest.Number(t, weights["from_close"][row]))+1, 0.0
			if weights["strategy"][row] != outcome.Label || weights["date"][row] != m.Times[period].Format("2006-01-02") {
				t.Fatalf("row %d is of %s on %s", row, weights["strategy"][row], weights["date"][row])
			}
			for a, asset := range m.Assets {
				growth += reporttest.Number(t, weights[asset][row]) * m.Row(period)[a]
			}
			logWealth += math.Log(growth)
		}
		if math.Abs(logWealth-outcome.LogWealth) > 1e-11 {
			t.Errorf("the weights of %s give %v, want %v", outcome.Label, logWealth, outcome.LogWealth)
		}
	}
}

func TestRunJSON(t *testing.T) {
	dir := written(t, Run{
		Result:     reporttest.Play(t, reporttest.Relatives(reporttest.Pair, 1, 3, 1, 0.5), "crp", hindsight.Options{}),
		Reading:    &data.Reading{Kind: data.Relatives, Inputs: []data.Input{{Name: "a.csv", SHA256: "00ff"}}},
		Provenance: reports.Provenance{Version: "1.2.3", Flags: []reports.NamedValue{{Name: "seed", Value: "7"}}},
		Strategies: []reports.StrategyInfo{{Label: "crp", Parameters: []reports.NamedValue{
			{Name: "a", Value: "0.5"}, {Name: "b", Value: "true"}, {Name: "c", Value: "1/2"},
			{Name: "d", Value: "inf"}, {Name: "e", Value: "null"},
		}}},
	}, reports.JSON)
	text := strings.Join(strings.Fields(reporttest.ReadFile(t, dir, "run.json")), "")
	for _, want := range []string{
		`{"format_version":2,"version":"1.2.3"`, `"inputs":[{"name":"a.csv","sha256":"00ff"}]`, `"kind":"relatives"`,
		`"assets":2,"periods":2`,
		`"periods_per_year":252`, `"bcrp_gap":`, `"flags":{"seed":"7"}`, `{"a":0.5,"b":true,"c":"1/2","d":"inf","e":"null"}`,
	} {
		if !strings.Contains(text, want) {
			t.Errorf("run.json lacks %s: %s", want, text)
		}
	}

	var summary struct {
		Strategies []struct{ Metrics map[string]json.RawMessage }
		Weights    map[string]float64 `json:"bcrp_weights"`
	}
	reporttest.Check(t, json.Unmarshal([]byte(reporttest.ReadFile(t, dir, "summary.json")), &summary))
	if crp := summary.Strategies[0].Metrics; string(crp["final_wealth"]) != "1.5" || string(crp["alpha_p_value"]) != "null" ||
		math.Abs(summary.Weights["B"]-0.75) > 1e-9 {
		t.Errorf("summary.json holds %+v", summary)
	}
}

func TestARunWithoutStrategiesOrBenchmarkIsReported(t *testing.T) {
	result, err := hindsight.Run(t.Context(), reporttest.Relatives(reporttest.Pair, 1, 2), nil, hindsight.Options{})
	reporttest.Check(t, err)
	dir := written(t, Run{Result: result}, reporttest.AllFormats...)
	if !strings.Contains(reporttest.ReadFile(t, dir, "report.html"), "best-stock turned 1 into 2.000.") ||
		reporttest.ReadCSV(t, dir, "summary.csv")["alpha"][0] != "" {
		t.Error("the report lacks its headline, or has an alpha")
	}
}

func TestACancelledWriteFails(t *testing.T) {
	folder, err := output.Open(t.TempDir(), nil, nil)
	reporttest.Check(t, err)
	defer folder.Discard()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	report := New(Run{Result: reporttest.Play(t, reporttest.Relatives(reporttest.Pair, 1, 2), "bah", hindsight.Options{})})
	if err := report.Write(ctx, folder, reporttest.AllFormats); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkReport times everything after the run, on markets the size of NYSE-O and of a million periods.
func BenchmarkReport(b *testing.B) {
	for name, size := range map[string][2]int{"daily": {36, 5651}, "long": {4, 1_000_000}} {
		b.Run(name, func(b *testing.B) {
			run, dir := Run{Result: reporttest.Play(b, reporttest.Synthetic(b, "gbm", size[0], size[1]), "default", hindsight.Options{})},
				b.TempDir()
			b.ReportAllocs()
			for b.Loop() {
				writeTo(b, dir, run, reports.HTML, reports.CSV)
			}
		})
	}
}
