package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"example.com/backtest/internal/testenv"
)

func TestFaultsOfReadingGiveTheReferenceResults(t *testing.T) {
	for _, table := range []string{"faults/expected.csv", "faults/v0.2/expected.csv"} {
		path := testenv.Shared(t, table)
		for _, r := range newWorkspace(t).records(newWorkspace(t).read(path)) {
			if r["topic"] == "reading" || r["topic"] == "files" {
				t.Run(r["file"], func(t *testing.T) { checkFaultOfReading(t, filepath.Dir(path), r) })
			}
		}
	}
}

func checkFaultOfReading(t *testing.T, folder string, r map[string]string) {
	w := newWorkspace(t)
	flags, _ := shellquote.Split(r["flags"])
	more, _ := shellquote.Split(r["may_need"])
	for i, flag := range flags {
		name, _, _ := strings.Cut(flag, ":")
		if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
			flags[i] = filepath.Join(folder, flag)
		}
	}
	flags = append(flags, "--data", filepath.Join(folder, r["file"]), "-s", "bah,crp", "-q")
	check := func(flags []string) {
		w.near("the final wealth", w.summary(flags...)[r["strategy"]]["final_wealth"], w.number(r["final_wealth"]), 1e-9)
		w.run(flags...)
		if r["first_date"] != "" && w.records(w.read("backtest-report/wealth.csv"))[0]["date"] != r["first_date"] {
			t.Errorf("wealth.csv does not start at %s", r["first_date"])
		}
	}
	_, stderr, err := w.try(flags...)
	if want, stops := strings.CutPrefix(r["final_wealth"], "stops: "); stops {
		if err == nil || !strings.Contains(stderr, want) {
			t.Errorf("got %q, want an error with %q", stderr, want)
		}
		return
	}
	if err == nil {
		check(flags)
	} else if len(more) == 0 || !strings.Contains(stderr, more[0]) {
		t.Fatal(stderr)
	}
	check(append(flags, more...))
}

