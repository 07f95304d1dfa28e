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
	first := w.summary("--data", "long.csv", "-s", "ons,olmar,bah", "--fee", "20bp", "--rebalance", "weekly", "--delay", "2", "--save-weights")
	lines := slices.Collect(strings.Lines(w.read("backtest-report/weights.csv")))
	for _, label := range []string{"ons", "olmar", "bah"} {
		own := slices.DeleteFunc(slices.Clone(lines[1:]), func(line string) bool { return !strings.HasPrefix(line, label+",") })
		w.write("mine.csv", lines[0]+strings.Join(own, ""))
		again := w.summary("--data", "long.csv", "--weights", "mine.csv", "--fee", "20bp")
		w.near(label, again["mine"]["final_wealth"], w.number(first[label]["final_wealth"]), 1e-12)
	}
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
