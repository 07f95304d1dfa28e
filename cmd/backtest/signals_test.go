package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// withSignal has a market, and the lines of a wide table of scores for it.
func withSignal(t *testing.T, flags ...string) (w workspace, lines []string) {
	w = newWorkspace(t)
	args := []string{"generate", "--model", "listings", "--assets", "12", "--periods", "120", "--write-signal", "value.csv"}
	w.write("in.csv", w.run(append(args, flags...)...))
	return w, strings.Split(strings.TrimSpace(w.read("value.csv")), "\n")
}

func (w workspace) writeLines(name string, lines ...string) {
	w.write(name, strings.Join(lines, "\n")+"\n")
}

func TestEveryLayoutOfScoresGivesTheSameResult(t *testing.T) {
	w, wide := withSignal(t)
	assets := strings.Split(wide[0], ",")[1:]
	long, european, numbered := []string{"Ticker,size,Date,Value"}, []string{"My scores", "", "Datum;Aktie;value"}, []string{"from_close,id,value"}
	own := map[string][]string{}
	for at, line := range wide[1:] {
		cells := strings.Split(line, ",")
		date := strings.Split(cells[0], "-")
		for i, score := range append(cells[1:], "7") {
			asset := append(slices.Clip(assets), "OTHER")[i]
			long = append(long, strings.Join([]string{strings.ToLower(asset), "1", cells[0], score}, ","))
			european = append(european, fmt.Sprintf("%s.%s.%s;%s;%s", date[2], date[1], date[0], asset, strings.ReplaceAll(score, ".", ",")))
			numbered = append(numbered, fmt.Sprint(at, ",", asset, ",", score))
			own[asset] = append(own[asset], cells[0]+","+score)
		}
	}
	slices.Reverse(long[1:])
	w.writeLines("long.csv", long...)
	w.writeLines("european.csv", european...)
	w.writeLines("numbered.csv", numbered...)
	w.writeLines("other name.csv", wide...)
	if err := os.Mkdir(filepath.Join(w.dir, "folder"), 0o755); err != nil {
		t.Fatal(err)
	}
	for asset, rows := range own {
		w.writeLines("folder/"+asset+".csv", append([]string{"date,value"}, rows...)...)
	}
	w.write("folder/study.toml", `signal = ["value=../other name.csv"]`)
	wealth := func(flags ...string) string {
		return w.summary(append(flags, "--data", "in.csv", "-s", "rank(value)")...)["rank(value)"]["final_wealth"]
	}
	want := wealth("--signal", "value.csv")
	if got := wealth("--config", "folder/study.toml"); got != want {
		t.Errorf("a config file gives %s, want %s", got, want)
	}
	if err := os.MkdirAll(filepath.Join(w.dir, "study", "year=2020"), 0o755); err != nil {
		t.Fatal(err)
	}
	w.writeLines("study/year=2020/value.csv", long...)
	w.write("study/run.toml", `signal = ["year=2020/value.csv"]`)
	if got := wealth("--config", "study/run.toml"); got != want {
		t.Errorf("a config file with = in a path gives %s, want %s", got, want)
	}
	for _, file := range []string{"long.csv", "european.csv", "numbered.csv", "value=other name.csv", "folder", "value.csv:max-age=0"} {
		if got := wealth("--signal", file); got != want {
			t.Errorf("%s gives %s, want %s", file, got, want)
		}
	}
}

