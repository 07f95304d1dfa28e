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
	w.run(append(rules, "--data", "long.csv", "-s", "all,cash", "--save-weights")...)
	compared := 0
	for _, held := range w.records(w.read("backtest-report/weights.csv")) {
		if held["from_close"] != strconv.Itoa(cut) || strategies.IsHindsight(held["strategy"]) {
			continue
		}
		compared++
		delay := "2"
		if held["strategy"] == "market" { // its targets depend on its holdings
			delay = "0"
		}
		args := append([]string{"next", "--data", "short.csv", "-s", held["strategy"], "--delay", delay}, rules...)
		for _, next := range w.records(w.run(args...)) {
			w.near(held["strategy"]+"'s weight of "+next["asset"], next["weight"], w.number(held[next["asset"]]), 1e-15)
		}
	}
	if want := len(strategies.Builtin().Members("all")) + 1; compared != want {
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
	for name, c := range map[string]orderCase{
		"a plain trade":        {"10", "A,30", "-s crp --capital 0", "A -20 B 20 C 20", "2024-01-05: trade to the target of crp at that"},
		"a delay":              {"10", "A,30", "-s crp --capital 0 --delay 2", "A -20 B 20 C 20", "2 closes later"},
		"no trade":             {"10", "A,30", "-s bah --capital 100", "", "bah asks for none"},
		"no expert trades":     {"10", "A,30", "-s hold(bah) --capital 100", "", "asks for none"},
		"off the schedule":     {"10", "A,30", "-s crp --capital 0 --rebalance 2", "", "fell due at the close of 2024-01-04"},
		"on it with a delay":   {"10", "A,30", "-s crp --capital 0 --rebalance week-end --delay 1", "A -20 B 20 C 20", "1 close later"},
		"off it with a delay":  {"10", "A,30", "-s crp --capital 0 --rebalance weekly --delay 1", "", "has none at that close"},
		"due after a delay":    {"10", "A,30", "-s crp --capital 0 --rebalance 2 --delay 1", "A -20 B 20 C 20", "has fallen due"},
		"not due yet":          {"10", "A,30", "-s crp --capital 0 --rebalance 3 --delay 1 --due", "", "falls due 1 close later"},
		"forced":               {"10", "A,30", "-s crp --capital 0 --rebalance 2 --force", "A -20 B 20 C 20", "as forced"},
		"a withdrawal":         {"10", "A,30", "-s crp --capital -300", "A -25 B 10 C 10", "with 0.00 left"},
		"one without a target": {"10", "A,30\nB,30", "-s bah --capital -300", "A -10 B -10", "pay a withdrawal"},
		"an excluded holding":  {"10", "A,30\nZZ,5", "-s crp --capital 0 --exclude zz", "A -20 B 20 C 20", "not counted: ZZ"},
		"a split":              {"5", "A,30", "-s olmar --capital 0", "", "looks like a 2-for-1 split"},
		"three for two":        {"6.7", "A,30", "-s olmar --capital 0", "", "looks like a 3-for-2 split"},
		"a real fall":          {"5", "A,30", "-s crp --capital 0 --force", "A -20 B 20 C 40", "as forced"},
		"a cap leaves cash":    {"10", "A,30", "-s crp:weights=A=1 --capital 0 --max-weight 40%", "A -18", "with 360.00 left"},
		"the week's end":       {"10", "A,30", "-s crp --capital 0 --rebalance week-end", "A -20 B 20 C 20", "at that close"},
		"buying in":            {"10", "", "-s bah --capital 600 --rebalance 2 --delay 1", "A 10 B 20 C 20", "at once"},
		"a holding of none":    {"10", "A,0", "-s hold(bah) --capital 600", "A 10 B 20 C 20", "at once"},
		"a halt":               {"", "A,30\nC,1000", "-s crp --capital 0", "A -15 B 30", "C has no price"},
		"a delisting":          {"", "A,30\nC,1000", "-s crp --capital 0 --delist-after 1", "A -15 B 30", "C has no price"},
		"buying in on a halt":  {"", "", "-s crp --capital 600", "A 15 B 30", "at once"},
		"only halted assets":   {"", "A,30", "-s crp:weights=C=1 --capital 0", "", "no asset in the target"},
		"cash is money":        {"10", "CASH,800", "-s crp --capital 0 --cash --risk-free 5000%", "CASH -600 A 10 B 20 C 20", "4 orders"},
		"a least trade":        {"10", "A,20\nB,19\nC,1", "-s crp --capital 0 --min-trade 50", "A -10 C 20", "2 orders"},
	} {
		t.Run(name, c.check)
	}
}

