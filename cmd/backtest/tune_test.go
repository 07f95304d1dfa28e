package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// winner returns the first setting with the highest figure in a sweep's summary.
func (w workspace) winner(column string, args ...string) string {
	w.run(slices.Concat([]string{"sweep", "--no-validate", "--format", "csv", "-o", "swept"}, args)...)
	rows := w.records(w.read("swept/summary.csv"))
	best := rows[0]
	for _, row := range rows {
		if w.number(row[column]) > w.number(best[column]) {
			best = row
		}
	}
	return best["strategy"]
}

func TestATunedComparisonEqualsItsSweepsAndRuns(t *testing.T) {
	grids := map[string]string{"A": "olmar:window=2..9:eps=2/10", "B": "pamr:eps=0.9..1.1@7", "C": "hedge(eg,olmar):eta=1/30/900"}
	for _, c := range []struct {
		terms, column string
		delay         int
	}{
		{"", "final_wealth", 0},
		{"--fee 20bp --rebalance 3 --delay 2 --cash --risk-free 3%", "sharpe", 2},
		{"--fee 5bp --rebalance week-end --long 130% --short 30% --borrow-fee 1% --max-weight 60%", "calmar", 0},
	} {
		w := newWorkspace(t)
		terms := append(strings.Fields(c.terms), "--rank-by", c.column)
		compare := slices.Concat([]string{"compare", "--tune", "29%", "--format", "csv", "-o", "all"}, terms)
		names := []string{"listings", "mean-reversion"}
		for _, name := range names {
			w.write(name+".csv", w.run("generate", "--model", name, "--periods", "200", "--assets", "9"))
			compare = append(compare, "-d", name+".csv")
		}
		w.run(append(compare, "-s", fmt.Sprintf("A=%s,eg,B=%s,C=%s", grids["A"], grids["B"], grids["C"]))...)
		tuned, rows, wealth := w.records(w.read("all/tuned.csv")), w.records(w.read("all/summary.csv")), w.records(w.read("all/wealth.csv"))
		for _, name := range names {
			closes, own := w.records(w.read(name+".csv")), append(slices.Clip(terms), "-d", name+".csv")
			const opening = 58 // 29% of 200
			chosen := map[string]string{}
			for _, row := range tuned[:len(grids)] {
				want := w.winner(c.column, append(own, "-s", grids[row["strategy"]], "--to", closes[opening-c.delay]["date"])...)
				if row["dataset"] != name || row["setting"] != want {
					t.Errorf("%s: got %v, and the sweep chose %s", c.terms, row, want)
				}
				chosen[row["strategy"]] = want
			}
			tuned = tuned[len(grids):]
			specs := fmt.Sprintf("A=%s,eg,B=%s,C=%s", chosen["A"], chosen["B"], chosen["C"])
			w.run(append(own, "-s", specs, "--score-from", closes[opening+1]["date"], "--format", "csv", "-o", "one")...)
			rows = w.startsWith(rows, name, w.records(w.read("one/summary.csv")))
			wealth = w.startsWith(wealth, name, w.records(w.read("one/wealth.csv")))
		}
		if len(tuned)+len(rows)+len(wealth) > 0 {
			t.Errorf("%s: rows are left over", c.terms)
		}
	}
}

// startsWith checks that a comparison's rows start with those of a run on one data set, and returns the rest.
func (w workspace) startsWith(rows []record, name string, run []record) []record {
	w.Helper()
	for i, want := range run {
		for column, cell := range want {
			if rows[i][column] != cell || rows[i]["dataset"] != name {
				w.Fatalf("on %s, %s of row %d is %q, and %q in a run", name, column, i, rows[i][column], cell)
			}
		}
	}
	return rows[len(run):]
}

func TestLaterRowsNeverChangeAChoice(t *testing.T) {
	w := newWorkspace(t)
	lines := func(model, seed string) []string {
		return strings.SplitAfter(w.run("generate", "--model", model, "--seed", seed, "--periods", "300", "--assets", "4"), "\n")
	}
	const opening, delay = 40, 3
	first := lines("gbm", "1")
	firstScored, _, _ := strings.Cut(first[opening+2], ",")
	choose := func(rows ...[]string) string {
		w.write("in.csv", strings.Join(slices.Concat(rows...), ""))
		w.run("compare", "-d", "in.csv", "-s", "olmar:window=2..20:eps=1.01/1.1/5,eg:eta=0.01..50@30log",
			"--tune", firstScored, "--delay", fmt.Sprint(delay), "--rank-by", "calmar", "--format", "csv")
		return w.read("backtest-report/tuned.csv")
	}
	want := choose(first)
	known := opening - delay + 2 // lines, with the heading and close 0
	for _, seed := range []string{"2", "3", "4"} {
		if got := choose(first[:known], lines("mean-reversion", seed)[known:known+50]); got != want {
			t.Errorf("other later rows give\n%s, want\n%s", got, want)
		}
	}
	if choose(first[:10], lines("mean-reversion", "2")[10:]) == want {
		t.Error("earlier rows do not change the choice either")
	}
}

