package main

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
)

// withVolumes writes volumes.csv, with the same money traded in every asset of a file at every date.
func (w workspace) withVolumes(prices, money string) {
	var b strings.Builder
	for i, line := range strings.Fields(prices) {
		if date, _, _ := strings.Cut(line, ","); i > 0 {
			line = date + strings.Repeat(","+money, strings.Count(line, ","))
		}
		fmt.Fprintln(&b, line)
	}
	w.write("volumes.csv", b.String())
}

func TestTermsThatNeverBindChangeNothing(t *testing.T) {
	w := newWorkspace(t)
	w.changingMarket()
	w.write("limits.csv", "name,min,max\nSYN1,0,\nall,,100%\n")
	w.write("groups.csv", "asset,group\nSYN2,all\n")
	for _, c := range [][]string{
		{"-s all --data long.csv",
			"--max-weight 100% --limits limits.csv --groups groups.csv --band 0 --max-turnover 100% --impact 0 --aum 1e9"},
		{"-s ogd:scale=0.01,eg,crp,bah --data " + examplePrices(), "--max-weight 90%"},
	} {
		plain := w.summary(append(strings.Fields(c[0]), "--fee", "5bp")...)
		for label, got := range w.summary(append(strings.Fields(c[0]+" "+c[1]), "--fee", "5bp")...) {
			if label != "bcrp" && got["final_wealth"] != plain[label]["final_wealth"] {
				t.Errorf("%s: %s ends at %s, and without at %s", c[1], label, got["final_wealth"], plain[label]["final_wealth"])
			}
		}
	}
}

func TestMembersAreSoldAtTheirPrices(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "date,A,B,C,SPX\n2024-01-02,10,10,10,1\n2024-01-03,10,5,20,2\n2024-01-04,10,1,40,3\n2024-01-05,10,1,80,4\n")
	w.write("members.csv", "asset,from,to\na,2020-01-01,\nB,2020-01-01,2024-01-03\nC,2024-01-04,\nGONE,2001-01-01,2002-01-01\n")
	summary := w.summary("--data", "in.csv", "--members", "members.csv", "-s", "crp", "--benchmark", "SPX")
	for label, want := range map[string]float64{"crp": 0.75 * 1.5, "market": 0.75 * 1.5, "best-stock": 2, "SPX": 4} {
		w.near(label, summary[label]["final_wealth"], want, 1e-12)
	}
	w.write("held.csv", "asset,shares\nA,10\nB,20\n")
	orders := w.records(w.run("next", "--data", "in.csv", "--to", "2024-01-03", "--members", "members.csv",
		"-s", "bah", "--force", "--capital", "0", "--holdings", "held.csv"))
	if got := orders[0]["asset"] + orders[0]["shares"] + orders[1]["asset"] + orders[1]["shares"]; got != "B-20A10" {
		t.Errorf("the orders are %v", orders)
	}
}

func TestSolveAndNextKeepTheLimits(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", columns("100 200 400", "100 110 121", flat(3)))
	w.write("groups.csv", "A,fast\nB,fast\n")
	w.write("limits.csv", "name,min,max\nfast,,0.7\n")
	terms := []string{"--data", "in.csv", "--max-weight", "50%", "--groups", "groups.csv", "--limits", "limits.csv"}
	got := strings.Join(strings.Fields(w.run(append(terms, "solve")...)), " ")
	if !strings.Contains(got, "A 0.500000000000 C 0.300000000000 B 0.200000000000 wealth 2.3104") {
		t.Error(got)
	}
	for i, row := range w.records(w.run(append(terms, "next", "--force", "-s", "crp:weights=0.8/0.1/0.1")...)) {
		w.near(row["asset"], row["weight"], []float64{0.5, 0.2, 0.3}[i], 1e-12)
	}
}

