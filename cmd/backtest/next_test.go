package main

import (
	"strconv"
	"strings"
	"testing"

	"example.com/backtest/strategies"
)

func TestNextIsWhatALongerRunTradesTo(t *testing.T) {
	const cut = 90
	w, rules := newWorkspace(t), []string{"--fee", "10bp", "--rebalance", "3", "--delist-after", "4"}
	w.write("short.csv", strings.Join(w.changingMarket()[:cut+2], ""))
	w.run(append(rules, "--data", "long.csv", "-s", "all", "--save-weights")...)
	compared := 0
	for _, held := range w.records(w.read("backtest-report/weights.csv")) {
		if held["from_close"] != strconv.Itoa(cut) || strategies.IsHindsight(held["strategy"]) {
			continue
		}
		compared++
		// Three closes later is on the schedule too.
		for _, next := range w.records(w.run(append([]string{"next", "--data", "short.csv", "-s", held["strategy"], "--delay", "3"}, rules...)...)) {
			if next["weight"] != held[next["asset"]] {
				t.Errorf("%s: next gives %v, and the longer run %s", held["strategy"], next, held[next["asset"]])
			}
		}
	}
	if want := len(strategies.Builtin().Definitions()) - 1; compared != want { // all leaves out vol-target
		t.Errorf("compared %d strategies of %d", compared, want)
	}
}

func TestNextBuysAListingOnlyOnce(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", columns(flat(3), "- - 100"))
	w.write("held.csv", "asset,shares\nA,10\nB,10\n")
	for _, row := range w.records(w.run("next", "--data", "in.csv", "-s", "market", "--capital", "0", "--holdings", "held.csv")) {
		if row["shares"] != "0" {
			t.Error(row)
		}
	}
}

func TestNextGivesOnlyOrdersThatAreDue(t *testing.T) {
	const prices = "date,A,B,C\n2024-01-02,10,10,10\n2024-01-03,10,10,10\n2024-01-04,10,10,10\n2024-01-05,20,10,"
	for name, c := range map[string]struct{ lastPriceOfC, holdings, flags, orders, says string }{
		"a plain trade":       {"10", "A,30", "-s crp --capital 0", "A -20 B 20 C 20", "As of the close of 2024-01-05: trade to the target of crp at that close"},
		"a delay":             {"10", "A,30", "-s crp --capital 0 --delay 2", "A -20 B 20 C 20", "2 closes later"},
		"no trade":            {"10", "A,30", "-s bah --capital 100", "", "bah asks for none"},
		"no expert trades":    {"10", "A,30", "-s hold(bah) --capital 100", "", "asks for none"},
		"off the schedule":    {"10", "A,30", "-s crp --capital 0 --rebalance 2", "", "was as of the close of 2024-01-04"},
		"on it after delay":   {"10", "A,30", "-s crp --capital 0 --rebalance weekly --delay 1", "A -20 B 20 C 20", "1 close later"},
		"off it after delay":  {"10", "A,30", "-s crp --capital 0 --rebalance 3 --delay 1", "", "has none 1 close later"},
		"the week's end":      {"10", "A,30", "-s crp --capital 0 --rebalance week-end", "A -20 B 20 C 20", "at that close"},
		"buying in":           {"10", "", "-s bah --capital 600 --rebalance 2 --delay 1", "A 10 B 20 C 20", "at once"},
		"a holding of none":   {"10", "A,0", "-s hold(bah) --capital 600", "A 10 B 20 C 20", "at once"},
		"a halt":              {"", "A,30\nC,1000", "-s crp --capital 0", "A -15 B 30", "C has no price"},
		"a delisting":         {"", "A,30\nC,1000", "-s crp --capital 0 --delist-after 1", "A -15 B 30", "C has no price"},
		"buying in on a halt": {"", "", "-s crp --capital 600", "A 15 B 30", "at once"},
		"only halted assets":  {"", "A,30", "-s crp:weights=C=1 --capital 0", "", "no asset in the target"},
		"cash is money":       {"10", "CASH,800", "-s crp --capital 0 --cash --risk-free 5000%", "CASH -600 A 10 B 20 C 20", "4 orders"},
		"a least trade":       {"10", "A,20\nB,19\nC,1", "-s crp --capital 0 --min-trade 50", "A -10 C 20", "2 orders"},
	} {
		t.Run(name, func(t *testing.T) {
			w, args := newWorkspace(t), append([]string{"next", "--data", "in.csv"}, strings.Fields(c.flags)...)
			w.write("in.csv", prices+c.lastPriceOfC+"\n")
			if c.holdings != "" {
				w.write("held.csv", "asset,shares\n"+c.holdings+"\n")
				args = append(args, "--holdings", "held.csv")
			}
			stdout, stderr, err := w.try(args...)
			if err != nil || !strings.Contains(stderr, c.says) {
				t.Fatalf("%v: %s", err, stderr)
			}
			var orders []string
			for _, row := range w.records(stdout) {
				if row["shares"] != "0" {
					orders = append(orders, row["asset"], row["shares"])
				}
			}
			if got := strings.Join(orders, " "); got != c.orders {
				t.Errorf("the orders are %q, want %q", got, c.orders)
			}
		})
	}
}
