package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/shopspring/decimal"

	"example.com/backtest/internal/testenv"
)

// changingMarket writes a market on which assets list, halt and delist, and returns its lines.
func (w workspace) changingMarket() []string {
	market := w.run("generate", "--model", "listings", "--assets", "6", "--periods", "120", "--seed", "4")
	w.write("long.csv", market)
	return slices.Collect(strings.Lines(market))
}

func TestSavedWeightsGiveTheirWealthAgain(t *testing.T) {
	w := newWorkspace(t)
	w.changingMarket()
	first := w.summary("--data", "long.csv", "-s", "ons,olmar,bah", "--fee", "20bp",
		"--rebalance", "weekly", "--delay", "2", "--save-weights")
	lines := slices.Collect(strings.Lines(w.read("backtest-report/weights.csv")))
	for _, label := range []string{"ons", "olmar", "bah"} {
		own := slices.DeleteFunc(slices.Clone(lines[1:]), func(line string) bool { return !strings.HasPrefix(line, label+",") })
		w.write("mine.csv", lines[0]+strings.Join(own, ""))
		again := w.summary("--data", "long.csv", "--weights", "mine.csv", "--fee", "20bp")
		w.near(label, again["mine"]["final_wealth"], w.number(first[label]["final_wealth"]), 1e-12)
	}
}

func TestManyTinyWeightsDoNotSpoilARowsSum(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "A,B,C,D,E,F\n1.5,1.25,1,1,1,1\n1,1,1,1,1,1\n")
	const tiny = ",9e-7,9e-7,9e-7,9e-7"
	for _, c := range []struct {
		weights, flags string
		want           float64
	}{
		{"0.4999982,0.4999982", "", 1.375},
		{"0.4999982,0.4999982", "--max-weight 60%", 1.375},
		{"1.2999964,-0.3", "--long 130% --short 30%", 1.575},
	} {
		w.write("mine.csv", "from_close,A,B,C,D,E,F\n0,"+c.weights+tiny+"\n")
		summary := w.summary(strings.Fields("--data in.csv --kind relatives -s bah --weights mine.csv " + c.flags)...)
		w.near(c.flags, summary["mine"]["final_wealth"], c.want, 1e-12)
	}
}

func TestSavedWeightsAreReplayedOnPartOfTheHistory(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", w.run("generate", "--model", "listings", "--assets", "30", "--periods", "400"))
	w.run("--data", "in.csv", "-s", "olmar", "--save-weights", "--format", "csv")
	saved := w.read("backtest-report/weights.csv")
	w.write("mine.csv", saved[:strings.Index(saved, "\nmarket,")+1])
	wealth := func(label, flags string) string {
		return w.summary(strings.Fields("--data in.csv -s olmar " + flags)...)[label]["final_wealth"]
	}
	w.near("--to", wealth("mine", "--weights mine.csv --to 2020-03"), w.number(wealth("olmar", "--to 2020-03")), 1e-9)

	summary := w.follow("--data in.csv -s bah --weights mine.csv --from 2021-03-01", "mine.csv:dated=held")
	w.near("--from", summary["mine"]["final_wealth"], w.number(wealth("olmar", "--score-from 2021-03-02")), 1e-9)
}

func TestDatedWeightsCannotLookAhead(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "date,A,B\n2024-01-04,100,100\n2024-01-05,200,100\n2024-01-08,400,100\n2024-01-09,600,50\n2024-01-10,300,100\n")
	w.write("saturday.csv", "date,A,B\n2024-01-06,0.5,0.5\n")
	w.near("wealth", w.summary("--data", "in.csv", "--weights", "saturday.csv")["saturday"]["final_wealth"], 0.5*0.75+0.5, 1e-12)
}

func TestPythonEGMatchesTheBuiltInOne(t *testing.T) {
	w := newWorkspace(t)
	command := shellquote.Join(testenv.Program(t, "python3"), filepath.Join(testenv.Root(), "examples", "eg.py"))
	summary := w.summary("--data", examplePrices(), "-s", "eg", "--fee", "5bp", "--exec", command, "--exec", command)
	for _, label := range []string{"exec", "exec-2"} {
		w.near(label, summary[label]["final_wealth"], w.number(summary["eg"]["final_wealth"]), 1e-11)
	}
}

func TestAProgramIsAsGoodAsABuiltInStrategy(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", w.run("generate", "--assets", "3", "--periods", "40"))
	program := "mine=" + shellquote.Join(testenv.Program(t, "python3"), filepath.Join(testenv.Root(), "examples", "eg.py"))
	with := func(args string) []string { return append(strings.Fields(args), "--program", program) }
	summary := w.summary(with("--data in.csv -s hedge(mine:eta=3,ogd),hedge(eg:eta=3,ogd)")...)
	w.near("as an expert", summary["hedge(mine:eta=3,ogd)"]["final_wealth"],
		w.number(summary["hedge(eg:eta=3,ogd)"]["final_wealth"]), 1e-12)
	w.near("next", w.records(w.run(with("next --data in.csv -s mine:eta=3")...))[0]["weight"],
		w.number(w.records(w.run("next", "--data", "in.csv", "-s", "eg:eta=3"))[0]["weight"]), 1e-12)

	w.run(with("sweep --data in.csv -s mine:eta=1..2,eg:eta=1..2 --shard 1/1 --out shard")...)
	if _, stderr, err := w.try("merge", "shard"); err == nil || !strings.Contains(stderr, "--program") {
		t.Errorf("merge ran a stored command: %s", stderr)
	}
	summary = w.summary(with("merge shard")...)
	w.near("swept", summary["mine:eta=2"]["final_wealth"], w.number(summary["eg:eta=2"]["final_wealth"]), 1e-12)
}

