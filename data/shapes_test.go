package data

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// otherShapes holds the market of sameMarket in the shapes of more vendors.
var otherShapes = map[string]string{
	"assets in rows":             ",2020-01-15,2020-01-16,2020-01-17|A,1000,1100,990|B,50,25,50",
	"rows under a title":         "Prices||Name,Sector,2019,2020,2021,|A,Tech,1000,1100,990,|B,Food,50,25,50,|Total,,1050,1125,1040,||Source: us",
	"rows, newest first":         "Company;Ticker;17.01.2020;16.01.2020;15.01.2020|Acme;A;990,0;1.100,0;1.000,0|Bolt;B;50;25;50",
	"rows of months":             "fund,cap,201911,201912,202001|A,7.5,1000,1100,990|B,8.5,50,25,50",
	"rows with a launch date":    "fund,launch,2020-01-15,2020-01-16,2020-01-17|A,1999-01-01,1000,1100,990|B,2001-05-05,50,25,50",
	"rows, names last":           "2021,2020,2019,name|990,1100,1000,A|50,25,50,B",
	"rows with units and a mean": "name,2019,2020,2021,Mean|,-,-,-,|A,1000,1100,990,1030|B,50,25,50,41.7",
	"rows of serial dates":       "ticker,43845,43846,43847|A,1000,1100,990|B,50,25,50",
	"a date each, and remarks":   "Date,A,Date,B,Remarks|2020-01-15,1000,2020-01-17,50,x|2020-01-16,1100,2020-01-16,25,|2020-01-17,990,2020-01-15,50,y",
	"figures named first":        "date,A,Volume_A,Dividend Yield B,B|2020-01-15,1000,7,1.5,50|2020-01-16,1100,8,2.5,25|2020-01-17,990,9,1.5,50",
	"a date each":                "Date,A,Date,B|2020-01-15,1000,2020-01-17,50|2020-01-16,1100,2020-01-16,25|2020-01-17,990,2020-01-15,50",
	"a date each, from pandas":   "Date,A,Date.1,B|2020-01-14,,2020-01-15,50|2020-01-15,1000,2020-01-16,25|2020-01-16,1100,2020-01-17,50|2020-01-17,990,,",
	"names over the dates":       "A,,,B,|2020-01-15,1000,,2020-01-15,50|2020-01-16,1100,,2020-01-16,25|2020-01-17,990,,2020-01-17,50",
	"blocks of fields": "A,,,,B,,|Date,PX_LAST,PX_VOLUME,,Date,PX_LAST,PX_VOLUME|" +
		"2020-01-15,1000,7,,2020-01-15,50,7|2020-01-16,1100,7,,2020-01-16,25,7|2020-01-17,990,7,,2020-01-17,50,7",
	"blocks of serial dates": "Date,A,Date,B|43845,1000,43845,50|43846,1100,43846,25|43847,990,43847,50",
	"blocks with volumes": "Date,A,A Volume,Date,B,B Volume|2020-01-15,1000,7,2020-01-15,50,1|" +
		"2020-01-16,1100,8,2020-01-16,25,2|2020-01-17,990,9,2020-01-17,50,3",
	"three rows of header": "Start,2020-01-15,,,|,A,,B,|,Cap,Last Price,Cap,Last Price|" +
		"Dates,CUR_MKT_CAP,PX_LAST,CUR_MKT_CAP,PX_LAST|2020-01-15,7,1000,7,50|2020-01-16,8,1100,8,25|2020-01-17,9,990,9,50",
	"many unknown fields": ",A,A,A,A,B,B,B,B|,f,g,h,Close,f,g,h,Close|" +
		"2020-01-15,1,2,3,1000,1,2,3,50|2020-01-16,1,2,3,1100,1,2,3,25|2020-01-17,1,2,3,990,1,2,3,50",
	"joined unknown fields": "date,A Price,A Score,B Price,B Score|2020-01-15,1000,7,50,1|2020-01-16,1100,8,25,2|2020-01-17,990,9,50,3",
	"fields in brackets":    "date,A (Close),A (Open),B (Close),B (Open)|2020-01-15,1000,7,50,1|2020-01-16,1100,8,25,2|2020-01-17,990,9,50,3",
	"yields":                "date,A,A Dividend Yield,B,B_DVD_YLD|2020-01-15,1000,3.1,50,1.5|2020-01-16,1100,2.9,25,2.5|2020-01-17,990,3.2,50,1.5",
	"measures named first":  "date,A,Yield A,B,Yield B|2020-01-15,1000,3.1,50,1.5|2020-01-16,1100,2.9,25,2.5|2020-01-17,990,3.2,50,1.5",
	"currencies as assets":  "date,currency,close|2020-01-15,A,1000|2020-01-16,A,1100|2020-01-17,A,990|2020-01-15,B,50|2020-01-16,B,25|2020-01-17,B,50",
	"a respelt currency": "date,symbol,ccy,close|2020-01-15,A,USD,1000|2020-01-16,A,usd,1100|" +
		"2020-01-17,A,USD,990|2020-01-15,B,GBp,50|2020-01-16,B,GBp,25|2020-01-17,B,GBp,50",
	"rows from R":            "fund,X2020.01.15,X2020.01.16,X2020.01.17|A,1000,1100,990|B,50,25,50",
	"rows of remarked years": "fund,2018 [YR2018],2019 [YR2019],2020 [YR2020]|A,1000,1100,990|B,50,25,50",
	"one ratio":              "date,A,A P/E,B|2020-01-15,1000,13.1,50|2020-01-16,1100,12.9,25|2020-01-17,990,13.2,50",
	"ratios":                 "date,A,A P/E,B,B P/E|2020-01-15,1000,13.1,50,11.5|2020-01-16,1100,12.9,25,12.5|2020-01-17,990,13.2,50,11.5",
	"respelt":                "date,ticker,close|2020-01-15,a,1000|2020-01-16,A,1100|2020-01-17,A,990|2020-01-15,B,50|2020-01-16,Ｂ,25|2020-01-17,B,50",
	"a stray full stop":      "date,ticker,close|2020-01-15,A.,1000|2020-01-16,A,1100|2020-01-17,A,990|2020-01-15,B,50|2020-01-16,B,25|2020-01-17,B,50",
	"renamed under one ISIN": "date,symbol,isin,close|2020-01-15,OLD,XX0000000011,1000|2020-01-16,A,XX0000000011,1100|" +
		"2020-01-17,A,XX0000000011,990|2020-01-15,B,XX0000000022,50|2020-01-16,B,XX0000000022,25|2020-01-17,B,XX0000000022,50",
	"adjusted, named last": "date,ticker,price_close,price_adjusted|2020-01-15,A,7,1000|" +
		"2020-01-16,A,7,1100|2020-01-17,A,7,990|2020-01-15,B,7,50|2020-01-16,B,7,25|2020-01-17,B,7,50",
	"adjusted, and a factor": "Date,Code,Close,PriceAdjustment,AdjustmentClose|2020-01-15,A,7,1,1000|" +
		"2020-01-16,A,7,1,1100|2020-01-17,A,7,1,990|2020-01-15,B,7,1,50|2020-01-16,B,7,1,25|2020-01-17,B,7,1,50",
	"renamed under one code": "date,SC_NAME,SC_CODE,close|2020-01-15,OLD,500001,1000|2020-01-15,B,500002,50|" +
		"2020-01-16,A,500001,1100|2020-01-17,A,500001,990|2020-01-16,B,500002,25|2020-01-17,B,500002,50",
	"assets numbered by pandas": "Ticker,A,A.1,B,B.1|Price,Close,Volume,Close,Volume|Date,,,,|" +
		"2020-01-15,1000,7,50,7|2020-01-16,1100,7,25,7|2020-01-17,990,7,50,7",
	"names over compact dates":  "A,,B,|20200115,1000,20200117,50|20200116,1100,20200116,25|20200117,990,20200115,50",
	"no heading over the dates": "Monthly|        A  B|201911  1000  50|201912  1100  25|202001  990  50",
	"repeated rows":             "date,A,B|2020-01-15,1000,50|2020-01-16,1100,25|2020-01-16,1100,25|2020-01-17,990,|2020-01-17,,50|2020-01-15,1000,50",
	"repeated long rows": "date,symbol,close|2020-01-15,A,1000|2020-01-15,A,1000|2020-01-16,A,1100|2020-01-16,A,|" +
		"2020-01-17,A,990|2020-01-15,B,50|2020-01-16,B,25|2020-01-17,B,50",
	"units of quotation": "gvkey,tic,datadate,curcdd,qunit,prccd|1,A,20200115,EUR,100,100000|" +
		"1,A,20200116,EUR,1,1100|1,A,20200117,,1,990|2,B,20200115,GBP,1,50|2,B,20200116,GBP,10,250|2,B,20200117,GBP,1,50",
	"compact dates in between":  "A,when,B|1000,20200115,50|1100,20200116,25|990,20200117,50",
	"epochs that change unit":   "1579046400000,1000,50|1579132800000000,1100,25|1579219200000000,990,50",
	"a second table under text": "Missing is -99.99||,A,B|202001,10,-50|202002,-10,100||Annual:|January-December|,A,B|2020,1,2",
}

