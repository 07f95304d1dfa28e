package data

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestQuotedPrices(t *testing.T) {
	for _, c := range []struct {
		text, prices, quoted string
	}{
		{"Date,Close,Adj Close|2024-01-02,100,50|2024-01-03,,55|2024-01-04,120,66", "[50 55 66]", "[100 110 120]"},
		{"Date,Symbol,Close,Adj Close|2024-01-04,A,120,66|2024-01-03,A,99,55|2024-01-02,A,100,50", "[50 55 66]", "[100 99 120]"},
		{"permno,date,prc,cfacpr|1,20240102,-100,6|1,20240103,55,3|1,20240104,60,3", "[50 55 60]", "[100 55 60]"},
		{"date,close,closeunadj|2024-01-02,50,100|2024-01-03,55,55|2024-01-04,60,60", "[50 55 60]", "[100 55 60]"},
		{"date,close,dividend|2024-01-02,100,0|2024-01-03,80,20|2024-01-04,88,0", "[80 80 88]", "[100 80 88]"},
		{"date,A|2024-01-02,100|2024-01-03,80|2024-01-04,88", "[100 80 88]", "[100 80 88]"},
	} {
		path := sideFile(t, c.text)
		if c.prices == "[80 80 88]" {
			path += ":dividends=add"
		}
		m, _, err := Load(t.Context(), []string{path}, Options{KeepPrices: true})
		if err == nil {
			m, err = m.WithCash(0)
		}
		if err != nil {
			t.Fatal(err)
		}
		m = m.Keep([]int{1, 0})
		series := func(price func(at, asset int) float64) string {
			return fmt.Sprintf("%.9g", []float64{price(0, 1), price(1, 1), price(2, 1)})
		}
		if series(m.Price) != c.prices || series(m.QuotedPrice) != c.quoted || m.QuotedPrice(1, 0) != 1 {
			t.Errorf("%s: %s quoted as %s", c.text, series(m.Price), series(m.QuotedPrice))
		}
	}
}

// A split and a dividend fall on the first day of a new file, and the window starts after the first file does.
func TestAdjustmentsCarryAcrossFiles(t *testing.T) {
	for _, files := range [][2]string{
		{"permno,date,prc,cfacpr|1,20231228,90,2|1,20231229,100,2", "permno,date,prc,cfacpr|1,20240102,55,1"},
		{"date,symbol,close,dividend|2023-12-28,A,90,0|2023-12-29,A,100,0", "date,symbol,close,dividend|2024-01-02,A,55,55"},
	} {
		path := writeFiles(t, "2023.csv", rows(files[0]), "2024.csv", rows(files[1]))
		if files[0][0] == 'd' {
			path += ":dividends=add"
		}
		m, _, err := Load(t.Context(), []string{path}, Options{KeepPrices: true, From: "2023-12-29"})
		if err != nil || !near(m.Relatives[0], 1.1, 1e-15) || m.QuotedPrice(0, 0) != 100 || !near(m.Price(1, 0), 55, 1e-15) {
			t.Errorf("%+v, %v", m, err)
		}
	}
}

func TestDividendsThatAreNoDoubt(t *testing.T) {
	for text, o := range map[string]Options{
		"Date,Close,Volume,Dividends,Stock Splits|2024-01-02,10,1,0,0|2024-01-03,20,1,5,0": {},
		"date,close,adj close,dividend|2024-01-02,9,10,0|2024-01-03,9,20,5":                {},
		"date,close,dividend|2024-01-01,9,5|2024-01-02,10,0|2024-01-03,20,":                {From: "2024-01-02"},
		"date,symbol,close,dividend|2024-01-02,A,10,0|2024-01-03,A,20,0|2024-01-03,B,20,5": {Assets: []string{"A"}},
	} {
		if m := mustLoad(t, rows(text), o); fmt.Sprint(m.Relatives) != "[2]" {
			t.Errorf("%s: %v", text, m.Relatives)
		}
	}
	_, _, err := loadText(rows("date,close|2024-01-02,10|2024-01-03,20"), Options{Dividends: AddDividends})
	wantError(t, err, "no column of dividends")
}

func TestSplitRatio(t *testing.T) {
	for relative, want := range map[float64]string{0.5: "2-for-1", 0.675: "3-for-2", 10.1: "1-for-10", 0.6: "", 0.75: "", 1.5: ""} {
		if got := SplitRatio(relative); got != want {
			t.Errorf("%v is %q, want %q", relative, got, want)
		}
	}
}

func TestSplitsAreNotedWhereTheMoveIsNotOrdinary(t *testing.T) {
	for name, c := range map[string]struct {
		heading    string
		days       int
		move, fall float64
		isNoted    bool
	}{
		"calm days":        {"Close", 1, 1.01, 2.0 / 3, true},
		"calm weeks":       {"Close", 7, 1.02, 2.0 / 3, true},
		"wild days":        {"Close", 1, 1.08, 2.0 / 3, false},
		"months":           {"Close", 30, 1.02, 2.0 / 3, false},
		"a half in months": {"Close", 30, 1.08, 0.5, true},
		"adjusted":         {"Adj Close", 1, 1.01, 0.5, false},
	} {
		text, price := "Date,"+c.heading, 100.0
		for row := range 30 {
			text += fmt.Sprint("|", time.Date(2020, 1, 1+row*c.days, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), ",", price)
			if row == 10 {
				price *= c.fall
			} else {
				price *= []float64{c.move, 1 / c.move}[row%2]
			}
		}
		_, r, err := loadText(rows(text), Options{})
		if err != nil || strings.Contains(strings.Join(r.Notes, " "), "split") != c.isNoted {
			t.Errorf("%s: %v, %v", name, r, err)
		}
	}
}
