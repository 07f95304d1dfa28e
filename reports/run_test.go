package reports

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/testenv"
)

var pair = []string{"A", "B"}

func TestSummaryOfASmallMarket(t *testing.T) {
	// A doubles and then stays; B is flat. At 1%, crp pays 1/101 to buy, and 0.005/1.01 to rebalance.
	result := play(t, relatives(pair, 2, 1, 1, 1), "crp,bah", engine.Options{Rules: engine.Rules{Fee: 0.01}})
	dir := written(t, Run{Result: result}, CSV)
	const contract = "strategy,final_wealth,log_wealth,regret,regret_bound,cagr,volatility,sharpe,sortino,max_drawdown,calmar,turnover,"
	if text := readFile(t, dir, "summary.csv"); !strings.HasPrefix(text, contract) {
		t.Errorf("summary.csv starts %q", text[:len(contract)])
	}
	summary, survival := readCSV(t, dir, "summary.csv"), readCSV(t, dir, "survival.csv")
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
		if got := number(t, c.cell); math.Abs(got-c.want) > 1e-14 {
			t.Errorf("%s = %v, want %v", name, got, c.want)
		}
	}
	if got := strings.Join(slices.Concat(summary["strategy"], summary["hindsight"], survival["top_asset"][:1]), " "); got != "crp bah best-stock bcrp false false true true A" {
		t.Errorf("got %q", got)
	}
}

func TestSeriesAreRunningProductsWhateverTheCores(t *testing.T) {
	m := synthetic(t, "gbm", 3, 5000)
	run := Run{Result: play(t, m, "ogd,bah", engine.Options{Rules: engine.Rules{ScoreFrom: 10}})}
	dir := written(t, run, CSV)
	wealth, regret := readCSV(t, dir, "wealth.csv"), readCSV(t, dir, "regret.csv")
	if len(wealth["date"]) != 4990 || wealth["date"][0] != m.Times[11].Format("2006-01-02") {
		t.Fatalf("%d rows from %s", len(wealth["date"]), wealth["date"][0])
	}
	own, best := 1.0, 1.0
	for i, growth := range run.Result.Outcomes[0].Growth {
		own, best = own*growth, best*run.Result.Hindsight().Growth[i]
		if number(t, wealth["ogd"][i]) != own || math.Abs(number(t, regret["ogd"][i])-math.Log(best/own)) > 1e-14 {
			t.Fatalf("row %d has wealth %s and regret %s, want %v and %v", i, wealth["ogd"][i], regret["ogd"][i], own, math.Log(best/own))
		}
	}
	summary := readCSV(t, dir, "summary.csv")
	if summary["final_wealth"][0] != wealth["ogd"][4989] || summary["regret"][0] != regret["ogd"][4989] {
		t.Error("the summary differs from the last row")
	}
	for _, cores := range []int{1, 7} {
		before := runtime.GOMAXPROCS(cores)
		other := written(t, run, CSV)
		runtime.GOMAXPROCS(before)
		if readFile(t, other, "wealth.csv") != readFile(t, dir, "wealth.csv") {
			t.Errorf("wealth.csv differs on %d cores", cores)
		}
	}
}

func TestExtremeWealthIsWritten(t *testing.T) {
	m := relatives(pair, 1e300, 1, 2e300, 1, 1, 0)
	dir := written(t, Run{Result: play(t, m, "crp", engine.Options{})}, allFormats...)
	digits, power, _ := strings.Cut(readCSV(t, dir, "wealth.csv")["best-stock"][2], "e+")
	if got := number(t, digits) * math.Pow(10, number(t, power)-600); math.Abs(got-2) > 1e-12 {
		t.Errorf("the best stock ends at %se+%s, want 2e+600", digits, power)
	}

	dir = written(t, Run{Result: play(t, relatives(pair[:1], 1.05, 0, 1), "bah", engine.Options{})}, allFormats...)
	if got := readFile(t, dir, "wealth.csv"); got != "period,bah,best-stock,bcrp\n1,1.05,1.05,1.05\n2,0,0,0\n3,0,0,0\n" {
		t.Errorf("wealth.csv is %q", got)
	}
	if got := readCSV(t, dir, "regret.csv")["bah"]; !slices.Equal(got, []string{"0", "inf", "inf"}) {
		t.Errorf("the regret is %v", got)
	}
	for _, file := range runFiles(allFormats[1:], Optional{}) {
		if strings.Contains(readFile(t, dir, file.name), "NaN") {
			t.Errorf("%s holds NaN", file.name)
		}
	}
}

func TestAnytimeRegretEndsAtTheFinalRegret(t *testing.T) {
	dir := written(t, Run{Result: play(t, synthetic(t, "gbm", 4, 700), "ogd", engine.Options{})}, CSV)
	anytime, summary := readCSV(t, dir, "anytime_regret.csv"), readCSV(t, dir, "summary.csv")
	const last = 2 * 199 // ogd and the benchmark take turns
	if n := len(anytime["date"]); n != last+2 {
		t.Fatalf("%d rows", n)
	}
	if math.Abs(number(t, anytime["regret"][last])-number(t, summary["regret"][0])) > 1e-8 || anytime["bound"][last] != summary["regret_bound"][0] {
		t.Errorf("the last row has %s and %s", anytime["regret"][last], anytime["bound"][last])
	}
}

