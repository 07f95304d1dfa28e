package main

import (
	"slices"
	"strings"
	"testing"

	"example.com/backtest/internal/testenv"
)

func TestTheOptimiserBeatsTopAfterCostsAndTradesLessAsTheyRise(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", w.run("generate", "--assets", "50", "--periods", "1500", "--write-signal", "value.csv", "--ic-horizon", "10", "--ic", "0.08"))
	const optimize = "optimize(value):horizon=5:window=120"
	var turnovers []float64
	for _, fee := range []string{"5bp", "10bp", "20bp"} {
		summary := w.summary("--data", "in.csv", "--signal", "value.csv", "--short", "100%", "--fee", fee, "-s", "top(value),"+optimize)
		for _, figure := range []string{"final_wealth", "sharpe"} {
			if own, top := w.number(summary[optimize][figure]), w.number(summary["top(value)"][figure]); own <= top {
				t.Errorf("at %s the %s is %v, and that of top %v", fee, figure, own, top)
			}
		}
		turnovers = append(turnovers, -w.number(summary[optimize]["turnover"]))
	}
	if !slices.IsSorted(turnovers) || turnovers[0] > 2*turnovers[2] {
		t.Errorf("the turnovers, negated, are %v", turnovers)
	}
}

func TestADelayDoesNotMakeTheOptimiserTradeBackAndForth(t *testing.T) {
	w, _ := withSignal(t, "--ic-horizon", "20")
	const optimize = "optimize(value):window=20:horizon=5"
	turnover := func(delay string) float64 {
		return w.number(w.summary("--data", "in.csv", "--signal", "value.csv", "--fee", "20bp", "--delay", delay, "-s", optimize)[optimize]["turnover"])
	}
	if prompt, late := turnover("0"), turnover("2"); late > 1.5*prompt {
		t.Errorf("the turnover is %v with a delay, and %v without", late, prompt)
	}
}

func TestTCOIsRunAgainAtOtherFees(t *testing.T) {
	w, path := newWorkspace(t), testenv.Shared(t, "datasets/nyse-o.csv")
	costly := w.summary("--data", path, "-s", "tco")["tco"]["wealth_at_50bp"]
	w.near("the wealth at 50 bp", costly, 33.56, 2e-4)
	w.run("compare", "--data", path, "-s", "tco", "--format", "csv")
	if got := w.records(w.read("backtest-report/survival.csv"))[0]["wealth_at_50bp"]; got != costly {
		t.Errorf("a comparison has %s, and the run %s", got, costly)
	}
}

func TestARunAtTheOptimisersBreakEvenFeeIsAboutLevel(t *testing.T) {
	w, _ := withSignal(t, "--ic", "0.15")
	const optimize = "optimize(value):window=20:horizon=50"
	args := []string{"--data", "in.csv", "--signal", "value.csv", "--short", "100%", "-s", optimize}
	free := w.summary(args...)[optimize]
	level := w.summary(append(args, "--fee", free["break_even_fee"])...)[optimize]
	if gain, left := w.number(free["log_wealth"]), w.number(level["log_wealth"]); !(gain > 0) || max(left, -left) > gain/20 {
		t.Errorf("of a log wealth of %v, a fee of %s leaves %v", gain, free["break_even_fee"], left)
	}
}

func TestAProgramIsNotRunAgainAndTheReportSaysWhy(t *testing.T) {
	testenv.Program(t, "sh")
	w, _ := withSignal(t)
	w.write("null.sh", "while read line; do echo null; done\n")
	report := w.run("--data", "in.csv", "--program", "mine=sh null.sh", "-s", "hold(tco,mine)", "--format", "csv")
	row := w.records(w.read("backtest-report/summary.csv"))[0]
	if row["wealth_at_50bp"]+row["break_even_fee"] != "" || !strings.Contains(report, "has no figures at other costs") {
		t.Errorf("the row is %v, and the report:\n%s", row, report)
	}
}
