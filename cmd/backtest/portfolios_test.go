package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/backtest/internal/testenv"
	"example.com/backtest/strategies"
)

// withSpec adds a row's strategy to its flags, unless they bring it.
func withSpec(flags, spec string) []string {
	args := strings.Fields(flags)
	if slices.Contains(args, "-s") || slices.Contains(args, "--weights") || strategies.IsHindsight(spec) {
		return args
	}
	return append(args, "-s", spec)
}

func TestPortfoliosGiveTheReferenceResults(t *testing.T) {
	w := newWorkspace(t)
	for _, r := range w.records(w.read(testenv.Shared(t, "datasets/expected-portfolios.csv"))) {
		args := append(withSpec(r["flags"], r["spec"]), "--data", testenv.Shared(t, r["file"]))
		if at := slices.Index(args, "--signal"); at >= 0 {
			path, options, _ := strings.Cut(args[at+1], ":")
			args[at+1] = testenv.Shared(t, path) + ":" + options
		}
		got := w.summary(args...)[r["spec"]][r["figure"]]
		if horizon, isIC := strings.CutPrefix(r["figure"], "ic at "); isIC {
			rows := w.records(w.read("backtest-report/signals.csv"))
			got = rows[slices.IndexFunc(rows, func(row record) bool { return row["horizon"] == horizon })]["ic"]
		}
		w.near(r["file"]+" "+r["flags"]+" "+r["spec"], got, w.number(r["value"]), w.number(r["tolerance"]))
	}
}

func TestFaultsOfTargetsGiveTheReferenceResults(t *testing.T) {
	w, path := newWorkspace(t), testenv.Shared(t, "faults/v0.2/expected.csv")
	if err := os.CopyFS(w.dir, os.DirFS(filepath.Dir(path))); err != nil {
		t.Fatal(err)
	}
	for _, r := range w.records(w.read(path)) {
		if r["topic"] != "targets" {
			continue
		}
		args, what := append(withSpec(r["flags"], r["strategy"]), "--data", r["file"]), r["file"]+" "+r["flags"]
		want, stops := strings.CutPrefix(r["final_wealth"], "stops: ")
		if !stops {
			w.near(what, w.summary(args...)[r["strategy"]]["final_wealth"], w.number(want), 1e-9)
		} else if _, stderr, err := w.try(args...); err == nil || !strings.Contains(stderr, want) {
			t.Errorf("%s: got %q, want an error with %q", what, stderr, want)
		}
	}
}

// withOwnFiles has three assets, of which A doubles in the last period, and files that hold only A, B or C.
func withOwnFiles(t *testing.T) workspace {
	w := newWorkspace(t)
	w.write("in.csv", "date,A,B,C\n2024-01-02,10,10,10\n2024-01-03,10,10,10\n2024-01-04,10,11,10\n2024-01-05,16,11,10\n")
	w.write("mom.csv", "date,A\n2024-01-02,1\n")
	w.write("my rev.csv", "date,B\n2024-01-02,1\n")
	w.write("momentum.csv", "date,C\n2024-01-02,1\n")
	w.write("late.csv", "date,A\n2024-01-04,1\n")
	return w
}

func TestANameGoesWhereASpecDoes(t *testing.T) {
	w := withOwnFiles(t)
	both := []string{"--data", "in.csv", "--weights", "mom.csv", "--weights", "my rev.csv"}
	summary := w.summary(append(both, "-s", "Both=hold(mom,my rev),Twice=hold(both,MOM)")...)
	w.near("the mix", summary["Both"]["final_wealth"], 1.35, 1e-12)
	w.near("the mix of a label", summary["Twice"]["final_wealth"], 1.475, 1e-12)

	report := strings.Join(strings.Fields(w.run(append(both, "-s", "hold")...)), " ")
	if !strings.Contains(report, "The experts of hold are mom, my rev.") {
		t.Error(report)
	}
	nested := w.summary(append(both, "-s", "Inner=hold(hold),crp")...)
	w.near("a bare mix among experts", nested["Inner"]["final_wealth"], (2.7+w.number(nested["crp"]["final_wealth"]))/3, 1e-12)
	if got := w.run(append(both, "next", "--force", "-s", "hedge:eta=1e-12")...); !strings.Contains(got, "C,0\n") {
		t.Error(got)
	}
	w.run(append(both, "sweep", "-s", "Mix=hedge:eta=0.1/1", "--format", "csv")...)
	if rows := w.records(w.read("backtest-report/summary.csv")); len(rows) != 2 || !strings.HasPrefix(rows[0]["strategy"], "Mix:eta=") {
		t.Errorf("the sweep has %v", rows)
	}
}