func TestAProgramHearsItsParametersAndTheVolumes(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "date,ticker,close,volume\n2024-01-02,A,10,5\n2024-01-02,B,20,\n2024-01-03,A,11,6\n2024-01-03,B,21,7\n")
	script := shellquote.Join(testenv.Program(t, "sh"), "-c", `read -r line; echo "$line" > heard; echo null; exit $0`)
	w.run("--data", "in.csv", "--program", "mine="+script+" 0", "-s", "mine:w=3:eps=.5:mode=fast")
	if heard := w.read("heard"); !strings.HasSuffix(heard, `"volumes":[50,null],"parameters":{"eps":0.5,"mode":"fast","w":3}}`+"\n") {
		t.Error(heard)
	}
	_, stderr, err := w.try("--data", "in.csv", "--exec", script+" 3")
	if err == nil || !strings.Contains(stderr, "failed after its last answer (exit status 3)") {
		t.Errorf("%v: %s", err, stderr)
	}
}

func TestTradesFollowTheRun(t *testing.T) {
	w := newWorkspace(t)
	lines := w.changingMarket()
	summary := w.summary("--data", "long.csv", "-s", "pamr", "--fee", "10bp", "--capital", "1000000000", "--lot", "0.001")
	cash, shares := decimal.NewFromInt(1e9), map[string]float64{}
	for _, trade := range w.records(w.read("backtest-report/trades.csv")) {
		if trade["strategy"] != "pamr" {
			continue
		}
		cash = cash.Sub(decimal.RequireFromString(trade["value"])).Sub(decimal.RequireFromString(trade["fee"]))
		if shares[trade["asset"]] += w.number(trade["shares"]); cash.StringFixed(2) != trade["cash"] || cash.IsNegative() {
			t.Fatalf("%v leaves %v", trade, cash)
		}
	}
	wealth := cash.InexactFloat64()
	for asset, count := range shares {
		price := ""
		for _, row := range w.records(strings.Join(lines, "")) {
			price = cmp.Or(row[asset], price)
		}
		wealth += count * w.number(price)
	}
	w.near("wealth", summary["pamr"]["final_wealth"], wealth/1e9, 1e-6)
}

func TestWeightsDatedAsHeldAreTradedAtTheCloseBefore(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "date,A,B\n2024-01-04,100,100\n2024-01-05,200,100\n2024-01-08,200,300\n2024-01-09,100,300\n")
	w.write("held.csv", "date,A,B\n2024-01-05,1,0\n2024-01-08,0,1\n2024-01-09,1,0\n2024-01-10,0,1\n2024-01-11,1,0\n")
	w.near("wealth", w.summary("--data", "in.csv", "--weights", "held.csv:dated=held")["held"]["final_wealth"], 2*3*0.5, 1e-12)
	if got := w.run("next", "--data", "in.csv", "--weights", "held.csv:dated=held", "--force"); !strings.Contains(got, "B,1") {
		t.Errorf("the target at the last close is %s", got)
	}
	w.write("gaps.csv", "date,A,B\n2024-01-05,1,0\n2024-01-09,0,1\n")
	if _, stderr, err := w.try("--data", "in.csv", "--weights", "gaps.csv:dated=held"); err == nil || !strings.Contains(stderr, "line 3") {
		t.Errorf("rows with a gap give %q", stderr)
	}
}

func TestAProgramThatOverflowsFailsOnlyItsSetting(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", w.run("generate", "--assets", "2", "--periods", "40"))
	w.write("fragile.py", `import json, sys
for line in sys.stdin:
    x = json.loads(line).get("parameters", {}).get("x") or x
    print(json.dumps([0.5, 0.5 * (x * x) / (x * x)]), flush=True)
`)
	program := "mine=" + shellquote.Join(testenv.Program(t, "python3"), "fragile.py")
	summary := w.summary("sweep", "--data", "in.csv", "--program", program, "-s", "mine:x=1e200/2")
	failed, sound := summary["mine:x=1e200"], summary["mine:x=2"]
	if !strings.Contains(failed["failure"], "NaN") || failed["final_wealth"] != "" ||
		sound["failure"] != "" || sound["final_wealth"] == "" {
		t.Errorf("the summary is %v", summary)
	}
}

func TestATimeOfDayStandsForItsDayAndAnIndexIsNoAsset(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "date,A\n2024-01-04,100\n2024-01-05,110\n2024-01-08,121\n2024-01-09,133.1\n")
	for _, flag := range [][]string{{"--from", "2024-01-05T16:00:00-05:00"}, {"--score-from", "2024-01-08 16:00"}} {
		w.near(flag[0], w.summary(append(flag, "--data", "in.csv", "-s", "bah")...)["bah"]["final_wealth"], 1.21, 1e-12)
	}
	w.write("keyed.csv", "code,A\n70,100\n90,110\n80,121\n")
	w.near("wealth", w.summary("--data", "keyed.csv:index-columns=1:kind=prices", "-s", "bah")["bah"]["final_wealth"], 1.21, 1e-12)
}
