package main

import (
	"regexp"
	"strings"
	"testing"

	"example.com/backtest/internal/testenv"
)

// In these prices A gains 10% and B 20% in each of two periods.
func withTwoRisingAssets(t *testing.T) workspace {
	w := newWorkspace(t)
	w.write("in.csv", "date,A,B\n2024-01-02,100,100\n2024-01-03,110,120\n2024-01-04,121,144\n")
	return w
}

func TestTheAdviceForSignedWeightsAdmitsThem(t *testing.T) {
	testenv.Program(t, "sh")
	w := withTwoRisingAssets(t)
	w.write("mine.csv", "date,A,B\n2024-01-02,1.3,-0.3\n2024-01-03,1.3,-0.3\n")
	w.write("varied.csv", "date,A,B\n2024-01-02,1.3,-0.3\n2024-01-03,0.5,-1\n")
	w.write("levered.csv", "date,A\n2024-01-02,2\n")
	w.write("mine.sh", "while read -r line; do echo '[1.3,-0.3]'; done\n")
	advice := regexp.MustCompile(`--long [\d.]+%( --short [\d.]+%)?( --cash)?`)
	for _, c := range []struct {
		args   []string
		label  string
		wealth float64
	}{
		{[]string{"--weights", "mine.csv"}, "mine", 1.07 * 1.07},
		{[]string{"--weights", "mine.csv", "--long", "120%", "--short", "20%"}, "mine", 1.07 * 1.07},
		{[]string{"--weights", "varied.csv", "--long", "130%", "--short", "30%"}, "varied", 1.07 * 0.85},
		{[]string{"--weights", "levered.csv"}, "levered", 2*1.21 - 1},
		{[]string{"--exec", "sh mine.sh"}, "exec", 1.07 * 1.07},
		{[]string{"--exec", "sh mine.sh", "--long", "200%"}, "exec", 1.07 * 1.07},
		{[]string{"-s", "Fixed=crp:weights=A=1.3/B=-0.3"}, "Fixed", 1.07 * 1.07},
	} {
		args := append([]string{"--data", "in.csv", "-s", "ogd"}, c.args...)
		_, stderr, err := w.try(args...)
		flags := strings.Fields(advice.FindString(stderr))
		if err == nil || len(flags) == 0 {
			t.Errorf("%v: %s", c.args, stderr)
			continue
		}
		w.near(strings.Join(args, " "), w.summary(append(args, flags...)...)[c.label]["final_wealth"], c.wealth, 1e-12)
	}
}

func TestBenchmarksAreAsLeveredAsWhatTheyJudge(t *testing.T) {
	w := withTwoRisingAssets(t)
	summary := w.summary("--data", "in.csv", "--long", "200%", "-s", "bah,crp,inverse-volatility")
	drifted := (1.21 + 1.44) / (1.1 + 1.2)
	for label, want := range map[string]float64{"bah": 1.3 * (2*drifted - 1), "crp": 1.3 * 1.3, "best-stock": 1.44, "bcrp": 1.4 * 1.4} {
		w.near(label, summary[label]["final_wealth"], want, 1e-9)
	}
}

func TestANeutralRunIsJudgedAgainstCash(t *testing.T) {
	w := withTwoRisingAssets(t)
	neutral := []string{"--data", "in.csv", "--short", "100%"}
	summary := w.summary(append(neutral, "-s", "default,baseline")...)
	if summary["bah"] != nil || summary["crp"] != nil || summary["hrp"] != nil || summary["mean-variance"] == nil {
		t.Errorf("the strategies are %v", summary)
	}
	w.near("cash", summary["cash"]["final_wealth"], 1, 0)
	w.near("bcrp", summary["bcrp"]["final_wealth"], 1.21, 1e-9)
	for _, flags := range []string{"-s bah", "-s min-variance", "-s hedge(ogd,risk-parity)", "--benchmark crp", "sweep -s hrp:window=5/9", "next -s market"} {
		_, stderr, err := w.try(append(strings.Fields(flags), neutral...)...)
		if err == nil || !strings.Contains(stderr, "use the strategy cash") {
			t.Errorf("%s: %v, %s", flags, err, stderr)
		}
	}
}

