package data

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	utf "golang.org/x/text/encoding/unicode"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/option"
)

// sameMarket holds one market as different programs and people write it.
var sameMarket = map[string]string{
	"clean":        "date,A,B|2020-01-15,1000,50|2020-01-16,1100,25|2020-01-17,990,50",
	"undated":      "A,B|1000,50|1100,25|990,50",
	"newest first": "date,A,B|2020-01-17,990,50|2020-01-16,1100,25|2020-01-15,1000,50",
	"shuffled":     "date,A,B|2020-01-16,1100,25|2020-01-17,990,50|2020-01-15,1000,50",
	"windows":      "\ufeffdate,A,B\r|2020-01-15,1000,50\r|2020-01-16,1100,25\r|2020-01-17,990,50\r|\r|,,\r",
	"old mac":      "date,A,B\r2020-01-15,1000,50\r2020-01-16,1100,25\r2020-01-17,990,50\r\r",
	"european":     "sep=;|Datum;A;B|15.01.2020;1.000,00 €;50|16.01.2020;1.100,00 €;25|17.01.2020;990,00 €;50",
	"quoted":       `"Date","A","B"|"Jan 15, 2020","$1,000.00","50"|"Jan 16, 2020","$1,100.00","25"|"Jan 17, 2020","$990.00","50"`,
	"padded":       " date , A , B ,| 1/15/20 , 1000 , 50 ,|| 1/16/20 , 1100 , 25 ,| 1/17/20 , 990 , 50 ,",
	"spaces":       "  A    B|1000   50|1100   25| 990   50",
	"title and total": "Prices, daily|Exported,2020-02-01||date,A,B|,USD,USD|" +
		"20200115,1000,50|20200116,1100,25|20200117,990,50|Total,3090,125|Source: us",
	"comments":         "# one, two|date,A,B|# three, four|2020-01-15,1000,50|# 5|2020-01-16,1100,25|2020-01-17,990,50",
	"header repeated":  "date,A,B|2020-01-15,1000,50|date,A,B|2020-01-16,1100,25|2020-01-17,990,50",
	"pandas index":     ",date,A,B|0,2020-01-15,1000,50|1,2020-01-16,1100,25|2,2020-01-17,990,50",
	"R":                `"","A","B"|"1",1000,50|"2",1100,25|"3",990,50`,
	"R row names":      "A\tB|2020-01-15\t1000\t50|2020-01-16\t1100\t25|2020-01-17\t990\t50",
	"periods":          "period,A,B|3,990,50|2,1100,25|1,1000,50",
	"date last":        "A,B,time|1000,50,1579046400000|1100,25,1579132800000|990,50,1579219200000",
	"serial dates":     "Date,A,B|43845,1000,50|43846,1100,25|43847,990,50",
	"remarks":          "date,A,B,Remarks|2020-01-15,1000,50,\"a, \"\"b\"\"|c\"|2020-01-16,1100,25,|2020-01-17,990,50,fine",
	"empty row, asset": "date,A,C,B|2020-01-14,null,,NA|2020-01-15,1000,,50|2020-01-16,1100,#N/A,25|2020-01-17,990,.,50",
	"long": "symbol,date,volume,close|B,2020-01-15,7,50|B,2020-01-16,7,25|" +
		"B,2020-01-17,7,50|A,2020-01-17,7,990|A,2020-01-16,7,1100|A,2020-01-15,7,1000",
	"long, any names": "d,who,x|2020-01-15,A,1000|2020-01-15,B,50|2020-01-16,A,1100|2020-01-16,B,25|2020-01-17,A,990|2020-01-17,B,50",
	"fields on top": "Price,Adj Close,Adj Close,Close,Close|Ticker,A,B,A,B|Date,,,,|" +
		"2020-01-15,1000,,1,50|2020-01-16,1100,,1,25|2020-01-17,990,,1,50",
	"assets on top": ",A,,B,|,Open,Close,Open,Close|2020-01-15,1,1000,1,50|2020-01-16,1,1100,1,25|2020-01-17,1,990,1,50",
	"joined names":  "Index,A.Close,A.Adjusted,B.Close,B.Adjusted|2020-01-15,1,1000,1,50|2020-01-16,1,1100,1,25|2020-01-17,1,990,1,50",
	"percent signs": "date,A,B|2020-01-15,,|2020-01-16,10%,-50%|2020-01-17,-10%,100%",
	"stacked": "Missing data are indicated by -99.99.|" +
		"|Monthly|,A,B|202001,10,-50|202002,-10,100|202003,-99.99,-99.99||Annual|,A,B|2020,1,2",
	"year and month":   "Year,Month,A,B|2020,11,1000,50|2020,Dec,1100,25|2021,1,990,50",
	"year, month, day": "DAY,MONTH,YEAR,A,B|17,1.0,2020,990,50|16,1,2020,1100,25|15,1,2020,1000,50",
	"bare years":       "when,A,B|2019,1000,50|2020,1100,25|2021,990,50",
	"two indexes":      ",index,date,A,B|0,0,2020-01-15,1000,50|1,2,2020-01-16,1100,25|2,3,2020-01-17,990,50",
	"a volume":         "date,A,A Volume,B|2020-01-15,1000,7,50|2020-01-16,1100,8,25|2020-01-17,990,9,50",
	"month ends":       "date,A,B|2020-01-31,1000,50|2020-02-28,1100,|2020-02-29,,25|2020-03-31,990,50",
	"Compustat": "gvkey,iid,datadate,tic,ajexdi,prccd,trfd|1,01,20200115,A,4,4000,1|1,01,20200116,A,1,1000,1.1|" +
		"1,01,20200117,A,1,900,1.1|1,02,20200115,B,1,50,|1,02,20200116,B,1,25,|1,02,20200117,B,1,50,",
	"Compustat returns": "gvkey,datadate,tic,prccm,trt1m|1,20200131,A,7,10|1,20200229,A,7,-10|2,20200131,B,7,-50|2,20200229,B,7,100",
	"CRSP": "PERMNO,date,TICKER,PRC,RET,DLRET|1,20200116,Z,-7,0.1,|" +
		"1,20200117,A,7,0.8,-0.5|2,20200115,B,7,C,|2,20200116,B,7,-0.5,|2,20200116,B,7,-0.5,|2,20200117,B,,-66,1",
}