func TestTuningIsRecordedAndTakesWeightsThatStartLate(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "date,A,B\n2020-01-01,1,1\n2020-01-02,1,2\n2020-01-03,1,4\n2020-01-06,1,8\n2020-01-07,2,8\n2020-01-08,4,4\n")
	w.write("mine.csv", "date,A,B\n2020-01-06,1,0\n")
	args := strings.Fields("compare -d in.csv --kind prices -s eg:eta=0/5 --weights mine.csv --tune 0.6 --format csv,latex")
	printed := oneLine(w.run(args...))
	if got := w.read("backtest-report/tuned.csv"); got != "dataset,strategy,setting\nin,eg:eta=0/5,eg:eta=5\n" {
		t.Error(got)
	}
	w.near("the weights' wealth", w.records(w.read("backtest-report/summary.csv"))[1]["final_wealth"], 4, 1e-15)
	var record struct {
		DataSets []struct{ Tuning struct{ To string } }
	}
	err := json.Unmarshal([]byte(w.read("backtest-report/run.json")), &record)
	if err != nil || record.DataSets[0].Tuning.To != "2020-01-06" {
		t.Errorf("%v: %v", err, record)
	}
	if table := w.read("backtest-report/tables/tuned.tex"); !strings.Contains(table, "in, up to 2020-01-06") ||
		!strings.Contains(printed, "Tuned by final wealth") {
		t.Error(table, printed)
	}
}

func TestTuningRefusesWhatItCannotMean(t *testing.T) {
	w := newWorkspace(t)
	for args, want := range map[string]string{
		"-s olmar:window=3..5":                              "compare --tune",
		"-s olmar --tune 30%":                               "nothing to choose from",
		"-s olmar:window=3..5 --tune 100%":                  "under 100%",
		"-s olmar:window=3..5 --tune 0.1%":                  "leaves 1 period to tune on",
		"-s olmar:window=3..5 --tune 2999":                  `--tune: "2999" is after`,
		"-s olmar:window=3..5 --tune 30":                    "or give a share",
		"-s olmar:window=3..5 --tune 30% --score-from 2021": "give one",
		"-s olmar:window=3..5 --tune 30% -d -":              "save it as a file",
		"-s olmar:window=3..5,eg,hedge --tune 30%":          "does not name its experts",
	} {
		_, message, err := w.try(append([]string{"compare", "-d", examplePrices()}, strings.Fields(args)...)...)
		if err == nil || !strings.Contains(oneLine(message), want) {
			t.Errorf("%s gives %q", args, message)
		}
	}
}

func TestScoreFromTakesAShare(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "A\n"+strings.Repeat("2\n", 100))
	for share, periods := range map[string]int{"29%": 71, "0.29": 71, "99.9%": 1, "0%": 100, "29": 72} {
		w.run("-d", "in.csv", "--kind", "relatives", "-s", "bah", "--score-from", share, "--format", "csv")
		if got := len(w.records(w.read("backtest-report/wealth.csv"))); got != periods {
			t.Errorf("%s scores %d periods, want %d", share, got, periods)
		}
	}
}

func TestTuningTakesSideFilesThatNameALateListing(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "date,A,B,LATE\n2020-01-01,10,10,\n2020-01-02,10,12,\n2020-01-03,10,14,\n2020-01-06,10,18,\n"+
		"2020-01-07,12,18,20\n2020-01-08,14,14,21\n2020-01-09,14,15,22\n")
	w.write("fees.csv", "asset,fee\nLATE,5bp\n")
	w.write("limits.csv", "name,min,max\nLATE,,5%\n")
	w.write("members.csv", "asset,from,to\nA,2020-01-01,\nB,2020-01-01,\nLATE,2020-01-07,\n")
	w.write("mine.csv", "date,A,LATE\n2020-01-01,1,0\n2020-01-08,0,1\n")
	for _, more := range []string{
		"--fees fees.csv", "--limits limits.csv", "--members members.csv", "--assets A,B,LATE", "--benchmark LATE",
		"--weights mine.csv",
	} {
		_, message, err := w.try(strings.Fields("compare -d in.csv --kind prices -s eg:eta=0/5 --tune 50% --format csv " + more)...)
		if err != nil {
			t.Errorf("%s: %s", more, message)
		}
	}
}

func TestTuningAllowsSideFilesToNameWhatComesLater(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "A,B,C\n10,10,\n11,9,\n10,11,\n12,10,\n11,12,\n13,11,10\n12,13,11\n14,12,10\n13,14,12\n")
	w.write("members.csv", "asset,from,to\nA,0,\nB,0,\nC,0,\n")
	args := []string{"compare", "-d", "in.csv", "-s", "eg:eta=1/9", "--tune", "50%", "--members", "members.csv"}
	w.run(args...)

	w.write("mine.csv", "from_close,A,B,C\n0,1,0,0\n6,0,0,1\n")
	w.write("late.csv", "from_close,A,B,C\n6,1,2,3\n7,3,2,1\n")
	const grid = "hedge(mine,eg):eta=0.01/900/3"
	w.run("compare", "-d", "in.csv", "--tune", "50%", "--weights", "mine.csv", "--signal", "late.csv", "-s", grid+",top(late)", "-o", "all")
	w.write("first.csv", "from_close,A,B\n0,1,0\n")
	want := w.winner("final_wealth", "-d", "in.csv", "--to", "4", "--weights", "first.csv", "-s", strings.Replace(grid, "mine", "first", 1))
	if got := w.records(w.read("all/tuned.csv"))[0]["setting"]; got != strings.Replace(want, "first", "mine", 1) {
		t.Errorf("tuning chose %s, and a sweep of the first part %s", got, want)
	}

	w.write("members.csv", "asset,from,to\nA,0,\nB,0,\nD,0,\n")
	if _, stderr, _ := w.try(args...); !strings.Contains(stderr, "the data lack 1 member: D") {
		t.Errorf("a member without any prices gave %q", stderr)
	}
}