// An orderCase is a call of next on four closes at which A costs 20, and B and C cost 10.
type orderCase struct{ lastPriceOfC, holdings, flags, orders, says string }

func (c orderCase) check(t *testing.T) {
	const prices = "date,A,B,C\n2024-01-02,20,10,10\n2024-01-03,20,10,10\n2024-01-04,20,10,10\n2024-01-05,20,10,"
	w, args := newWorkspace(t), append([]string{"next", "--data", "in.csv"}, strings.Fields(c.flags)...)
	w.write("in.csv", prices+c.lastPriceOfC+"\n")
	w.write("members.csv", "asset,from,to\nA,2000-01-01,\nB,2000-01-01,\nC,2000-01-01,2024-01-03\n")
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
}

func TestNextSellsShortAndBorrows(t *testing.T) {
	const (
		levered = "--long 200% --short 50% -s crp:weights=A=2/B=-0.5 "
		spread  = "--long 100% --short 100% -s crp:weights=A=1/B=-0.5/C=-0.5 "
		leaver  = "--long 130% --short 30% -s bah --members members.csv "
	)
	for name, c := range map[string]orderCase{
		"buying in":        {"10", "", levered + "--capital 1000", "B -50 A 100", "with 500.00 borrowed on margin"},
		"a debt":           {"10", "A,100\nB,-50", levered + "--capital -700", "A -20 B 10", "with 400.00 borrowed"},
		"no past fees":     {"10", "A,100\nB,-50", levered + "--capital -500 --borrow-fee 99% --margin-spread 99%", "", "500.00 borrowed"},
		"a change of side": {"10", "A,-10\nB,20\nC,-0.5", levered + "--capital 1005", "B -70 A 110 C 0.5", "3 orders"},
		"a debt stays":     {"10", "A,100", "--long 200% -s bah --capital -1000 --rebalance 2", "", "no trade"},
		"forced":           {"10", "A,50", levered + "--capital 0 --rebalance 2 --force", "B -50 A 50", "as forced"},
		"not due yet":      {"10", "A,50", levered + "--capital 0 --rebalance 3 --delay 1 --due", "", "falls due 1 close later"},
		"whole lots":       {"10", "", spread + "--capital 1000 --lot 30", "B -30 C -60 A 30", "with 1300.00 left"},
		"cash counts once": {"10", "CASH,400", spread + "--capital 600 --cash", "B -50 C -50 CASH -400 A 50", "with 1000.00 left"},
		"a halted short":   {"", "C,-80", spread + "--capital 1800", "B -20 A 50", "short position of 80 shares is left alone"},
		"a delisted short": {"", "C,-80", levered + "--capital 1800 --delist-after 1", "B -50 A 100", "counted at its last price"},
		"a short leaver":   {"10", "A,65000\nC,-30000", leaver + "--capital 0 --fee 1%", "C 30000", "only close the positions"},
	} {
		t.Run(name, c.check)
	}
}

func TestNextRefusesAnAccountThatIsWorthNothing(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", columns(flat(3), flat(3)))
	w.write("held.csv", "asset,shares\nA,-5\n")
	for flags, want := range map[string]string{
		"--capital 900":                                  "a short position needs --short",
		"--capital 400 --long 130% --short 30%":          "worth -100.00, so there is nothing to invest; --capital is its cash",
		"--capital 501 --long 130% --short 30% --fee 1%": "worth nothing once it has paid",
	} {
		_, stderr, err := w.try(append(strings.Fields(flags), "next", "--data", "in.csv", "-s", "crp", "--holdings", "held.csv")...)
		if err == nil || !strings.Contains(stderr, want) {
			t.Errorf("%s: %v, %s", flags, err, stderr)
		}
	}
}