func TestLayoutsAgree(t *testing.T) {
	for name, text := range sameMarket {
		t.Run(name, func(t *testing.T) {
			if got := brief(mustLoad(t, rows(text), Options{})); got != "[A B] [1.1 0.5 0.9 2]" {
				t.Error(got)
			}
		})
	}
}

func TestColumnsAndChoices(t *testing.T) {
	const bars = "Date,Open,High,Low,Close,Adj Close,Volume|2020-01-15,10,30,5,20,8,1|2020-01-16,20,30,5,10,32,1"
	const years = "date,A,B,junk|2019-12-31,10,10,-1|2020-01-02,20,10,x|2020-12-31,60,10,|2021-01-04,240,10,"
	for _, c := range []struct {
		text string
		o    Options
		want string
	}{
		{bars, Options{}, "[asset1] [4]"},
		{bars, Options{Column: "close"}, "[asset1] [0.5]"},
		{bars, Options{Column: "2"}, "[asset1] [2]"},
		{"Date,Open,High,Low,Close,Volume|2020-01-15,10,30,15,20|2020-01-16,20,30,5,10,1", Options{}, "[asset1] [0.5]"},
		{"date,OPEN,LOW,DT,COIN|2020-01-15,10,10,,10|2020-01-16,20,30,5,40", Options{}, "[OPEN LOW DT COIN] [2 3 1 4]"},
		{"date,Low,Mid,High|2020-01-15,10,10,10|2020-01-16,20,10,30", Options{}, "[Low Mid High] [2 1 3]"},
		{"date,stock,bond|2020-01-15,10,10|2020-01-16,20,10", Options{}, "[stock bond] [2 1]"},
		{"date,10107,14593|2020-01-15,10,10|2020-01-16,20,10", Options{}, "[10107 14593] [2 1]"},
		{"0,1|10.0,10.0|20.0,10.0", Options{}, "[0 1] [2 1]"},
		{"10,10|20,10", Options{}, "[asset1 asset2] [2 1]"},
		{"A,B|1,10|2,10|3,10", Options{}, "[A B] [2 1 1.5 1]"},
		{"date,Nestl\xe9,Société|2020-01-15,10,10|2020-01-16,20,10", Options{}, "[Nestlé Société] [2 1]"},
		{"A;B|500;10|1.000;10", Options{Decimal: Comma}, "[A B] [2 1]"},
		{"A;B|" + strings.Repeat("1.000;|", 40) + "500,0;", Options{Decimal: Comma}, "[A] [" + strings.Repeat("1 ", 39) + "0.5]"},
		{"date,A|01/02/2020,10|02/01/2020,20", Options{DateOrder: DMY}, "[A] [0.5]"},
		{"date,A|7/30/49,10|7/30/68,20|7/30/99,60|7/30/20,240", Options{}, "[A] [2 3 4]"},
		{years, Options{Assets: []string{"a"}, From: "2020", To: "2020"}, "[A] [3]"},
		{years, Options{Exclude: []string{"junk", "B"}, From: "2020-12", To: "2021-01-04"}, "[A] [4]"},
		{"date,A|2020-01-15,10|2020-01-16,20|2020-01-17,21|2020-01-20,-1", Options{To: "2020-01-16"}, "[A] [2]"},
		{"PERMNO,date,PRC|7,20200115,-10|7,20200116,0|7,20200117,20", Options{}, "[7] [2]"},
		{"PERMNO,date,PRC,CFACPR|7,20200115,100,2|7,20200116,-55,1", Options{}, "[7] [1.1]"},
		{"date,Close,Close.1|2020-01-15,10,10|2020-01-16,20,10", Options{}, "[Close Close.1] [2 1]"},
		{"date,Close,SPY|2020-01-15,10,10|2020-01-16,20,10", Options{Assets: []string{"Close", "SPY"}}, "[Close SPY] [2 1]"},
		{"date,NAV,Shares Outstanding|2020-01-15,10,10|2020-01-16,20,10", Options{}, "[asset1] [2]"},
		{"date,sid,close|2020-01-15,7,10|2020-01-16,7,20|2020-01-15,8,10|2020-01-16,8,10", Options{}, "[7 8] [2 1]"},
		{"Date,Open,Close|2020-01-17,1,40|2020-01-17,0.7 Dividend,|2020-01-16,2:1 Stock Splits|2020-01-16,1,20|2020-01-15,1,10",
			Options{}, "[asset1] [2 2]"},
		{"Year,Total Return|2019,100|2020,110", Options{}, "[Total Return] [1.1]"},
		{"A|1,000|1,100", Options{Decimal: Point}, "[A] [1.1]"},
		{"A,B|1,3|1,0.5", Options{Kind: Relatives}, "[A B] [1 3 1 0.5]"},
		{"A,B|98%,10|99.96%,20", Options{Kind: Prices}, "[A B] [1.02 2]"},
		{"A|10%|-5%", Options{Kind: Returns}, "[A] [1.1 0.95]"},
	} {
		if m, _, err := loadText(rows(c.text), c.o); err != nil || brief(m) != c.want {
			t.Errorf("%s: got %v, %v; want %s", c.text, m, err, c.want)
		}
	}
}

