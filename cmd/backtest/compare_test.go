package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCompareEqualsTheSingleRuns(t *testing.T) {
	w := newWorkspace(t)
	names := []string{"gbm", "listings", "mean-reversion"}
	terms := strings.Fields("-s eg,olmar,up,hedge(ogd,pamr) --fee 5bp --delay 1 --rebalance 2 --max-weight 60% " +
		"--risk-free 2% --cash --score-from 2020-03 --switches 2 --format csv,json")
	compare := append([]string{"compare"}, terms...)
	for _, name := range names {
		w.write(name+".csv", w.run("generate", "--model", name, "--periods", "300", "--assets", "12"))
		compare = append(compare, "-d", name+".csv")
	}
	printed := w.run(append(compare, "-o", "all", "--jobs", "3")...)
	rows := w.records(w.read("all/summary.csv"))
	for _, name := range names {
		w.run(append(terms, "-d", name+".csv", "-o", "one")...)
		for _, want := range w.records(w.read("one/summary.csv")) {
			for column, cell := range want {
				if rows[0][column] != cell || rows[0]["dataset"] != name {
					t.Errorf("on %s, %s of %s is %q, and %q in a run", name, column, want["strategy"], rows[0][column], cell)
				}
			}
			rows = rows[1:]
		}
	}
	if len(rows) > 0 || !strings.Contains(printed, "market is not ranked, as it was traded only on listings.") ||
		strings.Contains(w.read("all/ranks.csv"), "market") {
		t.Errorf("%d rows are left over, or market is ranked:\n%s", len(rows), printed)
	}
	if w.run(append(compare, "-o", "serial", "--jobs", "1")...) != printed || w.read("serial/summary.csv") != w.read("all/summary.csv") {
		t.Error("the number of cores matters")
	}
}

func TestCompareRanksTiesAndRuin(t *testing.T) {
	w := newWorkspace(t)
	w.write("first.csv", "A,B\n2,1\n2,1\n1,1\n")
	w.write("level.csv", "A,B\n1.1,1.1\n1.1,1.1\n1,1\n")
	w.write("ruin_$1.csv", "A,B\n1,1\n0,2\n1,1\n")
	const a, b = "crp:weights=1/0", "crp:weights=0/1"
	printed := w.run("compare", "-d", "first.csv", "-d", "level.csv", "-d", "ruin_$1.csv", "--kind", "relatives",
		"-s", a+","+b+",bah", "--against", "BAH", "--format", "csv,markdown,latex")
	for file, parts := range map[string][]string{
		"ranks.csv": {"strategy,mean_rank,wins\n" + a + ",2,2\n" + b + ",2,2\nbah,2,1\n"},
		"tests.csv": {"friedman,,,,,,0,1,\n", "wilcoxon," + a + ",bah,1,1,1,1,1,1\n"},
		"summary.md": {
			`| Strategy | first | level | ruin\_\$1 |`, "| " + a + " | **4.000** | **1.210** | 0 |", "| bah | 2.500 | **1.210** | 1.000 |",
			"| bcrp (hindsight) | 4.000 | 1.210 | 2.000 |", "## Run time", "## Fees on level",
		},
		"summary.tex": {`& ruin\_\$1 \\`, a + ` & {\bfseries\boldmath$4.000$} &`, `\label{tab:final_wealth}`},
	} {
		for _, part := range parts {
			if got := w.read("backtest-report/" + file); !strings.Contains(got, part) {
				t.Errorf("%s lacks %q:\n%.1500s", file, part, got)
			}
		}
	}
	for _, part := range []string{
		"have the same mean rank", "no less than 0.25, or 0.5 when corrected for 2 rivals",
		"luck cannot be ruled out: a significant result takes 7.", "is last; that happens on ruin_$1",
	} {
		if !strings.Contains(oneLine(printed), part) {
			t.Errorf("%q is not in\n%s", part, printed)
		}
	}
}

func TestCompareFindsARealLeadAndGivesTheConventions(t *testing.T) {
	w := newWorkspace(t)
	args := strings.Fields("compare -s bah,olmar:window=3,crp --against olmar --rank-by sharpe --format csv,latex")
	for _, seed := range strings.Split("123456789", "") {
		w.write(seed+".csv", w.run("generate", "--model", "mean-reversion", "--seed", seed))
		args = append(args, "-d", seed+".csv")
	}
	printed := oneLine(w.run(args...))
	if !strings.Contains(printed, "olmar:window=3 is significantly better than crp and bah") || strings.Contains(printed, "too few") {
		t.Error(printed)
	}
	w.near("Holm's p-value of nine wins", w.records(w.read("backtest-report/tests.csv"))[1]["holm_p_value"], 2*2/512.0, 1e-15)
	row := w.records(w.read("backtest-report/summary.csv"))[2]
	oneSided := w.number(row["alpha_p_value"]) / 2
	if w.number(row["alpha"]) < 0 {
		oneSided = 1 - oneSided
	}
	w.near("the one-sided p-value", row["alpha_one_sided_p_value"], oneSided, 1e-15)
	w.near("the excess return of a period", row["mean_excess_return_per_period"], w.number(row["mean_excess_return"])/252, 1e-15)
	if !strings.Contains(w.read("backtest-report/summary.tex"), `\caption{Sharpe, continued.}`) {
		t.Error("nine columns are not cut into two tables")
	}
}

func TestCompareNamesItsDataSets(t *testing.T) {
	w, args := newWorkspace(t), []string{"compare", "-s", "crp"}
	for _, path := range []string{"us/prices.csv", "eu/prices.csv", "a.csv", "a.txt", "b.2020.csv", "one.by.one/X.csv"} {
		if err := os.MkdirAll(filepath.Join(w.dir, filepath.Dir(path)), 0o755); err != nil {
			t.Fatal(err)
		}
		w.write(path, "date,X\n2020-01-02,10\n2020-01-03,11\n2020-01-06,12\n")
		args = append(args, "-d", strings.TrimSuffix(path, "X.csv"))
	}
	if printed := w.run(args...); !strings.Contains(printed, "us/prices, eu/prices, a.csv, a.txt, b.2020, one.by.one.") {
		t.Error(printed)
	}
	for more, want := range map[string]string{
		"-d ./a.csv": "a.csv is given twice", "-d absent.csv": "absent.csv: no such file", "--against bcrp": "choose from crp, bah",
		"--rank-by deflated_sharpe": "a measure of a sweep", "--benchmark Y": "on the data set",
	} {
		if _, stderr, err := w.try(append(args, strings.Fields(more)...)...); err == nil || !strings.Contains(stderr, want) {
			t.Errorf("%s gives %q", more, stderr)
		}
	}
}
