package main

import (
	"strings"
	"testing"
)

func TestRegretWritesItsReports(t *testing.T) {
	w := newWorkspace(t)
	printed := w.run("regret", "--model", "Whipsaw", "-s", "ftl,ogd-sc", "--seeds", "2",
		"--horizons", "1e3,10,100", "--format", "csv,html,json,markdown,latex")
	rows := w.records(w.read("backtest-report/summary.csv"))
	if len(rows) != 6 || rows[2]["horizon"] != "1000" || !strings.Contains(rows[3]["no_bound_reason"], "convex") {
		t.Fatalf("summary.csv has %v", rows)
	}
	w.near("ftl's regret", rows[2]["regret"], 499.75, 1e-12)
	w.near("its exponent", rows[2]["exponent"], 1, 0.02)
	record := w.read("backtest-report/run.json")
	if !strings.Contains(record, `"model": "whipsaw"`) || !strings.Contains(oneLine(printed), "about in proportion to T for ftl") {
		t.Errorf("it printed %s and recorded %s", printed, record)
	}
}

func TestRegretRefusesWhatItCannotMeasure(t *testing.T) {
	w := newWorkspace(t)
	for args, want := range map[string]string{
		"--model coin": "did you mean coins", "-s olmar": "--model",
		"-s optimistic:hint=reversion": "--model", "-s bcrp": "name a strategy",
		"--switches 2": "--model", "--horizons 10,,0": "whole number", "--seeds 1e9": "100000", "-s ogd:horizon=T": "horizon=T",
	} {
		if _, stderr, err := w.try(append([]string{"regret"}, strings.Fields(args)...)...); err == nil || !strings.Contains(stderr, want) {
			t.Errorf("%s gives %q, want %q", args, stderr, want)
		}
	}
}

func TestRunSaysWhyABoundIsMissing(t *testing.T) {
	w := newWorkspace(t)
	w.write("gbm.csv", w.run("generate"))
	args := []string{"--data", "gbm.csv", "-s", "ogd,ons,fixed-share", "--switches", "2", "--format", "csv,html,json"}
	free := w.summary(args...)
	if w.number(free["fixed-share"]["switching_regret"]) > w.number(free["fixed-share"]["switching_bound"]) ||
		free["ogd"]["no_bound_reason"] != "" {
		t.Errorf("summary.csv has %v", free)
	}
	printed := w.run(append(args, "--delay", "1")...)
	for _, shown := range []string{
		printed, w.read("backtest-report/report.html"), w.read("backtest-report/summary.csv"), w.read("backtest-report/summary.json"),
	} {
		if !strings.Contains(shown, "run without --delay") || !strings.Contains(shown, "no guarantee") {
			t.Errorf("no reason is in %.200s", shown)
		}
	}
}

func TestRegretOpensWithItsRateAndBoundsAndDrawsAGuide(t *testing.T) {
	w := newWorkspace(t)
	for model, want := range map[string]string{
		"coins": "Over T rounds, regret grows about like the square root of T for ogd, ftrl and adahedge. " +
			"Every bound that theory gives held.",
		"squares": "Over T rounds, regret grows about like the logarithm of T for ogd-sc and ftl; it grows about like the square root",
	} {
		printed := oneLine(w.run("regret", "--model", model, "--seeds", "30", "--format", "svg"))
		if !strings.HasPrefix(printed, want) || !strings.Contains(w.read("backtest-report/figures/growth.svg"), ">slope of √T<") {
			t.Errorf("%s has no guide, or printed %s", model, printed)
		}
	}
}
