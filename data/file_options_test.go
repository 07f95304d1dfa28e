package data

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"example.com/backtest/option"
)

func TestSplitPath(t *testing.T) {
	cases := map[string]string{
		"a.csv": "a.csv", `C:\data\a.csv:kind=percent`: `C:\data\a.csv`, "a.csv:where=id=NYSE:IBM:column=3 Mo": "a.csv",
		"parts/ticker=A": "parts/ticker=A", "-:kind=prices": "-",
	}
	if runtime.GOOS != "windows" {
		odd := filepath.Join(writeFiles(t, "a:b=c.csv", ""), "a:b=c.csv")
		cases[odd], cases[odd+":kind=prices"] = odd, odd
	}
	for typed, want := range cases {
		if path, options := SplitPath(typed); path != want || path+options != typed {
			t.Errorf("%s is %q and %q", typed, path, options)
		}
	}
}

func TestEachFileHasItsOwnOptions(t *testing.T) {
	folder := writeFiles(t, "a.csv", rows("date,id,x,y|01/02/2020,N:A,10,1|01/03/2020,N:A,20,1|01/03/2020,N:B,5,1"),
		"b.csv", rows("date,B|02/01/2020,10|03/01/2020,30"))
	a, b := filepath.Join(folder, "a.csv"), filepath.Join(folder, "b.csv")
	m, _, err := Load(t.Context(), []string{a + `:where=id=N:A:Column="x"`, b + ":date_format=mdy"}, Options{DateOrder: DMY})
	if err != nil || brief(m) != "[N:A B] [2 3]" {
		t.Error(m, err)
	}
	for _, wrong := range []string{":colour=x", ":kind=price", ":column=", ":unit=percent"} {
		if _, _, err := Load(t.Context(), []string{b + wrong}, Options{}); !option.IsInvalid(err) {
			t.Errorf("%s gives %v", wrong, err)
		}
	}
	_, _, err = Load(t.Context(), []string{b + ":kind=prices"}, Options{})
	wantError(t, err, "b.csv:kind=prices", ":date-format=dmy")
}

func TestWeightsDatedByThePeriodsEnd(t *testing.T) {
	m := mustLoad(t, rows("date,A,B|2020-05-28,10,10|2020-05-29,10,10|2020-06-01,10,10|2020-06-05,10,10"), Options{})
	const weights = "date,A,B|2020-05-01,1,5e-7|2020-05-31,0,1|2020-06-07,1,0|2020-06-30,0,1"
	for path, want := range map[string]string{
		"-":                  "0 2020-05-01 [1 0], 2 2020-05-31 [0 1], ",
		"-:dated=period-end": "0 2020-05-01 [1 0], 1 2020-05-29 [0 1], 3 2020-06-05 [1 0], ",
	} {
		read, err := ReadWeights(path, m, piped(weights))
		got := ""
		for _, row := range read {
			got += fmt.Sprint(row.Close, " ", row.Date.Format(time.DateOnly), " ", row.Weights, ", ")
		}
		if got != want {
			t.Errorf("%s gives %s%v", path, got, err)
		}
	}
}

func TestPartsOfOneTable(t *testing.T) {
	folder := writeFiles(t, "part-00000-ab.csv", rows("date,close|2020-01-02,10|2020-01-06,40"),
		"part-00001-ab.csv", rows("date,close|2020-01-03,20"), "_SUCCESS", "")
	if m, _, err := Load(t.Context(), []string{folder}, Options{}); err != nil || brief(m) != "["+filepath.Base(folder)+"] [2 2]" {
		t.Error(m, err)
	}
	folder = writeFiles(t, "notes.txt", "saved on Monday")
	for asset, price := range map[string]string{"A": "20", "7203": "30"} {
		part := filepath.Join(folder, "ticker="+asset)
		if err := os.Rename(writeFiles(t, "0.csv", rows("date,close|2020-01-02,10|2020-01-03,"+price)), part); err != nil {
			t.Fatal(err)
		}
	}
	if m, _, err := Load(t.Context(), []string{folder}, Options{}); err != nil || brief(m) != "[7203 A] [3 2]" {
		t.Error(m, err)
	}
}

func TestDatesInSeveralColumnsWithoutHeadings(t *testing.T) {
	for text, o := range map[string]Options{
		"2020,1,30,10,50|2020,1,31,20,50": {}, "10,31,1,2020,50|5,30,1,2020,50": {DateColumn: "4,3,2"}, "737820,10,50|737821,20,50": {},
	} {
		m := mustLoad(t, rows(text), o)
		if fmt.Sprint(m.Relatives, m.Times[1].Format(time.DateOnly)) != "[2 1]2020-01-31" {
			t.Errorf("%s: %v at %v", text, m.Relatives, m.Times)
		}
	}
}

func FuzzFileOptions(f *testing.F) {
	f.Add(`:kind=prices:where=A=10:column="A":delisting-return=-30%:traded=A*2`)
	f.Fuzz(func(t *testing.T, options string) {
		if path, _ := SplitPath("-" + options); path != "-" {
			return
		}
		if m, _, err := Load(t.Context(), []string{"-" + options}, piped(dailyPrices)); err == nil {
			checkInvariants(t, m)
		}
	})
}
