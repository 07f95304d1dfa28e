package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
)

func (w workspace) stocksWithVolumes() {
	w.write("stocks.csv", w.run("generate", "--model", "mean-reversion", "--assets", "8", "--periods", "400", "--with-volumes"))
}

func TestVolumesLeaveTheSeedsPricesAlone(t *testing.T) {
	w := newWorkspace(t)
	for _, model := range []string{"regimes", "listings"} {
		w.write("wide.csv", w.run("generate", "--model", model))
		w.write("long.csv", w.run("generate", "--model", model, "--with-volumes"))
		w.near(model, w.summary("--data", "long.csv", "-s", "crp")["crp"]["final_wealth"],
			w.float(w.summary("--data", "wide.csv", "-s", "crp")["crp"]["final_wealth"]), 1e-12)
	}
}

func (w workspace) float(text string) float64 {
	w.Helper()
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		w.Fatal(err)
	}
	return x
}

func TestRerunsCrossTheBenchmarkAtTheBreakEvenSize(t *testing.T) {
	w := newWorkspace(t)
	w.stocksWithVolumes()
	for _, terms := range []string{
		"--aum 1e7", "--aum 3e11", "--aum 3e7 --fee 5bp --max-weight 20% --band 1%",
		"--aum 1e6 --rebalance 20", "--aum 1e7 --rebalance 150",
	} {
		args, checked := strings.Fields("--data stocks.csv --impact 1 "+terms), 0
		for label, row := range w.summary(append(args, "-s", "olmar,pamr,ons")...) {
			size, _ := strconv.ParseFloat(row["break_even_aum"], 64)
			if row["hindsight"] == "true" || size == 0 || math.IsInf(size, 1) {
				continue
			}
			checked++
			for _, factor := range []float64{0.98, 1.02} {
				rerun := w.summary(append(args, "-s", label, "--aum", fmt.Sprint(factor*size))...)
				if ahead := w.float(rerun[label]["final_wealth"]) > w.float(rerun["bah"]["final_wealth"]); ahead != (factor < 1) {
					t.Errorf("%s: %s at %g times %g ends at %s, and bah at %s", terms, label, factor, size,
						rerun[label]["final_wealth"], rerun["bah"]["final_wealth"])
				}
			}
		}
		if checked == 0 {
			t.Errorf("%s: no break-even size", terms)
		}
	}
}

func TestReportsStateTheTermsOfTrading(t *testing.T) {
	w := newWorkspace(t)
	w.stocksWithVolumes()
	args := strings.Fields("--data stocks.csv --max-weight 25% --max-turnover 100% --impact 1 --aum 1e7 --out out")
	for _, command := range []string{"sweep -s olmar:window=5/6", "-s olmar"} {
		printed := strings.Join(strings.Fields(w.run(append(strings.Fields(command), args...)...)), " ")
		for _, want := range []string{"at most 25% in one asset", "an account that starts at 10 million", "max-turnover 0.0%"} {
			if !strings.Contains(printed, want) || !strings.Contains(w.read("out/report.html"), want) {
				t.Errorf("%s does not say %q:\n%s", command, want, printed)
			}
		}
		if first := w.records(w.read("out/binding.csv"))[0]; first["limit"] != "max-weight" || w.float(first["share"]) < 0.9 {
			t.Errorf("%s: binding.csv starts with %v", command, first)
		}
	}
	for _, row := range w.records(w.read("out/capacity.csv"))[:12] {
		rerun := w.summary(append(args[:len(args)-2:len(args)-2], "-s", "olmar", "--aum", fmt.Sprint(max(w.float(row["aum"]), 1e-30)))...)
		w.near(row["aum"], row["final_wealth"], w.float(rerun["olmar"]["final_wealth"]), 1e-9)
	}
}

func TestHeadlineNamesABaselineThatEndedHigher(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "A,B,C\n10,10,\n20,10,10\n40,10,40\n")
	printed := strings.Join(strings.Fields(w.run("--data", "in.csv", "--kind", "prices",
		"-s", "crp:weights=0/1/0", "--benchmark", "bah")), " ")
	if !strings.Contains(printed, "No strategy beat bah") ||
		!strings.Contains(printed, "The baseline market, which does not count as a strategy, ended higher") {
		t.Error(printed)
	}
}