// In each case the asset that is held doubles, or two are held of which one triples.
func TestFollowingTheAdviceLoadsTheFile(t *testing.T) {
	const bars = "1589988600,10,13,9,12,5|1589989500,12,12,8,9,7|1589990400,9,15,9,14,3|1589991300,14,25,9,24,3"
	for _, c := range []struct{ file, advice string }{
		{"firm no,day,x|1,2020-01-15,10|2,2020-01-15,10|1,2020-01-16,30|2,2020-01-16,10", `--asset-column "firm no"`},
		{"date,symbol,close|2020-01-15,OLD,10|2020-01-16,NEW,20", "--asset-column none"},
		{"date,symbol,close|2020-01-15,A,10|2020-01-16,A,20|2020-01-17,B,90", `--asset-column "symbol"`},
		{"symbol,series,date,close|A,EQ,2020-01-15,10|A,N2,2020-01-15,900|A,EQ,2020-01-16,20|A,N2,2020-01-16,900", `--where "series=EQ"`},
		{"name,item,2019,2020|A,price,10,20|A,staff,500,400", `--where "item=price"`},
		{"gvkey,datadate,curcdd,prccd|1,19981230,FRF,66|1,19990104,EUR,10|1,19990105,EUR,20", `--where "curcdd=EUR"`},
		{"date,close,day of trade|2020-02-01,10,2020-01-15|2020-02-01,20,2020-01-16", `--date-column "day of trade"`},
		{"date,A,B,paid,C|2020-01-15,10,10,2020-02-01,10|2020-01-16,20,20,2020-03-01,20", "--date-column 1"},
		{"date,Close,x,y,z,u,v,w,flow|2020-01-15,10,1,1,1,1,1,1,-4|2020-01-16,20,1,1,1,1,1,1,-5", `--column "Close"`},
		{"date,Close,SPY|2020-01-15,10,10|2020-01-16,30,10", "--column all"},
		{"date,A,Bond Yield|2020-01-15,10,4|2020-01-16,20,5", `--exclude "Bond Yield"`},
		{"date,A,Shareholder Yield|2020-01-15,10,10|2020-01-16,30,10", "--column all"},
		{"date,A.Open,A.Close,signal|2020-01-15,9,10,4|2020-01-16,9,20,5", `--exclude "signal"`},
		{"date,US - Value,US - Growth,EU - Value,EU - Growth|2020-01-15,10,10,10,10|2020-01-16,30,10,30,10", "--column all"},
		{",US,US,EU,EU|,Big,Small,Big,Small|2020-01-15,10,10,10,10|2020-01-16,30,10,30,10", "--column all"},
		{"date,A(P),A(MV),B(P),B(MV)|2020-01-15,10,7,10,7|2020-01-16,30,7,10,7", "--column| P"},
		{bars, "--column| 5"},
		{"date,A|2020-01-15,10|2020-01-16,0|2020-01-17,20", "--missing 0"},
		{"date,close|2020-01-15,10|2020-01-16,-999|2020-01-17,20", "--missing -999"},
		{"date,A|2020-01-15,10|2020-01-16,#VALUE!|2020-01-17,20", "--missing| '#VALUE!'"},
		{"date,A,B|2020-01-15,10,n.d.|2020-01-16,10,n.d.|2020-01-17,10,n.d.|2020-01-20,20,5", "--missing| n.d."},
		{"date,A|2020-01-15,100%|2020-01-16,-99.99%|2020-01-17,0%", "--missing -99.99"},
		{"\xc8\xd5\xc6\xda,\xca\xd5\xc5\xcc\xbc\xdb,\xb3\xc9\xbd\xbb\xc1\xbf|2020-01-15,10,500|2020-01-16,20,700", "--encoding gbk"},
		{"\x93\xfa\x95\x74,\x8fI\x92l|2020-01-15,10|2020-01-16,20", "--encoding| shift_jis"},
		{"date,A|01/02/2020,10|01/03/2020,20", "--date-format dmy"},
		{"A;B|1,000;500|3,000;500", "--decimal point"},
	} {
		t.Run(c.advice, func(t *testing.T) {
			w := newWorkspace(t)
			w.write("in.csv", strings.ReplaceAll(c.file, "|", "\n")+"\n")
			quoted, _, _ := strings.Cut(c.advice, "|") // the user fills in the rest
			if _, stderr, err := w.try("--data", "in.csv"); err == nil || !strings.Contains(stderr, quoted) {
				t.Fatalf("%s: got %q", c.file, stderr)
			}
			if report := w.run("inspect", "--data", "in.csv"); !strings.Contains(report, quoted) {
				t.Errorf("inspect gives no such advice:\n%s", report)
			}
			flags, _ := shellquote.Split(strings.Replace(c.advice, "|", "", 1))
			w.near(c.file, w.summary(append(flags, "--data", "in.csv", "-s", "bah")...)["bah"]["final_wealth"], 2, 1e-12)
		})
	}
}

func TestInspect(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", "date,A,A Volume,note\x1b,B\n2020-01-15,100,5,x,\n2020-01-16,,6,y,10\n2020-01-17,50,7,z,11\n2020-01-20,60,8,z,0\n")
	squeezed := func(args ...string) []string {
		return strings.Split(regexp.MustCompile(" +").ReplaceAllString(w.run(args...), " "), "\n")
	}
	lines := squeezed("inspect", "--data", "in.csv")
	for _, want := range []string{
		"in.csv: wide table", " 1 date 2020-01-15 date", " 2 A 100 value", ` 4 note\x1b x left out: text`,
		"A 3 2020-01-15 2020-01-20 50 100 1 -50% at 2020-01-17 +20% at 2020-01-20",
	} {
		if !slices.Contains(lines, want) {
			t.Errorf("%q is not among %q", want, lines)
		}
	}
	w.write("in.csv", "A,B\n0.01,-0.02\n-0.03,0.01\n")
	if lines = squeezed("inspect", "--data", "in.csv"); !slices.Contains(lines, "A 2 row 1 row 2 -0.03 0.01") || !strings.Contains(lines[len(lines)-2], "--kind") {
		t.Errorf("%q", lines)
	}
	if _, _, err := w.try("inspect", "--data", "none.csv"); err == nil {
		t.Error("a missing file was inspected")
	}
	if entries, _ := os.ReadDir(w.dir); len(entries) != 1 {
		t.Errorf("inspect left %v", entries)
	}
}