func TestShardsOfAFileMerge(t *testing.T) {
	w := newWorkspace(t)
	w.write("half.csv", "date,SYN1\n2020-03-02,0.5\n")
	sweep := []string{
		"sweep", "--data", examplePrices(), "--cash", "--weights", "half.csv", "-s", "vol-target(half):target=0.05/0.1", "--format", "csv",
	}
	w.run(append(sweep, "-o", "whole")...)
	w.run(append(sweep, "--shard", "1/1", "-o", "one")...)
	if _, stderr, err := w.try("merge", "one"); err == nil || !strings.Contains(stderr, `--weights "half.csv"`) {
		t.Errorf("%v: %s", err, stderr)
	}
	w.run("merge", "one", "--weights", "half.csv", "-o", "merged")
	if w.read("merged/validation.csv") != w.read("whole/validation.csv") {
		t.Error("the merged sweep differs")
	}
}

func TestAFileWithABuiltInName(t *testing.T) {
	w, flags := withOwnFiles(t), []string{"--data", "in.csv", "--weights", "momentum.csv"}
	w.near("alone", w.summary(append(flags, "-s", "crp")...)["momentum"]["final_wealth"], 1, 0)
	w.near("beside it", w.summary(append(flags, "-s", "momentum")...)["momentum-2"]["final_wealth"], 1, 0)
	if _, stderr, err := w.try(append(flags, "-s", "hold(momentum,crp)")...); err == nil || !strings.Contains(stderr, "write momentum-2") {
		t.Errorf("%v: %s", err, stderr)
	}
	w.near("as an expert", w.summary(append(flags, "-s", "hold(momentum-2)")...)["hold(momentum-2)"]["final_wealth"], 1, 0)
}

func TestTheReportTellsWhatTheCommandDoesNot(t *testing.T) {
	w := withOwnFiles(t)
	w.write("halted.csv", columns("10 - - 10", flat(4)))
	for flags, want := range map[string]string{
		"--data in.csv --weights late.csv": "All accounts open at the close of 2024-01-04, " +
			"where late first has a target.",
		"--data in.csv --weights mom.csv -s crp --max-weight 40%":   "The mean share of cash was: mom 60.0%.",
		"--data halted.csv --kind prices -s crp":                    "Halts kept 1 asset from trading at 2 closes.",
		"sweep --data in.csv --weights late.csv -s hold(late,crp)":  "where hold(late,crp) first has a target.",
		"compare --data in.csv --weights late.csv --against late":   "in: All accounts open at the close of 2024-01-04",
		"--data in.csv --weights late.csv --score-from 2024-01-03 ": "late 66.7%",
	} {
		if report := strings.Join(strings.Fields(w.run(strings.Fields(flags)...)), " "); !strings.Contains(report, want) {
			t.Errorf("%s: the report lacks %q:\n%s", flags, want, report)
		}
	}
	w.near("halted trades", w.summary("--data", "halted.csv", "--kind", "prices", "-s", "crp")["crp"]["halted_trades"], 2, 0)
}

func TestAStockNamedCashIsNoCash(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "date,A,B,CASH\n2024-01-02,10,10,10\n2024-01-03,10,10,16\n")
	summary := w.summary("--data", "in.csv", "--max-weight", "50%", "-s", "bah,crp:weights=CASH=1")
	w.near("bah", summary["bah"]["final_wealth"], 1.2, 1e-12)
	w.near("the capped stock", summary["crp:weights=CASH=1"]["final_wealth"], 1.3, 1e-12)
}