func TestDates(t *testing.T) {
	for dates, want := range map[string]string{
		"31JAN2007|28FEB2007":                                   "2007-02-28",
		"2-Jan-20|3-Jan-20":                                     "2020-01-03",
		"2020-01|2020-02":                                       "2020-02-29",
		"2020Q1|2020Q2":                                         "2020-06-30",
		"2020.09|2020.1":                                        "2020-10-31",
		"X2020.01.30|X2020.01.31":                               "2020-01-31",
		"2020-01-06/2020-01-12|2020-01-13/2020-01-19":           "2020-01-19",
		"991230|991231|000103":                                  "2000-01-03",
		"738889|738890":                                         "2023-01-04",
		"2019|2020":                                             "2020-12-31",
		"01/11/2020|01/12/2020|01/01/2021":                      "2021-01-01",
		"01/02/2020|01/03/2020|01/13/2020":                      "2020-01-13",
		"1/13/2020 11:30 AM|1/13/2020 12:30 PM":                 "2020-01-13T12:30:00",
		"2020-01-02 00:00:00+09:00|2020-01-03 00:00:00+09:00":   "2020-01-03",
		"2020-01-02T16:00:00Z|2020-01-03T16:00:00Z":             "2020-01-03",
		"2020-11-01 01:30:00-04:00|2020-11-01 01:00:00-05:00":   "2020-11-01T01:00:00-05:00",
		"1735686000000|1735689600000000|1735693200000000000":    "2025-01-01T01:00:00",
		"2020-01-02 10:00:00.250|2020-01-02 10:00:00.500000001": "2020-01-02T10:00:00.500",
	} {
		m := mustLoad(t, "date;A\n"+strings.ReplaceAll(dates+"|", "|", ";10\n"), Options{})
		if got := m.Times[m.Periods()].Format(m.TimeLayout()); got != want {
			t.Errorf("%s ends at %s, want %s", dates, got, want)
		}
	}
}