func TestOtherShapesAgree(t *testing.T) {
	for name, text := range otherShapes {
		t.Run(name, func(t *testing.T) {
			for _, text := range []string{rows(text), strings.TrimSpace(rows(text))} {
				got := brief(mustLoad(t, text, Options{}))
				got = strings.Replace(got, "asset1 asset2", "A B", 1)
				if got != "[A B] [1.1 0.5 0.9 2]" {
					t.Error(got)
				}
			}
		})
	}
}

// Each of these resembles a shape above, and is none.
func TestLookalikesStayAsTheyAre(t *testing.T) {
	for text, want := range map[string]string{
		"2001,2002,date|10,10,2020-01-15|20,10,2020-01-16":                                                                "[2001 2002] [2 1]",
		"date,2001,2002|2020-01-15,10,10|2020-01-16,20,10":                                                                "[2001 2002] [2 1]",
		"Period,2020-01-15,2020-01-16|date,A,B|2020-01-15,10,10|2020-01-16,20,10":                                         "[A B] [2 1]",
		"Date,Close,Ex-Date,Dividend|2020-01-15,10,2019-12-01,0|2020-01-16,20,2019-12-01,0":                               "[asset1] [2]",
		"date,A,B,updated|2020-01-15,10,10,2021-01-01|2020-01-16,20,10,2021-01-01":                                        "[A B] [2 1]",
		"date,US Equity,US High Yield,US Dividend|2020-01-15,10,10,10|2020-01-16,20,10,30":                                "[US Equity US High Yield US Dividend] [2 1 3]",
		"date,PE,EPS,DY,VOL,A|2020-01-15,10,10,10,10,10|2020-01-16,20,10,30,10,10":                                        "[PE EPS DY VOL A] [2 1 3 1 1]",
		"date,Gold Price,Gold Miners,Oil Price|2020-01-15,10,10,10|2020-01-16,20,10,30":                                   "[Gold Price Gold Miners Oil Price] [2 1 3]",
		"date,BTC_USD,BTC_EUR,ETH_USD,ETH_EUR|2020-01-15,10,10,10,10|2020-01-16,20,10,30,40":                              "[BTC_USD BTC_EUR ETH_USD ETH_EUR] [2 1 3 4]",
		"Returns -- Monthly|   Lo 30  Hi 30|201911  10  10|201912  20  10|202001  20  30":                                 "[Lo 30 Hi 30] [2 1 1 3]",
		"Name,APPLE,IBM|Code,992816,906150|2020-01-15,10,10|2020-01-16,20,10":                                             "[992816 906150] [2 1]",
		"date,ticker,close|2020-01-15,NA,10|2020-01-16,NA,20":                                                             "[NA] [2]",
		"Zeit,Open,High,Low,Close|2020-01-15,10,12,9,11,5|2020-01-16,21,23,20,22,5":                                       "[asset1] [2]",
		"Date A,A,Date B,B|43845,10,43845,10|43846,20,43846,10|43847,20,43847,30|43848,40,,":                              "[A B] [2 1 1 3 2 1]",
		"date,Equal Weight,Equal Risk,Cap Weight,Cap 10%|2020-01-15,10,10,10,10|2020-01-16,20,10,30,10":                   "[Equal Weight Equal Risk Cap Weight Cap 10%] [2 1 3 1]",
		"date,Close,Close_20,Non-Adjusted Close,Volume|2020-01-15,10,10,10,1|2020-01-16,20,10,20,1|2020-01-17,10,10,10,1": "[asset1] [2 0.5]",
		"Cash,date,A|1,2020-01-15,10|1,2020-01-16,20":                                                                     "[Cash A] [1 2]",
		"date,Deposit,A,B|2020-01-15,5000,10,10|2020-01-16,5000,20,10":                                                    "[Deposit A B] [1 2 1]",
		"date,US Dividend,EU Dividend,US Growth|2020-01-15,10,10,10|2020-01-16,20,10,30":                                  "[US Dividend EU Dividend US Growth] [2 1 3]",
		"date,CASH,A|2020-01-15,10000,10|2020-01-16,10000,20":                                                             "[CASH A] [1 2]",
		"date,ticker,close|2020-01-15,TpC,10|2020-01-15,TPC,50|2020-01-16,TpC,20|2020-01-16,TPC,50":                       "[TPC TpC] [1 2]",
		"date,symbol,isin,close|2020-01-15,A,XX11111,10|2020-01-15,B,XX11111,50|2020-01-16,A,XX11111,20":                  "[A B] [2 1]",
		"date,symbol,isin,close|2020-01-15,A,NA,10|2020-01-15,C,XX11111,5|2020-01-16,B,NA,20|2020-01-16,C,,10":            "[A B C] [1 1 2]",
		"PERMNO,date,PRC|1,20200115,10|1,20200116,11|2,20200117,11|2,20200120,22":                                         "[1 2] [1.1 1 1 1 1 2]",
	} {
		if m, _, err := loadText(rows(text), Options{}); err != nil || brief(m) != want {
			t.Errorf("%s: got %v, %v; want %s", text, m, err, want)
		}
	}
}

