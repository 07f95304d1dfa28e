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
	checkLists(t, func(o Options) ([]GroupRow, error) {
		return ReadGroups("-", o)
	}, func(r GroupRow) string { return r.Asset + "=" + r.Group }, map[string]string{
		"A,tech|B,oil":                                         "A=tech B=oil",
		"COIN,crypto|NA,bank":                                  "COIN=crypto NA=bank",
		"My sectors||ASSET;GROUP|A;tech||B;10":                 "A=tech B=10",
		"My sectors|A\ttech|B\toil":                            "A=tech B=oil",
		"GICS Sector,Security,Symbol|Real Estate,\"A, Inc\",A": "A=Real Estate",
		"ticker,desk|A,x":                                      "A=x",
		",sector|A,x":                                          "A=x",
		"asset,sector,group|A,x,y":                             "A=y",
		"asset,sector,country|A,x,y":                           "!-:column=... with one of sector, country",
		"asset,group|A,":                                       "A=",
		"asset,group|A,Tech|B,tech":                            `!line 3, column 2 (group): "tech" is nearly the group "Tech" of line 2`,
		"asset,group|A,Tech|B,Tech.":                           "!is nearly",
		"Fund,Acme Index Fund|As of,2024-01-31||Ticker,Name,Sector,Weight|A,Acme,Oil,1.5|,Cash,,0.1||Holdings may change": "A=Oil",
		"A,Oil, gas":  "!line 1, column 3",
		"asset,group": "!has no rows",
	})
}

func TestReadLimits(t *testing.T) {
	checkLists(t, func(o Options) ([]LimitRow, error) {
		return ReadLimits("-", o)
	}, func(r LimitRow) string { return r.Name + ":" + r.Min + ":" + r.Max }, map[string]string{
		"A,,10%|tech,0.05,":                     "A::10% tech:0.05:",
		"Limits 2024|Name;Min;Max|A;0,5 %;0,25": "A:0.5%:0.25",
		"max (%),group,min (%)|30,tech,NA":      "tech::30%",
		"asset,MaxWeight|A,0.1":                 "A::0.1",
		"name,min,max|A,0.1":                    "!line 2 has one limit",
		"name,min,most|A,0,0.1":                 "!cannot tell which",
		"A,0,ten":                               `!line 1, column 3 (max): "ten" is not a number`,
		"A,0,$5":                                "!is an amount of money",
	})
}