var badFiles = map[string]string{
	"A|abc|100|110":                                         "line 2, column 1 (A)",
	"date,A|2020-01-15,abc|2020-01-16,def":                  "line 2, column 2 (A)",
	"":                                                      "empty",
	"A,B":                                                   "no rows",
	"A,B|100,100":                                           "only one row",
	"A,B|100,100|110|99,100":                                "line 3 has 1 cell where the table has 2",
	"A,B|100|110,100|99,100":                                "line 2 has 1 cell",
	"A,B|100,100|110,100|99,100,7":                          "line 4 has 3 cells",
	"A,B|100,100,7|110,100,7":                               "line 2 has 3 cells",
	"100,100|110|99,100":                                    "line 2 has 1 cell",
	"A,B|abc,100|110,100|99,100":                            `line 2, column 1 (A): "abc" is not a number`,
	"A,B|100,100|abc,def|99,100":                            "line 3, column 1",
	"A,B|100,100|110,100|abc,def":                           "line 4, column 1",
	"A,B|100,100|110,100|abc,100":                           "line 4, column 1",
	"A|100|110|abc":                                         "line 4, column 1",
	"A,B|100,100|110,inf":                                   "line 3, column 2 (B): \"inf\" is infinite",
	"A,B|100,100|110,-5|99,100":                             "line 3, column 2 (B): the price -5 is negative",
	"A,B|100,100|100,0|100,100":                             "line 3, column 2 (B): a price of 0",
	"A,B|100,100|100,5%|100,100":                            "line 3, column 2",
	"A,A|100,100|110,100":                                   "line 1, column 2 (A): column 1 has this name too",
	"Year,Return|2019,31.5|2020,18.4|2021,28.7":             "--kind",
	"Year,Stocks (%)|2019,31.5|2020,18.4|2021,28.7":         "--kind",
	"A,B|0.31,0.08|0.18,0.07|0.28,0.06":                     "--kind",
	"date,Close,SPY|2020-01-15,10,10|2020-01-16,20,10":      "--column",
	"date,A|19359,10|19360,10|19361,10|19362,10|19363,10":   "may count days from 1900, 1960 or 1970",
	"A|1,000|1,100":                                         "--decimal",
	"Year,Month,Day,A|2020,2,28,10|2020,2,30,10":            "no day 30",
	"A,B|1.1,0.9|0.9,1.1":                                   "--kind",
	"A,B|1,3|1,0.5":                                         "--kind",
	"A,B|0.01,0.02|0.03,0.01|0.02,0.04":                     "--kind",
	"A,B|0.01,-0.02|-0.03,0.01":                             "--kind",
	"A;B|998;10|1,002;10":                                   "--decimal",
	"A;B|99.5;10|99,5;10":                                   "decimal mark",
	"date,A|01/02/2020,10|01/03/2020,20":                    "--date-format",
	"date,A|13/01/2020,10|01/14/2020,20":                    "line 3",
	"date,A|2020-01-15,10|2020-01-15,20":                    "line 3, column 1 (date): duplicate of date 2020-01-15 on line 2",
	"date,A|2020-02-30,10|2020-03-01,20":                    `line 2, column 1 (date): "2020-02-30" is not a date`,
	"date,A|2020-01-15,10|2020-01-16,20|2020-01-1":          "line 4",
	"date,A|2020-01-15,10|2020-01-16,20|soon,30":            "line 4, column 1",
	"date,A|2020-01-15,10|,20|2020-01-17,30":                "line 3, column 1",
	"date,bid,ask|2020-01-15,10,11|2020-01-16,10,11":        "--column",
	"date,symbol,x,y|2020-01-15,A,10,11|2020-01-15,B,10,11": "--column",
	"date,symbol,close|2020-01-15,A,10|2020-01-16,A,11|2020-01-15,A,12":                             `line 4, column 1 (date): duplicate of date 2020-01-15 for "A" on line 2`,
	"date,symbol,close|2020-01-16,A,-1|2020-01-15,A,11":                                             "line 2, column 3 (close), 2020-01-16",
	"Date,Open,High,Low,Close,Volume|2020-01-15,10,30,15,20,1|2020-01-16,20,5,10,9000":              "line 3 has 5 cells",
	"1589988600,10,13,9,12,5|1589989500,12,12,8,9,7|1589990400,9,15,9,14,3|1589991300,14,15,9,10,3": "--column",
	"1589988600,10,13,9,11|1589989500,11,14,10,12|1589990400,12,15,11,13":                           "--column",
	`{"error": "rate limit, 5 a minute"}`:                                                           "JSON",
}

