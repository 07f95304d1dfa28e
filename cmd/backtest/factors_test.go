package main

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
)

// withFactors writes an asset's prices, and daily and monthly factors in the form of Kenneth French's files.
func withFactors(t *testing.T) workspace {
	w := newWorkspace(t)
	round := func(x, scale float64) float64 { return math.RoundToEven(x*scale) / scale }
	const title = "This file was created by a formula.\n\n,Mkt-RF,SMB,RF"
	prices, daily, monthly := []string{"date,A"}, []string{title}, []string{title}
	price, day := 1.0, time.Date(2015, 1, 14, 0, 0, 0, 0, time.UTC)
	for i := 0.0; day.Before(time.Date(2018, 12, 21, 0, 0, 0, 0, time.UTC)); day = day.AddDate(0, 0, 1) {
		if day.Weekday() == time.Saturday || day.Weekday() == time.Sunday {
			continue
		}
		market, size := round(0.03+math.Sin(0.9*i), 100), round(0.5*math.Cos(math.Mod(0.37*i*i, 7)), 100)
		price *= 1 + round(0.02+1.2*market-0.4*size+0.3*math.Sin(math.Mod(i*i, 11)+i/9), 1e4)/100
		prices = append(prices, fmt.Sprint(day.Format(time.DateOnly), ",", price))
		daily = append(daily, fmt.Sprintf("%s,%8.2f,%8.2f,%8.3f", day.Format("20060102"), market, size, 0.01+0.005*math.Sin(i/100)))
		i++
	}
	for month := range 72 {
		k := float64(month)
		monthly = append(monthly, fmt.Sprintf("%d%02d,%8.2f,%8.2f,%8.2f",
			2014+month/12, month%12+1, 0.5+4*math.Sin(0.9*k), 2*math.Cos(math.Mod(0.37*k*k, 7)), 0.2+0.1*math.Sin(k/10)))
	}
	w.writeLines("in.csv", prices...)
	w.writeLines("daily.csv", daily...)
	w.writeLines("monthly.csv", append(monthly, "", " Annual Factors: January-December", ",Mkt-RF,SMB,RF", "2014, 11.7, -7.8, 0.02")...)
	return w
}

// The expected figures are from statsmodels: OLS with cov_type HAC, the same lags, and use_correction off.
func TestLoadingsAgreeWithStatsmodels(t *testing.T) {
	w := withFactors(t)
	for flags, want := range map[string]struct{ loadings, tStatistics []float64 }{
		"--factors daily.csv": {
			[]float64{0.020660347576, 1.1995546732, -0.38780199354, 0.94164404581},
			[]float64{1.378182032, 135.46142508, -21.742700362},
		},
		"--factors monthly.csv": {
			[]float64{0.050134361793, -0.032612342338, -0.073559937693, 0.0081361036053},
			[]float64{2.1736932102, -0.35719010999, -0.42722197224},
		},
		"--factors monthly.csv --risk-free 0": {
			[]float64{0.072650010514, -0.033287776961, -0.079685841083, 0.009183578807},
			[]float64{3.0623159323, -0.36511732777, -0.45945983467},
		},
	} {
		w.run(append(strings.Fields(flags), "--data", "in.csv", "-s", "bah", "--format", "csv,html")...)
		rows := w.records(w.read("backtest-report/factors.csv"))
		for i, name := range []string{"alpha", "Mkt-RF", "SMB", "r_squared"} {
			if rows[i]["strategy"] != "bah" || rows[i]["factor"] != name {
				t.Fatalf("%s: row %d is %v", flags, i, rows[i])
			}
			w.near(flags+": "+name, rows[i]["loading"], want.loadings[i], 1e-8)
			if i < len(want.tStatistics) {
				w.near(flags+": t of "+name, rows[i]["t_statistic"], want.tStatistics[i], 1e-8)
			}
		}
	}
}

func TestTheFactorsRFIsTheRiskFreeRate(t *testing.T) {
	w := withFactors(t)
	cash := func(flags ...string) string {
		return w.summary(append(flags, "--data", "in.csv", "-s", "cash")...)["cash"]["final_wealth"]
	}
	w.near("cash", cash("--factors", "monthly.csv"), w.number(cash("--risk-free", "monthly.csv")), 1e-12)
	for _, choice := range []string{":column=Mkt-RF", ":assets=Mkt-RF,SMB"} {
		w.near(choice, cash("--factors", "monthly.csv"+choice), w.number(cash("--risk-free", "monthly.csv")), 1e-12)
	}
	if _, stderr, _ := w.try("--data", "in.csv", "--factors", "monthly.csv", "--factors", "daily.csv"); !strings.Contains(stderr, "one file") {
		t.Errorf("two files of factors give %q", stderr)
	}
	w.near("cash at a rate of 0", cash("--factors", "monthly.csv", "--risk-free", "0"), 1, 0)
}

func TestFinerFactorsAreCompoundedToTheData(t *testing.T) {
	w := withFactors(t)
	monthEnds, growth := []string{"date,A"}, 1.0
	days := strings.Split(strings.TrimSpace(w.read("daily.csv")), "\n")[3:]
	for i, line := range days[:len(days)-1] {
		growth *= 1 + w.number(strings.TrimSpace(strings.Split(line, ",")[2]))/100
		if day, _ := time.Parse("20060102", line[:8]); days[i+1][:6] != line[:6] {
			monthEnds = append(monthEnds, fmt.Sprint(day.AddDate(0, 0, 1-day.Day()).AddDate(0, 1, -1).Format(time.DateOnly), ",", growth))
		}
	}
	w.writeLines("months.csv", monthEnds...)
	w.run("--data", "months.csv", "--factors", "daily.csv", "--risk-free", "0", "-s", "bah", "--format", "csv")
	w.near("the loading of SMB itself", w.records(w.read("backtest-report/factors.csv"))[2]["loading"], 1, 1e-9)
}

// The t statistics of these alphas are 1.38 and 2.17.
func TestTheVerdictJudgesTheAlpha(t *testing.T) {
	w := withFactors(t)
	for file, want := range map[string]string{
		"daily.csv":   "(alpha) of 2.1% a year, which could be luck",
		"monthly.csv": "(alpha) of 5.0% a year, which is significant",
	} {
		printed := w.run("--data", "in.csv", "-s", "bah", "--factors", file)
		if !strings.Contains(strings.Join(strings.Fields(printed), " "), want) {
			t.Errorf("%s: want %q in:\n%s", file, want, printed)
		}
	}
}