func TestCodesAreNoAssets(t *testing.T) {
	for text, want := range map[string]string{
		"Stkcd,Trddt,Clsprc|600901,2020-01-15,10|600901,2020-01-16,20":                                     "[600901] [2]",
		"kode,dag,slot|0005,20200115,10|0005,20200116,20|0005,20200117,20":                                 "[0005] [2 1]",
		"Stkcd,Trddt,Clsprc|1,2020-01-15,10|1,2020-01-16,20":                                               "[1] [2]",
		"Trddt,Clsprc,Stkcd|2020-01-15,10,600901.0|2020-01-16,20,600901.0":                                 "[600901.0] [2]",
		"date,code,close|2020-01-15,0005,10|2020-01-16,0005,20|2020-01-17,5,40|2020-01-15,7,10":            "[0005 7] [2 1 2 1]",
		"One factor, with -99.99,|,F,|202001,2,|202002,1,":                                                 "[F] [1.02 1.01]",
		"A,when|10,202001|10,202002|10,202003|10,202004|10,202005|10,202006|10,202007|10,202008|20,202009": "[A] [1 1 1 1 1 1 1 2]",
		"date,code,x|2020-01-15,7203,10|2020-01-16,7203,20":                                                "[7203] [2]",
		"date,face,open,close|2020-01-15,5000,9,10|2020-01-16,5000,9,20":                                   "[asset1] [2]",
		"Time,Open,High,Low,Close,Volume|2020-01-15,10,12,9,11,5,2|2020-01-16,21,23,20,22,5,3":             "[asset1] [2]",
		"gvkey,lpermno,datadate,trt1m|1,1,20200131,-55|1,1,20200229,-66|1,1,20200331,-99.99":               "[1] [0.45 0.34 0.0001]",
		"Missing is -99.99||,F|202001,2|202002,-99.99|202003,1||Annual:|January-December|,F|2020,1.93":     "[F] [1.02 1.01]",
	} {
		if m, _, err := loadText(rows(text), Options{}); err != nil || brief(m) != want {
			t.Errorf("%s: got %v, %v; want %s", text, m, err, want)
		}
	}
	m := mustLoad(t, rows("permno,date,ret|1,20200131,-55|1,20200229,-44"), Options{Kind: Percent})
	if brief(m) != "[1] [0.45 0.56]" {
		t.Errorf("returns in percent are not CRSP's, but gave %s", brief(m))
	}
}