func TestLaterScoresChangeNothingEarlier(t *testing.T) {
	const cut = 70
	w, lines := withSignal(t)
	for at := cut + 1; at+1 < len(lines); at++ {
		date, _, _ := strings.Cut(lines[at+1], ",")
		_, scores, _ := strings.Cut(lines[at-40], ",")
		lines[at+1] = date + "," + scores
	}
	w.writeLines("changed.csv", lines...)
	for _, options := range []string{"", ":max-age=3"} {
		wealth := func(file string) []string {
			w.run("--data", "in.csv", "--signal", "value="+file+options, "--short", "50%", "--fee", "10bp", "--score-from", "2020-01-03",
				"-s", "top(value):buffer=1,rank(learn(value,-value)),hedge(top(value),vol-target(rank(value)))", "--format", "csv")
			var rows []string
			for line := range strings.Lines(w.read("backtest-report/wealth.csv")) {
				cells := strings.Split(line, ",")
				rows = append(rows, strings.Join(cells[:len(cells)-2], ",")) // without the hindsight benchmarks
			}
			return rows
		}
		before, after := wealth("value.csv"), wealth("changed.csv")
		lastSame, _, _ := strings.Cut(lines[cut+2], ",")
		same := 1 + slices.IndexFunc(before, func(row string) bool { return strings.Contains(row, lastSame) })
		if same == 0 || !slices.Equal(before[:same], after[:same]) || before[same] == after[same] {
			t.Errorf("%q: the wealth parts elsewhere than in the period after the first new score", options)
		}
	}
}

func TestAPlantedICIsRecovered(t *testing.T) {
	w := newWorkspace(t)
	for _, c := range []struct {
		ic      float64
		horizon string
	}{{0.1, "1"}, {-0.15, "5"}} {
		w.write("in.csv", w.run("generate", "--assets", "50", "--periods", "2000", "--kind", "relatives",
			"--write-signal", "value.csv", "--ic", fmt.Sprint(c.ic), "--ic-horizon", c.horizon))
		report := w.run("--data", "in.csv", "--signal", "value.csv", "--format", "csv")
		rows := w.records(w.read("backtest-report/signals.csv"))
		row := rows[slices.IndexFunc(rows, func(r record) bool { return r["horizon"] == c.horizon })]
		got := w.number(row["ic"])
		if standardError := math.Abs(got / w.number(row["ic_t_statistic"])); math.Abs(got-c.ic) > 3*standardError || standardError > 0.01 {
			t.Errorf("the IC is %v, give or take %v; want %v", got, standardError, c.ic)
		}
		if strings.Contains(report, "leak") || strings.Contains(report, "ogd") || !strings.Contains(report, "top(value)") {
			t.Errorf("the report is:\n%s", report)
		}
	}
}

func TestALeakIsSaidFirstAndLuckIsNot(t *testing.T) {
	w, _ := withSignal(t, "--ic", "1")
	for _, args := range [][]string{
		{"-s", "top(blend(value,past-volatility:window=5))"}, {"--rank-by", "sharpe"},
		{"-s", "top(past-volatility:window=5):weight=value"},
		{"sweep", "-s", "top(value):n=1..3"}, {"compare", "-s", "top(value),crp"},
	} {
		report := strings.Join(strings.Fields(w.run(append(args, "--data", "in.csv", "--signal", "value.csv")...)), " ")
		page := w.read("backtest-report/report.html")
		const leak = "The signal value very likely leaks the future"
		if !strings.Contains(report, leak) || !strings.Contains(page, leak) || strings.Contains(report, "luck") {
			t.Errorf("%q gives:\n%s", args, report)
		}
	}
}

func TestShardsKeepTheirSignalsAndCheckThem(t *testing.T) {
	w, lines := withSignal(t)
	w.write("groups.csv", "asset,group\nSYN01,a\nSYN02,a\nSYN03,b\nSYN04,b\n")
	sweep := func(file string, more ...string) {
		w.run(append(more, "sweep", "--data", "in.csv", "--signal", "value="+file, "--groups", "groups.csv", "--cash", "--train", "30",
			"-s", "top(blend(neutral(value),past-return:window=4/9:skip=0)):n=1..3", "--format", "csv")...)
	}
	sweep("value.csv", "--out", "whole")
	sweep("value.csv", "--shard", "1/2", "--out", "one")
	sweep("value.csv", "--shard", "2/2", "--out", "two")
	w.run("merge", "one", "two", "--out", "merged", "--format", "csv")
	for _, name := range []string{"/summary.csv", "/validation.csv"} {
		if w.read("merged"+name) != w.read("whole"+name) {
			t.Errorf("the shards give another %s", name)
		}
	}
	w.writeLines("changed.csv", slices.Delete(lines, 50, 51)...)
	sweep("changed.csv", "--shard", "2/2", "--out", "two")
	if _, stderr, err := w.try("merge", "one", "two"); err == nil || !strings.Contains(stderr, "signals") {
		t.Errorf("shards of other signals merge with %q", stderr)
	}
}