func TestNextCatchesUpOnAHiddenMonthEnd(t *testing.T) {
	w := newWorkspace(t) // Good Friday was 29 March 2024
	w.write("in.csv", "date,A,B\n2024-03-26,10,10\n2024-03-27,10,10\n2024-03-28,11,10\n2024-04-01,10,12\n2024-04-02,10,12\n")
	w.write("held.csv", "asset,shares\nB,10\n")
	for to, want := range map[string]string{"2024-03-28": "0 0", "2024-04-01": "-10 12", "2024-04-02": "0 0"} {
		rows := w.records(w.run("next", "--data", "in.csv", "--to", to, "-s", "momentum:window=1:k=1", "--rebalance", "month-end",
			"--capital", "0", "--holdings", "held.csv"))
		if got := rows[0]["shares"] + " " + rows[1]["shares"]; got != want {
			t.Errorf("on %s the orders are %v", to, rows)
		}
	}
}

func TestNextRefusesWhatItCannotAccountFor(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", columns(flat(3), flat(3)))
	w.write("held.csv", "asset,shares\nA,1\nZZ,5\n")
	for flags, want := range map[string]string{
		"--capital 0":                   "leave that holding alone with --exclude",
		"--capital 0 --exclude ZZ,TYPO": `neither the data nor the holdings have an asset named "TYPO"`,
		"--capital -101 --exclude ZZ":   "takes all of the 100.00",
	} {
		_, stderr, err := w.try(append(strings.Fields(flags), "next", "--data", "in.csv", "-s", "crp", "--holdings", "held.csv")...)
		if err == nil || !strings.Contains(stderr, want) {
			t.Errorf("%s: %v, %s", flags, err, stderr)
		}
	}
}

// In quotedPrices, A splits 2-for-1 on the 4th, and pays a tenth of its price on the 5th.
const quotedPrices = `Date,Symbol,Close,Adj Close
2024-01-02,A,100,45
2024-01-03,A,100,45
2024-01-04,A,50,45
2024-01-05,A,45,45
2024-01-08,A,45,45
2024-01-02,B,100,100
2024-01-03,B,100,100
2024-01-04,B,100,100
2024-01-05,B,100,100
2024-01-08,B,100,100
`

func TestOrdersAreAtQuotedPrices(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", quotedPrices)
	for _, row := range w.records(w.run("next", "--data", "in.csv", "--to", "2024-01-03", "-s", "crp", "--capital", "1000")) {
		if row["shares"] != "5" || row["price"] != "100" {
			t.Error(row)
		}
	}
	w.run("--data", "in.csv", "-s", "crp", "--benchmark", "crp", "--capital", "1000", "--format", "csv")
	const want = `strategy,date,asset,shares,price,value,fee,cash
crp,2024-01-02,A,5,100,500.00,0.00,500.00
crp,2024-01-02,B,5,100,500.00,0.00,0.00
crp,2024-01-04,A,5,0,0.00,0.00,0.00
crp,2024-01-05,A,1,0,-5.00,0.00,5.00
`
	if got := w.read("backtest-report/trades.csv"); got != want {
		t.Errorf("the trades are\n%s", got)
	}
}

func TestAShortPositionTakesSplitsAndPaysDividends(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", quotedPrices)
	w.run("--data", "in.csv", "-s", "mine=crp:weights=A=-0.5/B=1.5", "--long", "150%", "--short", "50%", "--capital", "1000",
		"--min-trade", "200", "--format", "csv")
	const want = `mine,2024-01-02,A,-5,100,-500.00,0.00,1500.00
mine,2024-01-02,B,15,100,1500.00,0.00,0.00
mine,2024-01-04,A,-5,0,0.00,0.00,0.00
mine,2024-01-05,A,-1,0,5.00,0.00,-5.00
`
	if got := w.read("backtest-report/trades.csv"); !strings.Contains(got, want) {
		t.Errorf("the trades are\n%s", got)
	}
}

func TestTradesCloseOutAtRuinBetweenTwoTrades(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "date,A,B\n2024-01-02,10,10\n2024-01-03,10,16\n2024-01-04,10,23\n2024-01-05,10,19\n2024-01-08,10,18\n")
	w.run("--data", "in.csv", "-s", "mine=crp:weights=A=1/B=-1", "--long", "100%", "--short", "100%", "--capital", "100",
		"--rebalance", "3", "--format", "csv")
	const want = "mine,2024-01-04,A,-10,10,-100.00,0.00,200.00\nmine,2024-01-04,B,10,23,230.00,0.00,-30.00\n"
	if got := w.read("backtest-report/trades.csv"); !strings.Contains(got, want) || strings.Count(got, "mine,") != 4 {
		t.Errorf("the trades are\n%s", got)
	}
}