func TestOrdersPayTheirImpact(t *testing.T) {
	w := newWorkspace(t)
	prices := w.run("generate", "--assets", "3", "--periods", "60")
	w.write("in.csv", prices)
	w.withVolumes(prices, "1e9")
	summary := w.summary("--data", "in.csv", "-s", "pamr", "--impact", "1", "--aum", "1e8",
		"--volumes", "volumes.csv", "--capital", "1e8", "--lot", "0.0001")
	cash, shares := decimal.NewFromInt(1e8), map[string]float64{}
	for _, trade := range w.records(w.read("backtest-report/trades.csv")) {
		if trade["strategy"] == "pamr" {
			cash = cash.Sub(decimal.RequireFromString(trade["value"])).Sub(decimal.RequireFromString(trade["impact"]))
			shares[trade["asset"]] += w.number(trade["shares"])
		}
	}
	wealth, rows := cash.InexactFloat64(), w.records(prices)
	for asset, count := range shares {
		wealth += count * w.number(rows[len(rows)-1][asset])
	}
	w.near("wealth", summary["pamr"]["final_wealth"], wealth/1e8, 1e-7)
	if free := w.summary("--data", "in.csv", "-s", "pamr"); !(math.Log(w.number(free["pamr"]["final_wealth"])*1e8/wealth) > 0.1) {
		t.Error("impact cost next to nothing")
	}
}

func TestShardsCarryLimitsMembersAndImpact(t *testing.T) {
	w := newWorkspace(t)
	prices := w.run("generate", "--assets", "4", "--periods", "80")
	w.write("in.csv", prices)
	w.withVolumes(prices, "1e7")
	w.write("members.csv", "asset,from,to\nSYN1,,\nSYN2,,\nSYN3,2020-02-03,\n")
	w.write("limits.csv", "name,min,max\nSYN1,10%,\n")
	sweep := strings.Fields("sweep --data in.csv -s olmar:window=3..6 --max-weight 60% --band 1% --max-turnover 20% " +
		"--impact 1 --aum 1e6 --volumes volumes.csv --members members.csv --limits limits.csv")
	w.checkShardsMerge(sweep...)
}

func TestWrongTermsAreNamed(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "date,A,B\n2024-01-02,10,10\n2024-01-03,11,12\n2024-01-04,12,13\n")
	for _, c := range []struct{ flags, file, says string }{
		{"--max-weight 40%", "",
			"the close of 2024-01-02 the limits let the 2 listed assets hold only 80% of the wealth; hold the rest with --cash"},
		{"--max-weight 10", "", "write 10%"},
		{"--impact 1", "", "needs --aum"},
		{"--impact 1 --aum 1e6", "", "--impact needs volumes"},
		{"--limits side.csv", "name,min,max\nZ,,10%", `line 2`},
		{"--limits side.csv", "name,min,max\nA,20%,10%", "above the most"},
		{"--limits side.csv", "name,min,max\nA,60%,\nB,60%,", "add up to 120%"},
		{"--groups side.csv", "asset,group\nA,x\nA,y", "only one"},
		{"--members side.csv", "asset,from,to\nA,,\nZ,,", "lack 1 member: Z"},
		{"--members side.csv", "asset,from,to\nA,2024-01-03,", "no member has a price"},
	} {
		w.write("side.csv", c.file+"\n")
		_, stderr, err := w.try(append([]string{"--data", "in.csv"}, strings.Fields(c.flags)...)...)
		if err == nil || !strings.Contains(stderr, c.says) {
			t.Errorf("%s: %v: %s", c.flags, err, stderr)
		}
	}
}

// checkShardsMerge plays a sweep whole and in two shards, and compares the results.
func (w workspace) checkShardsMerge(sweep ...string) {
	w.Helper()
	w.run(append(sweep, "--out", "whole")...)
	w.run(append(sweep, "--shard", "1/2", "--out", "1")...)
	w.run(append(sweep, "--shard", "2/2", "--out", "2")...)
	w.run("merge", "1", "2", "--out", "merged")
	for _, file := range []string{"summary.csv", "validation.csv"} {
		if w.read("whole/"+file) != w.read("merged/"+file) {
			w.Errorf("the merged %s differs", file)
		}
	}
}