func TestAccountsWaitForARuleThatIsOnlyTheBenchmark(t *testing.T) {
	w, _ := withSignal(t)
	const rule = "top(past-return:window=40:skip=0)"
	named := w.summary("-d", "in.csv", "-s", "eg,"+rule, "--benchmark", rule)
	unnamed := w.summary("-d", "in.csv", "-s", "eg", "--benchmark", rule)
	w.run("sweep", "-d", "in.csv", "-s", "eg", "--benchmark", rule, "-o", "swept")
	want := w.number(named["eg"]["final_wealth"])
	w.near("in a run", unnamed["eg"]["final_wealth"], want, 1e-12)
	w.near("in a sweep", w.records(w.read("swept/summary.csv"))[0]["final_wealth"], want, 1e-12)

	if _, stderr, _ := w.try("-d", "in.csv", "--signal", "value.csv", "--benchmark", "top(valu)"); !strings.Contains(stderr, "unknown signal") {
		t.Errorf("a misspelt signal in the benchmark gave %q", stderr)
	}
}

func TestALeakIsReportedIfOnlyTheBenchmarkUsesIt(t *testing.T) {
	w, _ := withSignal(t, "--ic", "0.9")
	terms := []string{"-d", "in.csv", "--signal", "value.csv", "-s", "eg", "--benchmark", "top(value)"}
	w.run(slices.Concat([]string{"sweep", "--shard", "1/1", "-o", "shard"}, terms)...)
	for _, args := range [][]string{terms, append([]string{"compare"}, terms...), append([]string{"sweep"}, terms...), {"merge", "shard"}} {
		if printed := w.run(args...); !strings.Contains(printed, "very likely leaks") {
			t.Errorf("%q printed %s", args, printed)
		}
	}
}

func TestCompareTestsItsDefaultRulesAsIfTheyWereNamed(t *testing.T) {
	w, _ := withSignal(t)
	terms := strings.Fields("compare -d in.csv --signal a=value.csv --signal b=value.csv")
	w.run(append(terms, "-o", "default")...)
	w.run(append(terms, "-s", "top(a),top(b)", "-o", "named")...)
	if got, want := w.read("default/tests.csv"), w.read("named/tests.csv"); got != want {
		t.Errorf("the default rules give\n%s\nand the same by name\n%s", got, want)
	}
	if strings.Contains(w.read("default/report.html"), "top(past-return)") {
		t.Error("the page lists a strategy that did not run")
	}
}

func TestARefusedGenerateKeepsTheSignalFile(t *testing.T) {
	w := newWorkspace(t)
	w.write("value.csv", "mine")
	if _, _, err := w.try("generate", "--model", "unknown", "--write-signal", "value.csv"); err == nil || w.read("value.csv") != "mine" {
		t.Errorf("the error is %v, and the file holds %q", err, w.read("value.csv"))
	}
}

func TestALeakVoidsTheTestsOfFactorsAndOfRivals(t *testing.T) {
	w, lines := withSignal(t, "--ic", "1")
	factors := []string{"date,size"}
	for i, line := range lines[1:] {
		date, _, _ := strings.Cut(line, ",")
		factors = append(factors, fmt.Sprintf("%s,%d%%", date, i%3-1))
	}
	w.writeLines("factors.csv", factors...)
	terms := strings.Fields("-d in.csv --signal value.csv -s top(value),crp")
	if printed := w.run(append(terms, "--factors", "factors.csv")...); strings.Contains(printed, "significant") {
		t.Errorf("a run printed %s", printed)
	}
	w.run(append(terms, "compare")...)
	if strings.Contains(w.read("backtest-report/report.html"), "Lowest p-value") {
		t.Error("the page of a comparison has a card for a test")
	}
}