func TestOneAssetStaysOneAcrossFiles(t *testing.T) {
	const head = "Date,Open,Close|"
	for want, files := range map[string][]string{
		"[A] [2 2]": {"A_2019.csv", head + "2019-12-31,1,10", "A_2020.csv", head + "2020-01-02,1,20|2020-01-03,1,40"},
		"[A-1d] [2 3]": {
			"A-1d-2020-01.csv", head + "2020-01-30,1,10|2020-01-31,1,20", "A-1d-2020-02.csv", head + "2020-01-31,1,20|2020-02-03,1,60",
		},
		"[A] [2 4]": {
			"A Jan 2020.csv", head + "2020-01-30,1,10|2020-01-31,1,20", "A February 2020.csv", head + "2020-02-03,1,80",
		},
		"[A] [2 5]": {"2020Q1_A.csv", head + "2020-03-30,1,10|2020-03-31,1,20", "2020Q2_A.csv", head + "2020-04-01,1,100"},
		"[A] [2 7]": {"A_01-01-2020-to-31-01-2020.csv",
			head + "2020-01-30,1,10|2020-01-31,1,20", "A_01-02-2020-to-29-02-2020.csv", head + "2020-02-03,1,140"},
		"[A] [2 8]":      {"A_january.csv", head + "2020-01-30,1,10|2020-01-31,1,20", "A_20-02.csv", head + "2020-02-03,1,160"},
		"[Nestlé] [2 6]": {"1.csv", "date,Nestlé|2020-01-14,10|2020-01-15,20", "2.csv", "date,NESTLE\u0301|2020-01-16,120"},
		"[SPY] [2 2 2]": {"old.csv", "date,SPY|2020-01-14,10|2020-01-15,20|2020-01-16,40",
			"new.csv", "date,SPY|2020-01-15,20|2020-01-16,40|2020-01-17,80"},
		"[NEW] [3 2]": {"NEW.csv", "Date,Symbol,Close|2020-01-15,OLD,10|2020-01-16,NEW,30|2020-01-17,NEW,60"},
		"[OLD] [3 2]": {"OLD.csv", "Date,Symbol,Close|2020-01-15,OLD,10|2020-01-16,NEW,30|2020-01-17,NEW,60"},
		"[NEW] [3 4]": {"prices.csv", "Date,Symbol,ISIN,Close|2020-01-15,OLD,XX11111,10|2020-01-16,NEW,XX11111,30|2020-01-17,NEW,XX11111,120"},
		"[META] [2 7]": {"1.csv", "PERMNO,date,TICKER,PRC|7,20200114,FB,10|7,20200115,FB,20",
			"2.csv", "PERMNO,date,TICKER,PRC|7,20200116,META,140"},
		"[T-1 T-2] [2 1 1 1]": {"1.csv", "PERMNO,date,TICKER,PRC|1,20200114,T,10|1,20200115,T,20",
			"2.csv", "PERMNO,date,TICKER,PRC|2,20200116,T,140"},
		"[NEW] [8]": {"1.csv", "SYMBOL,CLOSE,DATE,ISIN|OLD,10,2020-01-15,XX0000000011",
			"2.csv", "SYMBOL,CLOSE,DATE,ISIN|NEW,80,2020-01-16,XX0000000011"},
		"[A] [2 9]": {"A.csv", head + "2020-01-30,1,10|2020-01-31,1,20", "A (1).csv", head + "2020-02-03,1,180"},
		// These are two assets.
		"[2020.T 2021.T] [2 3]": {
			"2020.T.csv", head + "2020-12-30,1,10|2021-01-04,1,20", "2021.T.csv", head + "2020-12-30,1,5|2021-01-04,1,15",
		},
		"[ESH2020 ESH2021] [2 1 1 1]": {
			"ESH2020.csv", head + "2020-01-02,1,10|2020-01-03,1,20", "ESH2021.csv", head + "2021-01-04,1,15",
		},
		"[bond 2030 bond 2040] [2 1 1 1]": {
			"bond 2030.csv", head + "2020-01-02,1,10|2020-01-03,1,20", "bond 2040.csv", head + "2020-01-06,1,15",
		},
	} {
		for i := 1; i < len(files); i += 2 {
			files[i] = rows(files[i])
		}
		if m, _, err := Load(t.Context(), []string{writeFiles(t, files...)}, Options{}); err != nil || brief(m) != want {
			t.Errorf("got %v, %v; want %s", m, err, want)
		}
	}
}