func TestBadFiles(t *testing.T) {
	for text, want := range badFiles {
		t.Run(text, func(t *testing.T) {
			_, _, err := loadText(rows(text), Options{})
			wantError(t, err, "standard input: ", want)
			if option.IsInvalid(err) {
				t.Errorf("%v is blamed on an option", err)
			}
		})
	}
}

func TestWrongOptions(t *testing.T) {
	for _, o := range []Options{
		{Column: "Close"}, {Assets: []string{"C"}}, {Exclude: []string{"C"}}, {Exclude: []string{"A", "B"}}, {From: "soon"},
		{From: "2021"}, {From: "2020-02", To: "2020-01"}, {To: "01/02/2020"}, {DelistAfter: -1}, {PeriodsPerYear: -1},
	} {
		_, _, err := loadText(rows(sameMarket["clean"]), o)
		if !option.IsInvalid(err) {
			t.Errorf("%+v gave %v", o, err)
		}
	}
}

func TestFolder(t *testing.T) {
	folder := writeFiles(t,
		"A.csv", rows("Date,Open,Close|01/13/2020,1,10|01/02/2020,1,5|01/03/2020,1,20"),
		"BRK.B.csv", rows("Date,Open,Close|01/02/2020,1,10|01/03/2020,1,30"),
		"C.csv", rows("date,rate|2020-01-03,10|2020-01-13,50"),
		"D.csv", rows("date,rate|2020-01-02,10|2020-01-13,70"),
		"failed.csv", rows("Date,Open,Close"), "empty.csv", "", "chart.png", "", ".hidden.csv", "")
	_, _, err := Load(context.Background(), []string{folder}, Options{})
	wantError(t, err, "BRK.B.csv", "--date-format")
	m, r, err := Load(context.Background(), []string{folder}, Options{DateOrder: MDY})
	if err != nil {
		t.Fatal(err)
	}
	if got := brief(m); got != "[A BRK.B C D] [4 3 1 1 0.5 1 5 7]" || len(r.Inputs) != 6 || !strings.Contains(r.Notes[0], "chart.png") {
		t.Error(got, r)
	}
	m, r, err = Load(context.Background(), []string{folder}, Options{Assets: []string{"a"}})
	if err != nil || brief(m) != "[A] [4 0.5]" || len(r.Inputs) != 1 {
		t.Error(m, r, err)
	}
}

