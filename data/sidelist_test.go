package data

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// checkLists reads each text, and compares its rows, or its error, with what is wanted.
func checkLists[Row any](t *testing.T, read func(Options) ([]Row, error), show func(Row) string, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		got, err := read(piped(text))
		if part, isError := strings.CutPrefix(want, "!"); isError {
			wantError(t, err, "standard input: ", part)
			continue
		}
		var shown []string
		for _, row := range got {
			shown = append(shown, show(row))
		}
		if err != nil || strings.Join(shown, " ") != want {
			t.Errorf("%q gives %q, %v; want %q", text, shown, err, want)
		}
	}
}

func TestReadGroups(t *testing.T) {
	checkLists(t, func(o Options) ([]GroupRow, error) { return ReadGroups("-", o) }, func(r GroupRow) string { return r.Asset + "=" + r.Group }, map[string]string{
		"A,tech|B,oil":                                         "A=tech B=oil",
		"COIN,crypto|NA,bank":                                  "COIN=crypto NA=bank",
		"My sectors||ASSET;GROUP|A;tech||B;10":                 "A=tech B=10",
		"My sectors|A\ttech|B\toil":                            "A=tech B=oil",
		"GICS Sector,Security,Symbol|Real Estate,\"A, Inc\",A": "A=Real Estate",
		"ticker,desk|A,x":                                      "A=x",
		",sector|A,x":                                          "A=x",
		"asset,sector,group|A,x,y":                             "A=y",
		"asset,sector,country|A,x,y":                           "!line 1, column 3",
		"asset,group|A,":                                       "!line 2, column 2 (group): the cell is empty",
		"A,Oil, gas":                                           "!line 1, column 3",
		"asset,group":                                          "!has no rows",
	})
}

func TestReadLimits(t *testing.T) {
	checkLists(t, func(o Options) ([]LimitRow, error) { return ReadLimits("-", o) }, func(r LimitRow) string { return r.Name + ":" + r.Min + ":" + r.Max }, map[string]string{
		"A,,10%|tech,0.05,":                     "A::10% tech:0.05:",
		"Limits 2024|Name;Min;Max|A;0,5 %;0,25": "A:0.5%:0.25",
		"max (%),group,min (%)|30,tech,NA":      "tech::30%",
		"asset,MaxWeight|A,0.1":                 "A::0.1",
		"name,min,max|A,0.1":                    "!line 2 has one limit",
		"name,min,most|A,0,0.1":                 "!cannot tell which",
		"A,0,ten":                               `!line 1, column 3 (max): "ten" is not a number`,
		"A,0,$5":                                "!is not a number",
	})
}

func TestReadMembers(t *testing.T) {
	show := func(r MemberRow) string { return fmt.Sprint(r.Asset, ":", r.From, ":", r.To) }
	for data, cases := range map[string]map[string]string{
		"date,A,B|2024-01-11,10,20|2024-01-12,11,21|2024-01-15,12,22|2024-01-16,13,23": {
			"A,,|B,2024-01-13,2024-01-16|B,1999-01-01,2000-01-01":             "A:0:4 B:2:3 B:0:0",
			"Index members|End Date;Ticker;StartDate|15.01.2024;A;12.01.2024": "A:1:2",
			"permno,start,ending|7,20240112,99991231|8,20250101":              "7:1:4 8:4:4",
			"asset,from,to|A,1/13/65,1/12/24|B,1/15/24,12/31/9999":            "A:0:1 B:2:4",
			"asset,from|A,2024-01-12":                                         "A:1:4",
			"A,2024-01-14,2024-01-13":                                         "!line 1, column 3 (to): \"2024-01-13\" is before",
			"A,soon,":                                                         "!line 1, column 2 (from)",
			"A,01/02/2024,":                                                   "!-:date-format=dmy",
		},
		"date,A|2021-12-31,10|2022-01-31,11|2022-02-28,12|2022-03-31,13|2022-04-29,14|2022-05-31,15": {"A,2022-01,2022-04-30": "A:1:4"},
		"A,B|10,20|11,21|12,22": {"A,1,2|B,,99": "A:1:2 B:0:3", "A,2024-01-02,": "!the data has no dates", "A,2,1": "!is before"},
	} {
		m := mustLoad(t, rows(data), Options{Kind: Prices})
		checkLists(t, func(o Options) ([]MemberRow, error) { return ReadMembers("-", m, o) }, show, cases)
	}
}

func TestFindAndKeep(t *testing.T) {
	m := mustLoad(t, rows("permno,date,ticker,prc|1,20240102,AA,10|1,20240103,AA,11|1,20240104,AA,22|2,20240102,NESTLÉ,5|2,20240103,NESTLÉ,10|2,20240104,NESTLÉ,5|3,20240103,ZZ,4|3,20240104,ZZ,5"), Options{KeepPrices: true})
	m, err := m.WithCash(0)
	if err != nil {
		t.Fatal(err)
	}
	kept := m.Keep([]int{1, 2, 3})
	for name, want := range map[string]int{"nestle\u0301": 0, "2": 0, "zz": 1, "3": 1, "cash": 2, "AA": -1, "1": -1} {
		if column, ok := kept.Find(name); ok != (want >= 0) || ok && column != want {
			t.Errorf("%q is column %d, %v; want %d", name, column, ok, want)
		}
	}
	checkInvariants(t, kept)
	if brief(kept) != "[NESTLÉ ZZ CASH] [2 1 1 0.5 1.25 1]" || !slices.Equal(kept.Absences, []Absence{{1, 0, 0, 1}}) || !slices.Equal(kept.Prices[6:], []float64{5, 5, 1}) {
		t.Errorf("kept %+v", kept)
	}
}

func FuzzSideLists(f *testing.F) {
	f.Add("asset,from,to\nA,2024-01-11,\n")
	f.Add("Title here\nmax;name;min\n0,5;A;\n")
	m := mustLoad(f, rows("date,A|2024-01-11,10|2024-01-12,11"), Options{Kind: Prices})
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = ReadGroups("-", piped(text))
		_, _ = ReadLimits("-", piped(text))
		members, _ := ReadMembers("-", m, piped(text))
		for _, r := range members {
			if r.Asset == "" || r.From < 0 || r.To < 0 || max(r.From, r.To) > 2 {
				t.Errorf("%+v", r)
			}
		}
	})
}