func TestReadMembers(t *testing.T) {
	for data, cases := range map[string]map[string]string{
		"date,A,B,7|2024-01-11,10,20,5|2024-01-12,11,21,5|2024-01-15,12,22,5|2024-01-16,13,23,5": {
			"A,,|B,2024-01-13,2024-01-16|B,1999-01-01,2000-01-01":             "A:0:4 B:2:3",
			"Index members|End Date;Ticker;StartDate|15.01.2024;A;12.01.2024": "A:1:2",
			"permno,start,ending|7,20240112,99991231|8,20250101":              "7:1:4",
			"asset,from,to|A,1/13/65,1/12/24|B,1/15/24,12/31/9999":            "A:0:1 B:2:4",
			"asset,from|A,2024-01-12":                                         "A:1:4",
			"Symbol,Security,Date added,CIK|A,Acme,2024-01-12,66740":          "A:1:4",
			"ticker|A|B":              "A:0:4 B:0:4",
			"A,2024-01-14,2024-01-13": "!line 1, column 3 (to): \"2024-01-13\" is before",
			"A,soon,":                 "!line 1, column 2 (from)",
			"A,01/02/2024,":           "!-:date-format=dmy",
			"A,,|Z,,|Y,,|X,1999-01-01,2000-01-01|OUT,,": "!lack 2 members: Y, Z;",
			// Snapshots.
			`date,tickers|2024-01-15,"A,7"|2024-01-01,"A,B"|2024-01-16,"['B', 'A']"`:                                  "A:0:4 B:0:2 7:2:3 B:3:4",
			"date,tickers|2024-01-01,A B|2024-01-15,A":                                                                "A:0:4 B:0:2",
			"2024-01-01,A,B|2024-01-15,A":                                                                             "A:0:4 B:0:2",
			"date,ticker,weight|2024-01-01,A,0.5|2024-01-01,B,0.5|2024-01-15,A,1":                                     "A:0:4 B:0:2",
			"date,A,B,7|2024-01-01,1,True,0|2024-01-15,1,,0":                                                          "A:0:4 B:0:2",
			",A,B|2024-01-01,1,1|2024-01-15,1,0":                                                                      "A:0:4 B:0:2",
			"ticker,date|A,2024-01-01|B,2024-01-15":                                                                   "!when it joins",
			"trade_date,con|2024-01-01,A":                                                                             "!-:asset-column=",
			"date,ticker,in_index|2024-01-01,A,1|2024-01-01,B,1|2024-01-15,A,1|2024-01-15,B,0|2024-01-15,7,0":         "A:0:4 B:0:2",
			"date,ticker,sp500|2024-01-01,A,1|2024-01-01,B,0":                                                         `!whether the column "sp500" marks the members`,
			"Announcement Date,Effective Date,Action,Ticker|2023-12-01,2024-01-01,add,A|2024-01-12,2024-01-15,add,B":  "A:0:4 B:2:4",
			"Review Date,Trade Date,Action,Ticker|2023-12-01,2024-01-01,add,A":                                        "!-:date-column=",
			"Date,Added,,Removed,|Date,Ticker,Security,Ticker,Security|2024-01-15,7,Seven,B,Bolt|2024-01-16,,,A,Acme": "B:0:2 7:2:4 A:0:3",
			"date,tickers|45292,A B|45306,A":                                                                          "A:0:4 B:0:2",
			// Additions and removals.
			`date,add,remove|2024-01-01,"A,B",|2024-01-15,7,B`:                                                       "A:0:4 B:0:2 7:2:4",
			"Date,Added Name,Added Ticker,Removed Name,Removed Ticker|2024-01-15,Seven,7,Bolt,B|2024-01-16,,,Acme,A": "B:0:2 7:2:4 A:0:3",
			"date,ticker,action|2024-01-01,A,added|2024-01-12,A,Removed|2024-01-16,A,added":                          "A:0:1 A:3:4",
			"2024-01-01,A,add|2024-01-12,A,remove":                                                                   "A:0:1",
			"date,ticker,action|2024-01-01,A,add|2024-01-12,A,renamed":                                               "!line 3, column 3",
			"date,added,removed|2024-01-15,7,B":                                                                      "!never names A; give -:others=in",
		},
		"date,A|2021-12-31,10|2022-01-31,11|2022-02-28,12|2022-03-31,13|2022-04-29,14|2022-05-31,15": {"A,2022-01,2022-04-30": "A:1:4"},
		"A,B|10,20|11,21|12,22": {"A,1,2|B,,99": "A:1:2 B:0:3", "A,2024-01-02,": "!the data has no dates", "A,2,1": "!is before"},
	} {
		m := mustLoad(t, rows(data), Options{Kind: Prices})
		read := func(o Options) ([]Stay, error) {
			members, err := ReadMembers("-", m, func(name string) bool { return name == "OUT" }, o)
			if err != nil {
				return nil, err
			}
			return members.Stays, nil
		}
		checkLists(t, read, func(s Stay) string { return fmt.Sprint(m.Assets[s.Asset], ":", s.From, ":", s.To) }, cases)
	}
}

func TestFindAndKeep(t *testing.T) {
	m := mustLoad(t, rows("permno,date,ticker,prc|1,20240102,AA,10|1,20240103,AA,11|1,20240104,AA,22|2,20240102,NESTLÉ,5|"+
		"2,20240103,NESTLÉ,10|2,20240104,NESTLÉ,5|3,20240103,ZZ,4|3,20240104,ZZ,5"), Options{KeepPrices: true})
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
	if brief(kept) != "[NESTLÉ ZZ CASH] [2 1 1 0.5 1.25 1]" || !slices.Equal(kept.Absences, []Absence{{1, 0, 0, 1}}) ||
		!slices.Equal(kept.Prices[6:], []float64{5, 5, 1}) {
		t.Errorf("kept %+v", kept)
	}
}

func FuzzSideLists(f *testing.F) {
	f.Add("asset,from,to\nA,2024-01-11,\n")
	f.Add("date,add,remove\n2024-01-11,\"A,B\",C\n")
	f.Add("date,A,B\n2024-01-11,1,0\n")
	f.Add("date,ticker,action\n2024-01-11,A B,add\n")
	f.Add("Title here\nmax;name;min\n0,5;A;\n")
	m := mustLoad(f, rows("date,A|2024-01-11,10|2024-01-12,11"), Options{Kind: Prices})
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = ReadGroups("-", piped(text))
		_, _ = ReadLimits("-", piped(text))
		members, err := ReadMembers("-:absent=skip", m, func(string) bool { return false }, piped(text))
		if err != nil {
			return
		}
		for _, r := range members.Stays {
			if r.Asset != 0 || r.From < 0 || r.To <= r.From || r.To > 2 {
				t.Errorf("%+v", r)
			}
		}
	})
}
