package data

import (
	"fmt"
	"strings"
	"testing"
)

func piped(text string) Options { return Options{Stdin: strings.NewReader(rows(text))} }

var assetValueFiles = map[string]string{
	"asset,fee|A,10bp|B,0.1%":                               "A=10bp B=0.1%",
	"A;1.234,5|'=B;2,5 bps":                                 "A=1234.5 =B=2.5bp",
	"My holdings||Ticker,Shares|A,\"1,000\"|B,2.50":         "A=1000 B=2.50",
	"Symbol,Description,Quantity,Price|A,Acme,3,$7|B,,4,$8": "A=3 B=4",
	",asset,shares|0,A,3|1,B,4":                             "A=3 B=4",
	"asset,market value|A,1210":                             "cannot tell which column holds the shares",
	"asset,weight|A,0.5":                                    "cannot tell which column holds the shares",
	"asset,x,y|A,1,2":                                       "cannot tell which column holds the shares",
	"A,$1210":                                               "amount of money",
	"fee (bps),symbol|10,A|5,B":                             "A=10bp B=5bp",
	"7203,100|NA,5":                                         "7203=100 NA=5",
	"A,abc|B,1":                                             `line 1, column 2 (shares): "abc" is not a number`,
	"A,1|B,2|A,3":                                           `line 3: duplicate of asset "A" on line 1`,
	"A,1|B":                                                 "line 2, column 2 (shares): the cell has no value",
	"A,1,000|B,2":                                           "is a cell too many",
	"A;1,000|B;2":                                           "-:decimal=point",
	"Symbol,Side,Quantity|A,Long,3|B,Short,4|C,short,-5": "A=3 B=-4 C=-5",
	"Symbol,Term,Quantity|A,Long,3|B,Short,4":            "A=3 B=4",
	"asset,fee": "no rows",
}