func TestBreakEvenFeeAndLateWealthAgreeWithRealRuns(t *testing.T) {
	m := synthetic(t, "mean-reversion", 6, 1000)
	for _, spec := range []string{"olmar", "crp", "ons"} {
		row := New(Run{Result: play(t, m, spec, engine.Options{})}).Table().Rows[0]
		lead := func(fee float64) float64 {
			result := play(t, m, spec, engine.Options{Rules: engine.Rules{Fee: fee}})
			return result.Outcomes[0].LogWealth - result.Benchmark.LogWealth
		}
		if fee := row.BreakEvenFee; !(lead(0.9999*fee) > 0 && lead(1.0001*fee) < 0) {
			t.Errorf("%s does not break even within 0.01%% of %v", spec, fee)
		}
		late := play(t, m, spec, engine.Options{Rules: engine.Rules{Delay: 1}}).Outcomes[0].LogWealth
		if math.Abs(row.LateWealth.Log()-late) > 1e-12 {
			t.Errorf("%s ends at %v one period late, want %v", spec, row.LateWealth, math.Exp(late))
		}
	}
}

func TestWeightsRebuildWealth(t *testing.T) {
	m, dir := synthetic(t, "gbm", 3, 2000), t.TempDir()
	folder, err := OpenFolder(dir, nil)
	check(t, err)
	file, err := StreamWeights(folder, m)
	check(t, err)
	result := play(t, m, "olmar,bah", engine.Options{Watch: file.Watch})
	check(t, file.Finish())
	check(t, folder.Commit())

	weights := readCSV(t, dir, "weights.csv")
	for i, outcome := range result.Outcomes {
		logWealth := 0.0
		for row := 2000 * i; row < 2000*(i+1); row++ {
			period, growth := int(number(t, weights["from_close"][row]))+1, 0.0
			if weights["strategy"][row] != outcome.Label || weights["date"][row] != m.Times[period].Format("2006-01-02") {
				t.Fatalf("row %d is of %s on %s", row, weights["strategy"][row], weights["date"][row])
			}
			for a, asset := range m.Assets {
				growth += number(t, weights[asset][row]) * m.Row(period)[a]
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
		Result:     play(t, relatives(pair, 1, 3, 1, 0.5), "crp", engine.Options{}),
		Reading:    &data.Reading{Kind: data.Relatives, Inputs: []data.Input{{Name: "a.csv", SHA256: "00ff"}}},
		Version:    "1.2.3",
		Flags:      []NamedValue{{"seed", "7"}},
		Strategies: []StrategyInfo{{Label: "crp", Parameters: []NamedValue{{"a", "0.5"}, {"b", "true"}, {"c", "1/2"}, {"d", "inf"}, {"e", "null"}}}},
	}, JSON)
	text := strings.Join(strings.Fields(readFile(t, dir, "run.json")), "")
	for _, want := range []string{
		`{"format_version":2,"version":"1.2.3"`, `"inputs":[{"name":"a.csv","sha256":"00ff"}]`, `"kind":"relatives"`, `"assets":2,"periods":2`,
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
	check(t, json.Unmarshal([]byte(readFile(t, dir, "summary.json")), &summary))
	if crp := summary.Strategies[0].Metrics; string(crp["final_wealth"]) != "1.5" || string(crp["alpha_p_value"]) != "null" || math.Abs(summary.Weights["B"]-0.75) > 1e-9 {
		t.Errorf("summary.json holds %+v", summary)
	}
}

func TestAShellReadsTheCommandBack(t *testing.T) {
	arguments := []string{"--data", "my prices.csv", "it's", "", "$HOME", "a;b", "#1", "a#b", "{a,b}", "*", "~", "x\ny", `\`, "olmar:eps=5,bah"}
	out, err := exec.Command(testenv.Program(t, "sh"), "-c", commandLine(append([]string{"printf", "%s|"}, arguments...))).Output()
	check(t, err)
	if want := strings.Join(arguments, "|") + "|"; string(out) != want {
		t.Errorf("the shell read %q, want %q", out, want)
	}
}

func TestARunWithoutStrategiesOrBenchmarkIsReported(t *testing.T) {
	result, err := engine.Run(t.Context(), relatives(pair, 1, 2), nil, engine.Options{})
	check(t, err)
	dir := written(t, Run{Result: result}, allFormats...)
	if !strings.Contains(readFile(t, dir, "report.html"), "best-stock turned 1 into 2.000.") || readCSV(t, dir, "summary.csv")["alpha"][0] != "" {
		t.Error("the report lacks its headline, or has an alpha")
	}
}

func TestACancelledWriteFails(t *testing.T) {
	folder, err := OpenFolder(t.TempDir(), nil)
	check(t, err)
	defer folder.Discard()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	report := New(Run{Result: play(t, relatives(pair, 1, 2), "bah", engine.Options{})})
	if err := report.Write(ctx, folder, allFormats); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestParseFormat(t *testing.T) {
	if format, err := ParseFormat(" LaTeX"); format != LaTeX || err != nil {
		t.Errorf("got %q and %v", format, err)
	}
	_, err := ParseFormat("png")
	says(t, fmt.Sprint(err), "choose from html")
}

// BenchmarkReport times everything after the run, on markets the size of NYSE-O and of a million periods.
func BenchmarkReport(b *testing.B) {
	for name, size := range map[string][2]int{"daily": {36, 5651}, "long": {4, 1_000_000}} {
		b.Run(name, func(b *testing.B) {
			run, dir := Run{Result: play(b, synthetic(b, "gbm", size[0], size[1]), "default", engine.Options{})}, b.TempDir()
			b.ReportAllocs()
			for b.Loop() {
				writeTo(b, dir, run, HTML, CSV)
			}
		})
	}
}
