package main

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
)

// columns makes a CSV file of columns of values separated by spaces, in which - is an empty cell.
func columns(values ...string) string {
	rows := make([][]string, 1+len(strings.Fields(values[0])))
	for i, column := range values {
		rows[0] = append(rows[0], string(rune('A'+i)))
		for row, cell := range strings.Fields(column) {
			rows[row+1] = append(rows[row+1], strings.TrimSuffix(cell, "-"))
		}
	}
	var file strings.Builder
	for _, row := range rows {
		file.WriteString(strings.Join(row, ",") + "\n")
	}
	return file.String()
}

func flat(closes int) string { return strings.Repeat("100 ", closes) }

func TestSmallCasesThatBacktestersGetWrong(t *testing.T) {
	weekly := "date,A\n"
	for week := range 27 {
		weekly += fmt.Sprintf("%s,%v\n", time.Date(2020, 1, 3+7*week, 0, 0, 0, 0, time.UTC).Format(time.DateOnly),
			100*math.Pow(1.006, float64(week)))
	}
	for name, c := range map[string]struct {
		file, flags, strategy, metric string
		want                          float64
	}{
		"which row earns which return": {columns("100 110 99", flat(3)), "", "crp", "final_wealth", 0.9975},
		"first purchase":               {columns(flat(3), flat(3)), "--fee 1%", "bah", "final_wealth", 1 / 1.01},
		"fees on drifted weights":      {columns("100 200 200", flat(3)), "--fee 100bp", "crp", "final_wealth", 1.495 / 1.01},
		"no schedule":                  {columns(flat(3), "100 200 100"), "", "crp", "final_wealth", 1.125},
		"schedule":                     {columns(flat(3), "100 200 100"), "--rebalance 2", "crp", "final_wealth", 1},
		"falling market":               {columns("100 90 81", "100 80 64"), "", "bcrp", "final_wealth", 0.81},
		"log objective":                {columns("1 1", "3 0.5"), "--kind relatives", "bcrp", "final_wealth", 2.5 * 0.625},
		"late listing, held":           {columns(flat(4), "- - 10 20"), "", "bah", "final_wealth", 1},
		"late listing, rebalanced":     {columns(flat(4), "- - 10 20"), "", "crp", "final_wealth", 1.5},
		"gap":                          {columns(flat(5), "100 100 - 50 50"), "", "bah", "final_wealth", 0.75},
		"long halt":                    {columns(flat(17), "100"+strings.Repeat(" -", 15)+" 10"), "", "bah", "final_wealth", 0.55},
		"long halt, delisted": {
			columns(flat(17), "100"+strings.Repeat(" -", 15)+" 10"), "--delist-after 3", "bah", "final_wealth", 1,
		},
		"peeking at a gap": {columns("100 100 200 200", "100 100 - 100"), "", "crp", "final_wealth", 1.5},
		"bankruptcy":       {columns(flat(4), "100 50 0 -"), "", "bah", "final_wealth", 0.5},
		"first-day loss":   {columns("100 90 75"), "", "bah", "max_drawdown", 0.25},
		"annualising":      {weekly, "", "bah", "cagr", math.Pow(1.006, 52) - 1},
		"yearly rate":      {columns("100 90"), "--cash --risk-free 1%", "best-stock", "log_wealth", math.Log(1.01) / 252},
		"cash is free":     {columns(flat(2)), "--cash --fee 1%", "crp", "final_wealth", 1 / 1.005},
		"delay":            {columns("100 200 200 400", flat(4)), "--delay 1 -s ftl", "ftl", "final_wealth", 1.5 * 2},
		"beyond float64":   {columns("1e300 1e300 1e300"), "--kind relatives", "bah", "log_wealth", 900 * math.Ln10},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t)
			w.write("in.csv", c.file)
			summary := w.summary(append([]string{"--data", "in.csv"}, strings.Fields(c.flags)...)...)
			w.near(c.metric, summary[c.strategy][c.metric], c.want, 1e-10)
			for _, file := range []string{"summary", "wealth", "regret", "anytime_regret", "survival"} {
				if contents := w.read("backtest-report/" + file + ".csv"); strings.Contains(contents, "NaN") {
					t.Errorf("%s.csv:\n%s", file, contents)
				}
			}
		})
	}
}

func TestUndefinedFiguresAreEmpty(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", columns("100 101 103"))
	if bah := w.summary("--data", "in.csv")["bah"]; bah["sortino"] != "" || bah["calmar"] != "" || bah["sharpe"] == "" {
		t.Error(bah)
	}
}

func TestPricesAndRelativesAgree(t *testing.T) {
	w := newWorkspace(t)
	relatives := w.run("generate", "--kind", "relatives", "--assets", "3", "--periods", "300")
	prices, last := "a,b,c\n7,7,7\n", []float64{7, 7, 7}
	for _, line := range strings.Fields(relatives)[1:] {
		for i, cell := range strings.Split(line, ",") {
			last[i] *= w.number(cell)
		}
		prices += fmt.Sprintf("%v,%v,%v\n", last[0], last[1], last[2])
	}
	w.write("relatives.csv", relatives)
	w.write("prices.csv", prices)
	want := w.summary("--data", "relatives.csv")
	for label, got := range w.summary("--data", "prices.csv") {
		w.near(label, got["final_wealth"], w.number(want[label]["final_wealth"]), 1e-10)
	}
}

func TestCoresChangeNoByte(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", w.run("generate", "--model", "listings", "--assets", "7", "--periods", "200"))
	for _, jobs := range []string{"1", "4"} {
		w.run("--data", "in.csv", "-s", "all", "--fee", "5bp", "--save-weights", "--capital", "1e6", "--jobs", jobs, "--out", jobs)
	}
	for _, file := range []string{"summary", "wealth", "regret", "anytime_regret", "survival", "weights", "trades"} {
		if w.read("1/"+file+".csv") != w.read("4/"+file+".csv") {
			t.Errorf("%s.csv differs", file)
		}
	}
}

func TestStochasticDescentStaysUnderItsBound(t *testing.T) {
	w := newWorkspace(t)
	_, table, _ := strings.Cut(w.run("solve", "--data", examplePrices(), "--method", "sgd", "--steps", "300000"), "bound  wealth\n")
	var errs []float64
	for line := range strings.Lines(table) {
		cells := strings.Fields(line)
		errs = append(errs, w.number(cells[1]))
		if w.number(cells[1]) < 0 || w.number(cells[1]) > w.number(cells[2]) {
			t.Error(line)
		}
	}
	if len(errs) != 7 || errs[6] > errs[0] {
		t.Error(table)
	}
}