func TestBorrowFeesByAsset(t *testing.T) {
	w := withTwoRisingAssets(t)
	w.write("borrow.csv", "asset,rate\nB,10%\nELSEWHERE,50%\n")
	flags := []string{"--data", "in.csv", "--short", "100%", "--periods-per-year", "1", "-s", "AB=crp:weights=1/-1,BA=crp:weights=-1/1"}
	summary := w.summary(append(flags, "--borrow-fee", "borrow.csv")...)
	w.near("short of B", summary["AB"]["final_wealth"], 0.8*0.8, 1e-12)
	w.near("short of A", summary["BA"]["final_wealth"], 1.21, 1e-12)
}

func TestEveryStrategyPlaysLongAndShort(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", w.run("generate", "--model", "listings", "--assets", "7", "--periods", "90"))
	for _, terms := range []string{
		"--long 130% --short 30%", "--short 100% --cash --max-weight 40% --fee 5bp --delay 1", "--long 0 --short 50% --rebalance 5",
	} {
		summary := w.summary(append(strings.Fields(terms), "--data", "in.csv", "-s", "all")...)
		for label, row := range summary {
			if wealth := w.number(row["final_wealth"]); !(wealth > 0.05 && wealth < 20) {
				t.Errorf("%s: %s ends at %v", terms, label, wealth)
			}
		}
		if len(summary) < 45 {
			t.Errorf("%s: only %d strategies ran", terms, len(summary))
		}
	}
}

func TestLongShortShardsMerge(t *testing.T) {
	w := newWorkspace(t)
	sweep := strings.Fields("sweep -s default,eg:eta=1/2 --short 100% --borrow-fee 1% --margin-spread 1% " +
		"--format csv --data " + examplePrices())
	w.checkShardsMerge(sweep...)
}

func TestSolvePrintsSignedWeights(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "date,A,B,C\n2024-01-02,10,10,10\n2024-01-03,12,9,10\n")
	args := []string{"solve", "--data", "in.csv", "--long", "130%", "--short", "30%"}
	got := strings.Join(strings.Fields(w.run(args...)), " ")
	if !strings.Contains(got, "A 1.300000000000 B -0.300000000000 wealth 1.29") || !strings.Contains(got, "certified gap") {
		t.Error(got)
	}
	if _, stderr, err := w.try(append(args, "--method", "sgd")...); err == nil || !strings.Contains(stderr, "long-only") {
		t.Errorf("%v: %s", err, stderr)
	}
}

func TestLeveredBenchmarksDoNotChurn(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", columns(flat(12), "- - "+flat(10)))
	flags := []string{"--data", "in.csv", "--kind", "prices", "--long", "200%", "-s", "market", "--fee", "1%"}
	// It buys 2 of A, and then sells the half of it for B.
	for _, terms := range []string{"", "--delay 1", "--delay 2 --rebalance 3", "--max-turnover 25%"} {
		w.near("with "+terms, w.summary(append(strings.Fields(terms), flags...)...)["market"]["final_wealth"], 0.98/1.02, 2e-4)
	}
}

func TestLongShortTargetsKeepTheirExposure(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "date,A,B,C,LATE\n2024-01-02,10,10,10,\n2024-01-03,11,10,9,\n2024-01-04,11,10,9,5\n")
	w.write("unlisted.csv", "date,A,B,LATE\n2024-01-02,0.65,0.65,-0.3\n")
	w.write("limits.csv", "name,min,max\nB,10%,\n")
	for flags, want := range map[string][3]float64{
		"--long 130% --short 30% --weights unlisted.csv -s unlisted":              {0.5, 0.5, 0},
		"--long 200% --max-weight 100% -s crp:weights=A=1.5/B=0.5":                {1, 1, 0},
		"--long 30% --short 100% --limits limits.csv -s crp":                      {-0.4, 0.1, -0.4},
		"--short 100% --limits limits.csv -s crp:weights=A=0.01/C=-0.01 --long 1": {0, 0.1, -0.1},
	} {
		w.run(append(strings.Fields(flags), "--data", "in.csv", "--save-weights", "--format", "csv")...)
		first := w.records(w.read("backtest-report/weights.csv"))[0]
		for i, asset := range []string{"A", "B", "C"} {
			w.near(flags+": "+asset, first[asset], want[i], 1e-12)
		}
	}
	_, stderr, err := w.try("--data", "in.csv", "--long", "200%", "--cash", "-s", "crp:weights=A=1.5/CASH=0.5")
	if err == nil || !strings.Contains(stderr, "the others leave -50%") {
		t.Errorf("%v: %s", err, stderr)
	}
}

