package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"example.com/backtest/internal/testenv"
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Its mean return is far above buy-and-hold's, and so is its variance.
func TestASweepsWinnerThatEndsBehindIsNotPraised(t *testing.T) {
	w := newWorkspace(t)
	text := oneLine(w.run("sweep", "--data", testenv.Shared(t, "datasets/nyse-n.csv"), "-s", "olmar:window=20:eps=10/20", "--fee", "35bp"))
	if !strings.Contains(text, "behind bah at") || !strings.Contains(text, "No setting beat bah in wealth") ||
		strings.Contains(text, "luck") {
		t.Error(text)
	}
	for _, setting := range w.records(w.read("backtest-report/summary.csv")) {
		if deflated := w.number(setting["deflated_sharpe"]); deflated > 0.5 {
			t.Errorf("%s has a deflated Sharpe ratio of %v", setting["strategy"], deflated)
		}
	}
}

func TestShardsCarryTheirBenchmarkRankingAndRates(t *testing.T) {
	w := newWorkspace(t)
	generate := func(assets, seed string) string {
		return w.run("generate", "--model", "listings", "--assets", assets, "--periods", "300", "--seed", seed)
	}
	for _, benchmark := range [][]string{
		{"--benchmark-data", "index.csv"}, {"--benchmark", "SYN1", "--exclude", "SYN1"}, {"--benchmark", "SYN3"}, {"--benchmark", "bcrp"},
	} {
		w.write("in.csv", generate("6", "1"))
		w.write("index.csv", generate("1", "2"))
		w.write("rates.csv", "date,rate\n2019-12-01,1%\n2020-06-01,9%\n2020-12-01,4%\n")
		sweep := append([]string{
			"sweep", "--data", "in.csv", "-s", "eg:eta=0.1..30@7log", "--fee", "5bp",
			"--score-from", "2020-03", "--risk-free", "rates.csv", "--rank-by", "sortino",
		}, benchmark...)
		whole := w.run(append(sweep, "--out", "whole", "--format", "csv,json,markdown")...)
		for shard := 1; shard <= 2; shard++ {
			w.run(append(sweep, "--shard", fmt.Sprintf("%d/2", shard), "--out", fmt.Sprint(shard))...)
		}
		w.write("rates.csv", "date,rate\n2019-12-01,1%\n2020-12-01,1%\n")
		w.run(append(sweep, "--shard", "2/2", "--out", "other")...)
		if _, stderr, _ := w.try("merge", "1", "other"); !strings.Contains(stderr, "flags (risk_free_sha256)") {
			t.Errorf("with other rates: %s", stderr)
		}
		w.write("in.csv", "")
		w.write("index.csv", "")
		if merged := w.run("merge", "2", "1", "--out", "merged", "--format", "csv,json,markdown"); merged != whole {
			t.Errorf("%v: merge prints\n%s\nand the whole sweep\n%s", benchmark, merged, whole)
		}
		for _, name := range []string{"summary.csv", "validation.csv", "summary.json", "summary.md"} {
			if w.read("merged/"+name) != w.read("whole/"+name) {
				t.Errorf("%v: %s differs", benchmark, name)
			}
		}
	}
}

func TestMissingBoundsAreExplainedOnlyWhereAskedFor(t *testing.T) {
	w := newWorkspace(t)
	printed := w.run("-d", examplePrices())
	if strings.Contains(printed, "No bound") || !strings.HasPrefix(printed, "adahedge ended highest") {
		t.Error(printed)
	}
	if !strings.Contains(w.read("backtest-report/report.html"), "No bound for ons") ||
		!strings.Contains(w.run("-d", examplePrices(), "--rank-by", "regret"), "No bound for ons") {
		t.Error("the page, or a run that ranks by regret, does not say why ons has no bound")
	}
}

func TestARuinedAccountHasNoTopAsset(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "A,B\n1.1,1\n1.1,1\n0,0\n")
	w.run("-d", "in.csv", "--kind", "relatives", "-s", "crp")
	if top := w.records(w.read("backtest-report/survival.csv"))[0]["top_asset"]; top != "" ||
		strings.Contains(w.read("backtest-report/report.html"), "of the gains") {
		t.Errorf("the top asset is %q, or the page credits one", top)
	}
}

func TestCostsReadTheSameInTheVerdictAndTheTable(t *testing.T) {
	w := newWorkspace(t)
	w.stocksWithVolumes()
	printed := oneLine(w.run("-d", "stocks.csv", "-s", "olmar", "--fee", "1bp", "--impact", "1", "--aum", "1e6"))
	paid := regexp.MustCompile(`paid (\S+) in impact and (\S+) in fees`).FindStringSubmatch(printed)
	if paid == nil || !strings.Contains(printed, " "+paid[2]+" "+paid[1]+" ") {
		t.Error(printed)
	}
}