func TestJoin(t *testing.T) {
	first := rows("date,A,B|2020-01-15,1000,50|2020-01-16,1100,25")
	for second, want := range map[string]string{
		"date,B,A|2020-01-17,50,990":                    "[A B] [1.1 0.5 0.9 2]",
		"date,B,A|2020-01-16,25,|2020-01-17,50,990":     "[A B] [1.1 0.5 0.9 2]",
		"date,B|2020-01-16,26|2020-01-17,50":            `duplicate of date 2020-01-16 for "B"`,
		"C|10|20":                                       "no dates",
		"date,C|2020-01-15 10:00,10|2020-01-15 11:00,9": "times of day",
		"date,C|2020-01-15,1%|2020-01-16,-1%":           "one kind",
	} {
		m, _, err := Load(context.Background(), []string{writeFiles(t, "1.csv", first, "2.csv", rows(second))}, Options{})
		if err != nil {
			wantError(t, err, want)
		} else if brief(m) != want {
			t.Errorf("%s: got %s, want %s", second, brief(m), want)
		}
	}
}

// A file of many blocks gives one market and one hash, however it is packed and on however many cores.
func TestLargeFile(t *testing.T) {
	model := Synthetic{Model: "listings", Assets: 30, Periods: 3000}
	text := syntheticText(t, model, Prices)
	cores := runtime.GOMAXPROCS(1)
	want := mustLoad(t, text, Options{})
	runtime.GOMAXPROCS(cores)
	var gzipped, zipped bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&gzipped, gzip.BestSpeed)
	archive := zip.NewWriter(&zipped)
	member, _ := archive.CreateHeader(&zip.FileHeader{Name: "prices.csv"})
	fmt.Fprint(io.MultiWriter(packer, member), text)
	wide, err := utf.UTF16(utf.BigEndian, utf.UseBOM).NewEncoder().String(text)
	if err := errors.Join(err, packer.Close(), archive.Close()); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"plain": text, "gzip": gzipped.String(), "zip": zipped.String(), "utf-16": wide,
		"blank lines":    strings.ReplaceAll(text, "\n", "\r\n\r\n"),
		"quoted remarks": strings.ReplaceAll(text, "\n", ",\"two\nlines\"\n"),
		"second table":   text + "\nVolumes\n" + text,
	} {
		m, r, err := Load(context.Background(), []string{filepath.Join(writeFiles(t, "f", content), "f")}, Options{})
		if err != nil {
			t.Fatal(name, err)
		}
		if !slices.Equal(m.Relatives, want.Relatives) || !slices.Equal(m.Absences, want.Absences) ||
			r.Inputs[0].SHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte(content))) {
			t.Errorf("%s differs", name)
		}
	}
	for _, packed := range []string{gzipped.String(), zipped.String()} {
		for _, size := range []int{5, 100, len(packed) / 2, len(packed) - 1} {
			_, _, err := loadText(packed[:size], Options{})
			wantError(t, err, "cut short")
		}
	}
	lines := strings.Split(text, "\n")
	lines[2000], lines[2900] = lines[2000]+",1", "x"+lines[2900]
	_, _, err = loadText(strings.Join(lines, "\n"), Options{})
	wantError(t, err, "line 2001 has 32 cells")
}

