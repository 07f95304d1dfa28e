package main

import (
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTradesFallOnTheRightCloses(t *testing.T) {
	const (
		months = "date,A,B|2022-03-31,10,10|2022-04-29,20,10|2022-05-31,20,30|2022-06-30,40,30|2022-07-29,80,15"
		days   = "date,A,B|2022-04-28,10,10|2022-04-29,20,10|2022-05-02,20,30|2022-05-03,40,30"
	)
	for name, c := range map[string]struct {
		prices, weights, flags, strategy string
		want                             float64
	}{
		"quarterly on month ends": {months, "", "--rebalance quarterly", "crp", 3.5 * 1.25},
		"month-end":               {days, "", "--rebalance month-end", "crp", 1.5 * 2.5},
		"weights at month ends":   {months, "date,A,B|2022-03-31,1,0|2022-04-30,0,1|2022-05-31,1,0", "", "own", 2 * 3 * 4},
		"daily weights wait":      {months, "date,A,B|2022-04-28,1,0|2022-04-29,1,0|2022-04-30,0,1", "", "own", 0.5},
		"leading zeros":           {days, "date,A,B|2022-04-28,0,0|2022-04-29,0,1", "", "own", 3},
		"the rest in cash":        {days, "date,A|2022-04-28,0.25|2022-04-29,0|2022-05-02,0.5", "--cash", "own", 1.25 * 1.5},
		"sold with its delisting return": {"PERMNO,date,RET,DLRET|1,20220331,0,|2,20220331,0,-0.5|1,20220429,1,|1,20220531,1,",
			"", "", "bah", 0.75 * 4},
		"sold after 20 days": {"date,A,B|2022-03-31,10,10|2022-04-29,10,|2022-05-31,30,", "", "", "bah", 3},
		"--date-format":      {days, "", "--score-from 03/05/2022 --date-format dmy", "bah", 1.5},
	} {
		t.Run(name, func(t *testing.T) {
			w, args := newWorkspace(t), append(strings.Fields(c.flags), "--data", "in.csv", "-s", "crp")
			w.write("in.csv", strings.ReplaceAll(c.prices, "|", "\n"))
			if c.weights != "" {
				w.write("own.csv", strings.ReplaceAll(c.weights, "|", "\n"))
				args = append(args, "--weights", "own.csv")
			}
			w.near(c.strategy, w.summary(args...)[c.strategy]["final_wealth"], c.want, 1e-9)
		})
	}
}

func TestFileOfRatesIsAnInput(t *testing.T) {
	const rates = "date,rate\n2021-12-01,4%\n"
	w := newWorkspace(t)
	if err := os.Mkdir(filepath.Join(w.dir, "study"), 0o755); err != nil {
		t.Fatal(err)
	}
	w.write("study/in.csv", "date,A\n2022-01-03,100\n2022-01-04,90\n2022-01-10,80\n")
	w.write("study/summary.csv", rates)
	w.write("study/run.toml", "data = 'in.csv'\nrisk-free = 'summary.csv'\ncash = true\n")
	w.near("cash", w.summary("--config", "study/run.toml")["best-stock"]["final_wealth"], math.Pow(1.04, 2.0/252), 1e-10)

	w.run("--config", "study/run.toml")
	if !strings.Contains(w.read("backtest-report/run.json"), fmt.Sprintf("%x", sha256.Sum256([]byte(rates)))) {
		t.Error("run.json lacks the hash of the rates")
	}
	w.write("backtest-report/summary.csv", rates)
	_, _, err := w.try("--data", "study/in.csv", "--risk-free", "backtest-report/summary.csv")
	if err == nil || w.read("backtest-report/summary.csv") != rates {
		t.Errorf("the report took the place of the rates: %v", err)
	}
}