func TestChoosingAnAssetTakesAllItsNames(t *testing.T) {
	const head, before, after = "date,symbol,isin,close|", "2020-01-15,OLD,XX11111,10|2020-01-15,007,XX22222,5|2020-01-15,TWIN,XX22222,8",
		"2020-01-16,NEW,XX11111,20|2020-01-16,7,XX33333,15|2020-01-16,TWIN,XX22222,32"
	for _, path := range []string{
		sideFile(t, head+before+"|"+after), writeFiles(t, "1.csv", rows(head+before), "2.csv", rows(head+after)),
	} {
		for _, c := range []struct {
			o    Options
			want string
		}{
			{Options{Assets: []string{"NEW"}}, "[NEW] [2]"},
			{Options{Assets: []string{"old"}}, "[NEW] [2]"},
			{Options{Assets: []string{"7"}}, "[007] [3]"},
			{Options{Assets: []string{"TWIN"}}, "[TWIN] [4]"},
			{Options{Exclude: []string{"NEW", "7"}}, "[TWIN] [4]"},
			{Options{Exclude: []string{"OLD", "7"}, SetAside: "OLD"}, "[TWIN] [4]"},
		} {
			m, r, err := Load(t.Context(), []string{path}, c.o)
			if err != nil || brief(m) != c.want || !r.Saw("old") || r.Saw("ODL") {
				t.Fatalf("%+v: got %v, %v; want %s", c.o, m, err, c.want)
			}
			if aside, err := r.SetAside(m, 0); c.o.SetAside != "" && (err != nil || aside.Relatives[0] != 2) {
				t.Error(aside, err)
			}
		}
	}
}

