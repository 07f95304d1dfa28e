package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"example.com/backtest/internal/testenv"
)

func TestStandardDataSetsGiveTheReferenceResults(t *testing.T) {
	w := newWorkspace(t)
	slow := regexp.MustCompile(`^(anticor|corn|bk|bnn)`)
	byData := map[string][]record{}
	for _, r := range w.records(w.read(testenv.Shared(t, "datasets/expected.csv"))) {
		if testenv.Long() || r["dataset"] == "djia" || !slow.MatchString(r["spec"]) {
			byData[r["dataset"]] = append(byData[r["dataset"]], r)
		}
	}
	for name, rows := range byData {
		t.Run(name, func(t *testing.T) {
			w, args := newWorkspace(t), []string{"--data", testenv.Shared(t, "datasets/"+name+".csv")}
			for _, r := range rows {
				args = append(args, "-s", r["spec"])
			}
			summary := w.summary(args...)
			for _, r := range rows {
				w.near(r["spec"], summary[r["spec"]]["final_wealth"], w.number(r["final_wealth"]), w.number(r["tolerance"]))
			}
			if f := w.facts(); !(f.Gap < 1e-9) || f.Kind != "relatives" {
				t.Errorf("run.json has %+v", f)
			}
		})
	}
}

func TestAdaptiveLearnersGiveTheReferenceResults(t *testing.T) {
	w := newWorkspace(t)
	for _, r := range w.records(w.read(testenv.Shared(t, "datasets/expected-adaptive.csv"))) {
		args := append([]string{"--data", testenv.Shared(t, "datasets/"+r["dataset"]+".csv"), "--format", "csv", "-s", r["spec"]},
			strings.Fields(r["flags"])...)
		if r["flags"] != "" {
			args[5] = "bah"
		}
		w.near(r["spec"]+" on "+r["dataset"], w.summary(args...)[r["spec"]]["final_wealth"],
			w.number(r["final_wealth"]), w.number(r["tolerance"]))
	}
}

// The intervals are those that Chok and Petzinna (2026) certify.
func TestUniversalPortfolioIsNearItsTrueWealth(t *testing.T) {
	w := newWorkspace(t)
	for name, middle := range map[string]float64{"djia": 0.810989, "msci": 0.9261735, "tse": 1.5948645} {
		summary := w.summary("--data", testenv.Shared(t, "datasets/"+name+".csv"), "-s", "up")
		w.near("up on "+name, summary["up"]["final_wealth"], middle, 1.5e-4)
	}
}

func TestDefaultRunShowsABoundNearItsRegret(t *testing.T) {
	w := newWorkspace(t)
	for _, name := range []string{"djia", "msci", "sp500", "tse", "nyse-o", "nyse-n"} {
		row := w.summary("--data", testenv.Shared(t, "datasets/"+name+".csv"))["adahedge"]
		if ratio := w.number(row["regret_bound"]) / w.number(row["regret"]); !(ratio >= 1 && ratio <= 2.5) {
			t.Errorf("on %s the bound is %v times the regret", name, ratio)
		}
	}
}

func TestWellKnownFiguresOfNYSE(t *testing.T) {
	w, nyse := newWorkspace(t), testenv.Shared(t, "datasets/nyse-o.csv")
	pair := w.summary("--data", nyse, "--assets", "iroqu,kinar", "-s", "up,eg,eg:eta=0.01")
	whole := w.summary("--data", nyse, "-s", "ogd,olmar")
	w.near("up", pair["up"]["final_wealth"], 40.31, 1.5e-4)
	w.near("eg", pair["eg"]["final_wealth"], 64.43, 1e-4)
	w.near("a slower eg", pair["eg:eta=0.01"]["final_wealth"], 70.9, 1e-3)
	w.near("bcrp", pair["bcrp"]["final_wealth"], 73.701, 1e-5)
	w.near("ogd's bound", whole["ogd"]["regret_bound"], 965, 1e-3)
	w.near("olmar a day late", whole["olmar"]["late_wealth"], 1.9e8, 0.03)
	w.near("olmar at 50 bp", whole["olmar"]["wealth_at_50bp"], 2.05, 0.003)
}

func TestVendorsFilesGiveTheReferenceResults(t *testing.T) {
	w := newWorkspace(t)
	for _, r := range w.records(w.read(testenv.Shared(t, "real-files/expected.csv"))) {
		t.Run(r["file"], func(t *testing.T) {
			w, args := newWorkspace(t), []string{"--data", testenv.Shared(t, "real-files/"+r["file"])}
			flags := strings.Fields(r["flags"])
			if len(flags) > 0 {
				if _, stderr, err := w.try(args...); err == nil {
					flags = nil // so it must be right without them
				} else if !strings.Contains(stderr, flags[0]) {
					t.Errorf("%q does not name %s", stderr, flags[0])
				}
			}
			summary, f := w.summary(append(args, flags...)...), w.facts()
			for column, got := range map[string]string{
				"assets": strconv.Itoa(f.Assets), "periods": strconv.Itoa(f.Periods), "periods_per_year": fmt.Sprint(f.PeriodsPerYear),
				"bah": summary["bah"]["final_wealth"], "best-stock": summary["best-stock"]["final_wealth"],
			} {
				if r[column] != "" {
					w.near(column, got, w.number(r[column]), 1e-9)
				}
			}
		})
	}
}