func TestReadAssetValues(t *testing.T) {
	for text, want := range assetValueFiles {
		measure := Shares
		if strings.Contains(text, "fee") {
			measure = Fees
		}
		values, err := ReadAssetValues("-", measure, piped(text))
		var got []string
		for _, v := range values {
			got = append(got, v.Asset+"="+v.Text)
		}
		if err != nil {
			wantError(t, err, want)
		} else if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}

const (
	dailyPrices   = "date,A,=B|2020-01-16,10,10|2020-01-17,10,10|2020-01-20,10,10|2020-01-21,10,10"
	hourlyPrices  = "date,A|2020-01-16 10:00-05:00,10|2020-01-16 20:00-05:00,10|2020-01-17 10:00-05:00,10|2020-01-17 11:00-05:00,10"
	monthlyReturn = "date,A|2020-02-28,1%|2020-03-31,-1%|2020-04-30,1%"
)

var weightFiles = []struct{ market, weights, want string }{
	{dailyPrices, "date,'=B,A|2020-01-01,1,|2020-01-19,0.25,0.75|2020-01-18,1,0|2021-01-01,0,1", "[{0 [0 1]} {2 [0.75 0.25]}]"},
	{dailyPrices, "date;A;=B|17.01.2020 10:00;33,3%;66,6%", "[{1 [0.333 0.667]}]"},
	{dailyPrices, "strategy,date,from_close,A,'=B|ogd,2020-01-17,0,0,0|ogd,2020-01-20,1,0.5,0.5", "[{1 [0.5 0.5]}]"},
	{"A,B|10,10|10,10|10,10", "strategy,period,from_close,A,B|crp,1,0,1,0|crp,2,1,0,1", "[{0 [1 0]} {1 [0 1]}]"},
	{"A,B|10,10|10,10|10,10", "period,A,B|1,1,0", "[{1 [1 0]}]"},
	{"date,A|2020-01-05 15:00Z,10|2020-01-06 15:00Z,10|2020-01-12 15:00Z,10", "date,A|2020-01-06 15:00Z,1", "[{1 [1]}]"},
	{hourlyPrices, "date,A|2020-01-16,1", "[{1 [1]}]"},
	{hourlyPrices, "date,A|2020-01-17 10:30,1", "[{3 [1]}]"},
	{monthlyReturn, "date,A|2020-01-31,1", "[{0 [1]}]"},
	{monthlyReturn, "date,A|2020-02-03,1", "[{1 [1]}]"},
	{dailyPrices, "strategy,from_close,A|ogd,0,1|crp,0,1", `line 3 starts a second strategy, "crp"`},
	{dailyPrices, "date,A,C|2020-01-17,1,0", "column 3 (C): the data has no such asset"},
	{dailyPrices, "date,A,=B|2020-01-17,0.5,0.4", "line 2: the weights sum to 0.9"},
	{dailyPrices, "date,A,=B|2020-01-17,0.501,0.502", "line 2: the weights sum to 1.003"},
	{dailyPrices, "date,A,=B|2020-01-16,1,0|2020-01-17,0,0", "line 3: the weights sum to 0"},
	{dailyPrices, "date,A,=B|2020-01-17,1.5,-0.5", "line 2: some weights are negative; to sell short, give --long 150% --short 50%"},
	{dailyPrices, "date,from_close,A|2020-01-20,0,1|2020-01-21,1,1", "1 close before its date"},
	{dailyPrices, "date,from_close,A|2020-01-17,0,1|2020-01-21,1,1", "line 3: from_close would trade this row 1 close before its date"},
	{dailyPrices, "strategy,date,from_close,A|x,2020-01-16,0,1|x,2020-01-17,1,1", "1 close after its date"},
	{dailyPrices, "date,A,=B|2020-01-17,60,40", "like percentages"},
	{dailyPrices, "date,from_close,A|2020-01-16,0,1|2020-01-17,1,1", "[{0 [1 0]} {1 [1 0]}]"},
	{dailyPrices, "date,from_close,A|2020-01-20,0,1|,1,1", "[{0 [1 0]} {1 [1 0]}]"},
	{dailyPrices, "date,A,=B|2020-01-16,,|2020-01-17,1,-1e-17", "[{1 [1 0]}]"},
	{dailyPrices, "date,A|2020-01-17,1|2020-01-17,1", "line 3, column 1 (date): duplicate of line 2"},
	{dailyPrices, "date,asset,weight|2020-01-17,A,1", "a column per asset"},
	{dailyPrices, "date,A,CASH|2020-01-17,1,0", "--cash"},
	{dailyPrices, "date,A|01.02.2020,1", `"01.02.2020"`},
	{dailyPrices, "A,=B|0.5,0.5", "no column of dates"},
	{dailyPrices, "date,A|2021-01-17,1", "no row"},
}

func TestReadWeights(t *testing.T) {
	for _, c := range weightFiles {
		signals, err := ReadWeights("-", mustLoad(t, rows(c.market), Options{}), piped(c.weights))
		var got []string
		for _, s := range signals {
			got = append(got, fmt.Sprintf("{%d %.3g}", s.Close, s.Weights))
		}
		if err != nil {
			wantError(t, err, c.want)
		} else if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v, want %s", c.weights, got, c.want)
		}
	}
}

func FuzzSideFiles(f *testing.F) {
	for text := range assetValueFiles {
		f.Add(text)
	}
	for _, c := range weightFiles {
		f.Add(c.weights)
	}
	m := mustLoad(f, rows(dailyPrices), Options{})
	f.Fuzz(func(t *testing.T, text string) {
		values, _ := ReadAssetValues("-", Measure(len(text)%2), piped(text))
		for _, v := range values {
			if v.Asset == "" || v.Text == "" {
				t.Fatalf("%+v", v)
			}
		}
		signals, _ := ReadWeights("-", m, piped(text))
		for i, s := range signals {
			if s.Close < 0 || s.Close > m.Periods() || i > 0 && s.Close <= signals[i-1].Close ||
				!near(s.Weights[0]+s.Weights[1], 1, 1e-12) {
				t.Fatal(signals)
			}
		}
	})
}