// endless repeats its text for ever.
type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), max(len(p)/len(e), 1))), nil
}

func TestCapacity(t *testing.T) {
	var long strings.Builder
	for i := range capacity.MaxAssets + 1 {
		fmt.Fprintf(&long, "2020-01-15,S%d,10\n", i)
	}
	for want, input := range map[string]io.Reader{
		"16 MiB":           endless("1"),
		"10000000 periods": endless("7\n"),
		"50000 assets":     strings.NewReader("date,symbol,close\n" + long.String()),
	} {
		_, _, err := Load(context.Background(), []string{"-"}, Options{Stdin: input, SkipHash: true})
		wantError(t, err, "limit of "+want)
	}
	_, _, err := loadText("PAR1\x15", Options{})
	wantError(t, err, "Options.Formats")
}

func TestCancelEndsWaitingRead(t *testing.T) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
	defer cancel()
	silent, _ := io.Pipe()
	if _, _, err := Load(ctx, []string{"-"}, Options{Stdin: silent}); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}

func TestLines(t *testing.T) {
	_, r, err := loadText(rows("date,A\x1b[2J,B|2020-01-15,100,100|2020-01-16,25,|2020-01-17,25,100"), Options{})
	want := rows("Read standard input as prices (inferred): wide table|2 assets (A\\x1b[2J, " +
		"B), 2 periods from 2020-01-15 to 2020-01-17, 252 a year; 1 gap|" +
		"Note: gaps, in which a holding keeps its last price: B for 1 close from 2020-01-16|" +
		"Note: prices may not be adjusted for splits: A\\x1b[2J moves like a 4-for-1 split at 2020-01-16")
	if err != nil || strings.Join(r.Lines(), "\n")+"\n" != want {
		t.Errorf("%q, %v", r.Lines(), err)
	}
}

func TestCloseAt(t *testing.T) {
	dated, undated := mustLoad(t, rows(sameMarket["clean"]), Options{}), mustLoad(t, rows(sameMarket["undated"]), Options{})
	for _, c := range []struct {
		m    *Market
		date string
		want int // -1 for an error
	}{{dated, "2019", 0}, {
		dated, "2020-01-16", 0,
	}, {dated, "2020-01-17", 1}, {dated, "2020-02", -1}, {undated, "2", 1}, {undated, "3", -1}} {
		if got, err := c.m.CloseAt(c.date, AutoOrder); (err != nil) != (c.want < 0) || err == nil && got != c.want {
			t.Errorf("%s is close %d, %v; want %d", c.date, got, err, c.want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, text := range sameMarket {
		f.Add(rows(text), uint8(0))
	}
	for _, text := range otherShapes {
		f.Add(rows(text), uint8(0))
		f.Add(strings.TrimSpace(rows(text)), uint8(128))
	}
	for text := range badFiles {
		f.Add(rows(text), uint8(len(text)))
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		o := Options{Kind: Kind(choice % 6), DelistAfter: int(choice >> 3 & 1), KeepPrices: choice&16 != 0}
		if choice&32 != 0 {
			o.Column = "2"
		}
		if choice&128 != 0 {
			o.AssetColumn, o.Where, o.Missing = "1", []string{"1=A", "1=B"}, []string{"x", "0"}
		}
		if choice&64 != 0 {
			o.Exclude = []string{"B"}
		}
		m, r, err := loadText(text, o)
		o.Stdin = strings.NewReader(text)
		if in, failure := Inspect(t.Context(), []string{"-"}, o); failure == nil && fmt.Sprint(in.Refusal) != fmt.Sprint(err) {
			t.Fatalf("Inspect says %v, and Load %v", in.Refusal, err)
		}
		said := fmt.Sprint(err)
		if err == nil {
			checkInvariants(t, m)
			said = strings.Join(r.Lines(), " ")
		}
		if strings.ContainsFunc(said, unicode.IsControl) {
			t.Fatalf("said %q", said)
		}
	})
}
