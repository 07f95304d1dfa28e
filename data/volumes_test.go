package data

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestVolumesBesidePrices(t *testing.T) {
	for text, want := range map[string]string{
		"Date,Open,Close,Adj Close,Volume|2024-01-02,9,10,5,100|2024-01-03,9,20,10,0|2024-01-04,9,20,10,|2024-01-05,9,30,15,2": "[{0 [1000 0 NaN 60]}]",
		"Price,Close,Close,Volume,Volume|Ticker,A,BTC-USD,A,BTC-USD|2024-01-02,10,50,3,700|2024-01-03,11,60,4,800":             "[{0 [30 44]} {0 [700 800]}]",
		"date,symbol,close,volume|2024-01-02,A,10,3|2024-01-03,A,11,4|2024-01-03,B,5,2":                                        "[{0 [30 44]} {1 [10]}]",
		"permno,date,ticker,prc,vol,ret|1,20240102,A,-10,3,0.1|1,20240103,A,11,-99,0.1|1,20240104,A,12,2,0.1":                  "[{1 [30 NaN 24]}]",
		"permno,date,prc,vol,cfacpr|1,20240131,10,3,2|1,20240229,5,4,1|1,20240328,6,1,1":                                       "[{0 [3000 2000 600]}]",
		"permno,mthcaldt,mthprc,mthvol|1,20240131,10,3|1,20240229,5,4|1,20240328,6,1":                                          "[{0 [30 20 6]}]",
		"gvkey,iid,datadate,prccd,ajexdi,cshtrd|1,01,20240102,10,2,3|1,01,20240103,5,1,4":                                      "[{0 [30 20]}]",
		"snapped_at,price,market_cap,total_volume|2024-01-02,10,900,70|2024-01-03,11,990,80":                                   "[{0 [70 80]}]",
		"date,open,close,volume,quote_volume|2024-01-02,9,10,3,29|2024-01-03,10,11,4,43":                                       "[{0 [29 43]}]",
		"Date,Price,Open,High,Vol.,Change %|2024-01-03,20.5,9,30,1.5M,1%|2024-01-02,10.5,9,30,2K,1%":                           "[{0 [21000 3.075e+07]}]",
		"Date,Open,High,Low,Close,Volume|2024-01-02,9,11,9,10,3|2024-01-03,10,12,10,11|2024-01-04,11,13,11,12,1":               "[{0 [30 NaN 12]}]",
		"ts_code,trade_date,close,vol,amount|000001.SZ,20240102,10,3,3|000001.SZ,20240103,11,4,4.4":                            "[{0 [3000 4400]}]",
		"date,close,volume,turnover|2024-01-06,10,3,31|2024-01-07,11,4,43":                                                     "[{0 [30 44]}]",
		"date,A,A Volume,B|2024-01-02,9,10,5|2024-01-03,10,11,6":                                                               "[{0 [90 110]} {0 []}]",
		"date,A,B|2024-01-02,9,10|2024-01-03,10,11":                                                                            "[]",
	} {
		m, _, err := loadText(rows(text), Options{KeepVolumes: true})
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := fmt.Sprint(m.Volumes); got != want || mustLoad(t, rows(text), Options{}).Volumes != nil {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestVolumesOfAFolderWithinDates(t *testing.T) {
	folder := writeFiles(t, "A.csv", rows("date,close,volume|2024-01-02,10,1|2024-01-03,11,2|2024-01-04,12,3"),
		"B.csv", rows("date,close|2024-01-03,5|2024-01-04,6"))
	m, _, err := Load(t.Context(), []string{folder}, Options{KeepVolumes: true, From: "2024-01-03"})
	if err != nil || fmt.Sprint(m.Volumes) != "[{0 [22 36]} {0 []}]" {
		t.Errorf("%+v, %v", m, err)
	}
}

func TestLoadVolumes(t *testing.T) {
	daily := mustLoad(t, rows("date,A,B|2024-01-02,9,10|2024-01-03,10,11|2024-01-04,11,12"), Options{Kind: Prices})
	monthly := mustLoad(t, rows("date,A|2024-01-31,9|2024-02-29,10|2024-03-28,11"), Options{Kind: Prices})
	for _, c := range []struct {
		m          *Market
		text, want string
	}{
		{daily, "date,b,a,other|2024-01-01,9,9,9|2024-01-02,0,1,9|2024-01-03,0,,9|2024-01-04,0,3,9|2024-01-05,9,9,9",
			"[{0 [1 NaN 3]} {0 [0 0 0]}]"},
		{daily, "date,A,B|2024-01-02,5000,7000|2024-01-03,5000,7000", "[{0 [5000 5000]} {0 [7000 7000]}]"},
		{daily, "date;asset;volume|2024-01-03;B;1,5|2024-01-04;B;0|2024-01-04;A;7", "[{2 [7]} {1 [1.5 0]}]"},
		{daily, "date,asset,close,volume|2024-01-03,B,11,2|2024-01-04,B,12,1", "[{0 []} {1 [22 12]}]"},
		{monthly, "date,A|2024-01,1|2024-02,2|2024-03,3", "[{0 [1 2 3]}]"},
		{monthly, "date,A|2023-11-01,9|2024-01-30,1|2024-01-31,2|2024-02-01,4|2024-02-02,8|2024-02-05,16", "[{0 [3 28]}]"},
		{daily, "date,C|2024-01-03,1|2024-01-04,2", "check the names and dates"},
		{daily, "date,A|2024-01-03,1|2024-01-04,-2", "-2 is not an amount"},
		{daily, "date,A|2023-11-30,1|2023-12-29,1|2024-01-31,2", "longer periods"},
	} {
		volumes, _, err := LoadVolumes(t.Context(), filepath.Join(writeFiles(t, "v.csv", rows(c.text)), "v.csv"), c.m, Options{})
		if c.want[0] != '[' {
			wantError(t, err, c.want)
		} else if got := fmt.Sprint(volumes); got != c.want {
			t.Errorf("%s gives %s, %v; want %s", c.text, got, err, c.want)
		}
	}
}

func TestVolumesInThousands(t *testing.T) {
	m := mustLoad(t, rows("date,A,B|2024-01-02,9,10|2024-01-03,10,11"), Options{Kind: Prices})
	folder := writeFiles(t, "long.csv", rows("date,asset,Turnover (000)|2024-01-02,A,5|2024-01-03,A,6|2024-01-03,B,7"),
		"wide.csv", rows("date,A,B|2024-01-02,5,7|2024-01-03,6,7"))
	_, _, err := LoadVolumes(t.Context(), filepath.Join(folder, "long.csv"), m, Options{})
	wantError(t, err, `traded="Turnover (000)*1000"`)
	volumes, _, err := LoadVolumes(t.Context(), filepath.Join(folder, "long.csv")+`:traded="Turnover (000)*1000"`, m, Options{})
	if got := fmt.Sprint(volumes); got != "[{0 [5000 6000]} {1 [7000]}]" {
		t.Errorf("the formula gives %s, %v", got, err)
	}
	_, _, err = LoadVolumes(t.Context(), filepath.Join(folder, "wide.csv")+":traded=A*1000", m, Options{})
	wantError(t, err, "cannot apply")
}

func TestVolumesOfACoinUnderAnyName(t *testing.T) {
	const weekend = "|2024-01-05,40000,40000,2e10|2024-01-06,41000,41000,3e10|2024-01-07,42000,42000,1e10"
	for _, text := range []string{rows("Date,Close,Adj Close,Volume" + weekend), rows("Date,Close,High,Volume" + weekend)} {
		_, _, err := loadText(text, Options{KeepVolumes: true})
		wantError(t, err, "weekends", "--traded")
		m, r, err := loadText(text, Options{KeepVolumes: true, VolumesOptional: true})
		if err != nil || m.Volumes != nil || len(r.Notes) != 1 {
			t.Error(m, r, err)
		}
	}
	m, _, err := Load(t.Context(),
		[]string{writeFiles(t, "BTC-USD.csv", rows("Date,Close,Adj Close,Volume"+weekend))}, Options{KeepVolumes: true})
	if err != nil || fmt.Sprint(m.Volumes) != "[{0 [2e+10 3e+10 1e+10]}]" {
		t.Error(m, err)
	}
}

func TestFormulasOfTheMoneyTraded(t *testing.T) {
	const bars = "Date,Close/Last,Volume,Amount|2024-01-02,10,3,7|2024-01-03,20,4,9"
	for formula, want := range map[string]string{
		"volume * close/last * 100": "[3000 8000]", "Volume*Close/Last/100": "[0.3 0.8]", "#4*1e3": "[7000 9000]",
		"amount/volume*#3": "[7 9]", "100": "must multiply a column", "volume*0": "must multiply", "vol*close": `"vol" is not a column`,
	} {
		m, _, err := loadText(rows(bars), Options{KeepVolumes: true, Traded: formula})
		if want[0] != '[' {
			wantError(t, err, want)
		} else if err != nil || fmt.Sprintf("%.9g", m.Volumes[0].Values) != want {
			t.Errorf("%s gives %v, %v; want %s", formula, m, err, want)
		}
	}
}

func TestMoneyTradedInDoubt(t *testing.T) {
	for text, want := range map[string]string{
		"date,open,adj close,volume|2024-01-02,9,10,3|2024-01-03,10,11,4":                              "no unadjusted close",
		"date,close,volume|2024-01-02,10,3|2024-01-03,11,lots":                                         "line 3, column 3 (volume)",
		"date,close,tickvol,vol|2024-01-02,10,3,1|2024-01-03,11,4,1":                                   "may not count single shares",
		"日期,收盘,成交量|2024-01-02,10,3|2024-01-03,11,4":                                                    "may not count single shares",
		"date,symbol,close,volume|2024-01-02,ETH-USD,10,3|2024-01-03,ETH-USD,11,4":                     "named like a coin",
		"Price,Close,Close,Volume,Volume|Ticker,A,B.L,A,B.L|2024-01-02,10,50,3,7|2024-01-03,11,60,4,8": "several currencies",
	} {
		_, _, err := loadText(rows(text), Options{KeepVolumes: true})
		wantError(t, err, want)
		m, r, err := loadText(rows(text), Options{KeepVolumes: true, VolumesOptional: true})
		if err != nil || m.Volumes != nil || !strings.Contains(strings.Join(r.Notes, " "), want) {
			t.Error(text, r, err)
		}
	}
}

func FuzzTraded(f *testing.F) {
	f.Add("volume*close/last/100", "3")
	f.Add("#4 * 1e3", "1.5K")
	f.Fuzz(func(t *testing.T, formula, cell string) {
		m, _, err := loadText(rows("Date,Close/Last,Volume,Amount|2024-01-02,10,3,7|2024-01-03,20,"+cell+",9"),
			Options{KeepVolumes: true, Traded: formula})
		if err == nil && m.Volumes != nil &&
			slices.ContainsFunc(m.Volumes[0].Values, func(money float64) bool { return money < 0 || math.IsInf(money, 0) }) {
			t.Error(m.Volumes)
		}
	})
}