func TestDoubtfulColumnsStopUntilSettled(t *testing.T) {
	for _, c := range []struct {
		text, flag string
		o          Options
		want       string
	}{
		{"Tag,A|43861,10|43890,20|43921,10", "--date-column", Options{DateColumn: "Tag"}, "[A] [2 0.5]"},
		{"I,A|40000,10|40004,20|40008,10", "--date-column none", Options{DateColumn: "none"}, "[I A] [1.0001 2 1.0001 0.5]"},
		{"2020-03-20,2020-06-19,2020-09-18|10,10,10|20,10,30",
			"--date-column none", Options{DateColumn: "none"}, "[asset1 asset2 asset3] [2 1 3]"},
		{"date,Close,AdjC|2020-01-14,10,1|2020-01-15,20,2|2020-01-16,10,1|2020-01-17,40,5",
			"--column", Options{Column: "AdjC"}, "[asset1] [2 0.5 5]"},
		{"date,Open,Close,Open.1,Close.1|2020-01-15,9,10,9,10|2020-01-16,9,20,9,30",
			"--column", Options{Column: "Close.1"}, "[asset1] [3]"},
		{"date,A,,|2020-01-15,10,,15|2020-01-16,20,,", `--exclude "asset3"`, Options{Exclude: []string{"asset3"}}, "[A] [2]"},
		{"symbol,price|" + strings.Repeat("A,10|", 40) + "B,20", "--date-column",
			Options{Where: []string{"symbol=A"}, AssetColumn: "none"}, "[asset1] [" + strings.Repeat("1 ", 38) + "1]"},
		{"date,A|19360,10|19361,20", "--date-column", Options{DateColumn: "date"}, "[A] [2]"},
		{"date,ccy,close|2020-01-14,HRK,75|2020-01-15,EUR,10|2020-01-16,EUR,20",
			"--where", Options{Where: []string{"ccy=EUR"}}, "[asset1] [2]"},
	} {
		_, _, err := loadText(rows(c.text), Options{Kind: Prices})
		wantError(t, err, c.flag)
		c.o.Kind = Prices
		if brief(mustLoad(t, rows(c.text), c.o)) != c.want {
			t.Errorf("%s: %s", c.text, brief(mustLoad(t, rows(c.text), c.o)))
		}
	}
	mustLoad(t, rows("date,Size,Earnings Yield|2020-01-31,1,2|2020-02-29,2,-1|2020-03-31,-1,3"), Options{Kind: Percent})
	mustLoad(t, "a,b\n1,2\n3,6\n2,1", Options{Kind: Percent})
}