func TestHoldClosesOutARuinedExpert(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", columns(flat(3), "100 200 400"))
	summary := w.summary("--data", "in.csv", "--short", "100%", "-s", "X=crp:weights=1/-1,hold(X,cash)")
	w.near("the mix", summary["hold(X,cash)"]["final_wealth"], 0.5, 1e-12)
}

func TestNoRemedyIsOfferedWhereNoTheoremApplies(t *testing.T) {
	w := withTwoRisingAssets(t)
	stdout, _, err := w.try("--data", "in.csv", "--long", "200%", "--fee", "5bp", "-s", "crp,olmar,ogd", "--rank-by", "regret")
	if err != nil || !strings.Contains(stdout, "No bound for ogd: the theorems are about regret before fees") {
		t.Errorf("%v: %s", err, stdout)
	}
}

func TestASweepWithoutLimitsLeavesBindingsAlone(t *testing.T) {
	w := newWorkspace(t)
	w.write("binding.csv", "mine")
	w.run("sweep", "--data", examplePrices(), "-s", "eg:eta=1/2", "--short", "30%", "--long", "130%", "--out", ".")
	if got := w.read("binding.csv"); got != "mine" {
		t.Errorf("binding.csv holds %q", got)
	}
}

func TestTheBenchmarksStayInvestedAt130To30(t *testing.T) {
	w := newWorkspace(t)
	w.writeRows("in.csv", "A,B,C|10,10,10|11,10,20|12,9,|24,9,|24,27,")
	terms := strings.Fields("--data in.csv --kind prices -s bah,market --fee 1%")
	longOnly, signed := w.summary(terms...), w.summary(append(terms, "--long", "130%", "--short", "30%")...)
	for _, label := range []string{"bah", "market"} {
		w.near(label, signed[label]["final_wealth"], w.number(longOnly[label]["final_wealth"]), 1e-12)
	}
}

func TestMaxDiversificationSolvesWithinLimitsUnderLeverage(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", w.run("generate", "--assets", "30", "--periods", "60"))
	lastWeights := func(flags string) []record {
		return w.records(w.run(strings.Fields("next -d in.csv -s max-diversification:window=10 " + flags)...))
	}
	want := lastWeights("--max-weight 5%")
	for flags, net := range map[string]float64{"--max-weight 5% --long 130% --short 30%": 1, "--max-weight 10% --long 200%": 2} {
		for i, row := range lastWeights(flags) {
			w.near(flags, row["weight"], net*w.number(want[i]["weight"]), 1e-9)
		}
	}
}

func TestOneExpertsForcedSaleDoesNotCapAnothersTrade(t *testing.T) {
	w := newWorkspace(t)
	w.writeRows("in.csv", "A,B,C|10,10,10|10,10,10|10,30,10|10,30,10")
	w.writeRows("members.csv", "asset,from,to|A,0,|B,0,|C,0,1")
	w.writeRows("leaver.csv", "from_close,A,B,C|0,0,0,0.5")
	w.writeRows("switcher.csv", "from_close,A,B,C|0,0.5,0,0|1,0,0.5,0")
	summary := w.summary(strings.Fields("--data in.csv --kind prices --members members.csv --long 50% --max-turnover 10% " +
		"--weights leaver.csv --weights switcher.csv -s hold(leaver,switcher)")...)
	// The switcher gets 10% into B, which then triples. The leaver's wealth stays 1.
	w.near("hold", summary["hold(leaver,switcher)"]["final_wealth"], (1+1.2)/2, 1e-12)
}