func TestConflictsOutsideTheDatesAreHarmless(t *testing.T) {
	for _, text := range []string{
		"date,A|2019-12-30,8|2019-12-30,9|2020-01-15,10|2020-01-16,20",
		"date,symbol,close|2019-12-30,A,1|2019-12-30,A,2|2020-01-15,A,10|2020-01-16,A,20",
		"date,symbol,currency,close|2019-12-30,A,FRF,66|2020-01-15,A,EUR,10|2020-01-16,A,EUR,20",
	} {
		if _, _, err := loadText(rows(text), Options{}); err == nil {
			t.Errorf("%s was read whole", text)
		}
		if got := brief(mustLoad(t, rows(text), Options{From: "2020"})); got != "[A] [2]" {
			t.Errorf("%s: %s", text, got)
		}
	}
}

func TestErrorsNameTheCellOfTheFile(t *testing.T) {
	for text, want := range map[string]string{
		"name,2019,2020,2021|A,10,11,12|B,10,oops,12":                             `line 3, column 3 (2020): "oops"`,
		"name,2019,2020,2021|A,10,11,12||B,10,11,-1":                              "line 4, column 4 (2021)",
		"name,2019,2020,2021|A,10,11,12|B,10,11":                                  "line 3 has 3 cells",
		"name,2019,2020|A,10,11|B,10,11|A,10,12":                                  `for "A" on line 2`,
		"Date,A,Date,B|2020-01-15,10,2020-01-15,10|2020-01-16,11,2020-02-30,10":   "line 3, column 3 (Date)",
		"Date,A,Date,B|2020-01-15,10,2020-01-15,10|2020-01-16,11,,10":             "line 3, column 3 (Date)",
		"name,2019,2020,2021|A,oops,11,12":                                        "line 2, column 2 (2019)",
		"A,Date,B,Date|10,2020-01-15,10,2020-01-14|11,2020-01-16,11,2020-01-15":   "a second column of dates",
		"Date,Close|2020-01-15,10,5|2020-01-16,11,25":                             "line 2 has 3 cells",
		"Date,Open,High,Low,Close|2020-01-15,10,12,9,1,1|2020-01-16,21,23,20,2,2": "line 2 has 6 cells",
	} {
		_, _, err := loadText(rows(text), Options{})
		wantError(t, err, want)
	}
}

// Wherever a download breaks off within the last number, the run stops or the value is nearly right.
func TestCutShort(t *testing.T) {
	for _, whole := range []string{
		"date,A,B|2020-01-14,20.5,140.25|2020-01-15,21.5,139.75|2020-01-16,19.5,141.5|2020-01-17,22,142.35",
		"date,symbol,close|2020-01-14,A,2.5|2020-01-14,B,1400|2020-01-15,A,2.6|2020-01-15,B,1412",
		"name,2019,2020,2021|A,1.5,1.6,1.7|B,350.5,360.5,371.5",
	} {
		whole = strings.TrimSpace(rows(whole))
		want := mustLoad(t, whole, Options{Kind: Prices}).Relatives
		for end := strings.LastIndexByte(whole, ',') + 2; end < len(whole); end++ {
			if m, _, err := loadText(whole[:end], Options{Kind: Prices}); err != nil {
				wantError(t, err, "cut short", fmt.Sprint("line ", strings.Count(whole, "\n")+1))
				mustLoad(t, whole[:end]+"\n", Options{Kind: Prices})
			} else if !slices.EqualFunc(m.Relatives, want, func(a, b float64) bool { return near(a, b, 0.01) }) {
				t.Errorf("%q gives %v", whole[:end], m.Relatives)
			}
		}
	}
	mustLoad(t, "gvkey,datadate,qunit,prccd\n1,20011227,1000,5000\n1,20011228,1,5", Options{})
	for _, whole := range []string{"A\n100.25\n101.5\n99.75\n103", "A\n100\n50\n0", "A\n4.25\n4.50\n4.75\n5.00\n5.5",
		"A,B\n10,10\n11,12\n12,", "A\n100.5\n101.5\n9.5", "date,close,volume\n2020-01-15,10,90000\n2020-01-16,11,9"} {
		mustLoad(t, whole, Options{Kind: Prices})
	}
}

func TestNoSeedIsTakenForBars(t *testing.T) {
	for seed := range uint64(1500) {
		o := Synthetic{Model: []string{"noise", "gbm", "regimes"}[seed%3], Periods: 40, Seed: seed}
		if _, _, err := loadText(syntheticText(t, o, Prices), Options{}); err != nil {
			t.Errorf("%+v: %v", o, err)
		}
	}
	mustLoad(t, syntheticText(t, Synthetic{Model: "noise", Seed: 137}, Prices), Options{})
}

func TestExcessReturnsAreNoted(t *testing.T) {
	for header, want := range map[string]bool{"Mkt-RF,RF": true, "SMB,HML": true, "A excess,B": true, "CMA,RF": false, "A,B": false} {
		_, r, err := loadText(rows("date,"+header+"|2020-01-31,1.5,-1|2020-02-29,-2,1"), Options{Kind: Percent})
		if err != nil || strings.Contains(strings.Join(r.Notes, " "), "excess or") != want {
			t.Errorf("%s: %v, %v", header, r, err)
		}
	}
}

func TestEveryColumnIsAccountedFor(t *testing.T) {
	for _, files := range []map[string]string{sameMarket, otherShapes} {
		for name, text := range files {
			in, err := Inspect(t.Context(), []string{"-"}, Options{Stdin: strings.NewReader(rows(text))})
			if err != nil || in.Refusal != nil {
				t.Fatal(name, in, err)
			}
			values := 0
			for i, c := range in.Files[0].Columns {
				if c.Role == "value" {
					values++
				}
				if c.Number != i+1 || c.Role == "undecided" || c.Role == "left out" && c.Detail == "" {
					t.Errorf("%s: %+v", name, c)
				}
			}
			if b := in.Assets[len(in.Assets)-1]; values == 0 || !near(b.Fall.Return, -0.5, 1e-12) || !near(b.Rise.Return, 1, 1e-12) {
				t.Errorf("%s: %d columns of values, and %+v", name, values, b)
			}
		}
	}
}
