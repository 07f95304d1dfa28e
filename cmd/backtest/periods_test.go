package main

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// undated writes rows first to last, from 1, of a table without dates.
func (w workspace) undated(name, header string, first, last int, cell func(row, column int) float64) {
	text := header + "\n"
	for row := first; row <= last; row++ {
		var cells []string
		for column := range strings.Count(header, ",") + 1 {
			cells = append(cells, fmt.Sprintf("%.4f", cell(row, column)))
		}
		text += strings.Join(cells, ",") + "\n"
	}
	w.write(name, text)
}

func TestPeriodNumbersCutAsIfTheFilesWereCut(t *testing.T) {
	relative := func(row, column int) float64 { return 1 + math.Sin(float64(row*(column+2)))/50 }
	for kind, extra := range map[string]int{"relatives": 0, "prices": 1} {
		w := newWorkspace(t)
		for prefix, rows := range map[string][2]int{"whole": {1, 2200 + extra}, "cut": {2001, 2100 + extra}} {
			w.undated(prefix+".csv", "A,B,C", rows[0], rows[1], relative)
			w.undated(prefix+"-volumes.csv", "A,B,C", rows[0]-1+extra, rows[1],
				func(row, column int) float64 { return 1e6 * float64(1+(row+column)%7) })
		}
		w.write("whole-members.csv", "asset,from,to\nA,0,\nB,1500,2050\n")
		w.write("cut-members.csv", "asset,from,to\nA,0,\nB,0,50\n")
		w.write("whole-mine.csv", "from_close,A,B\n10,0,1\n1990,0.5,0.5\n2030,1,0\n")
		w.write("cut-mine.csv", "from_close,A,B\n0,0.5,0.5\n30,1,0\n")
		run := func(prefix string, more ...string) string {
			w.run(append(more, "--kind", kind, "-d", prefix+".csv", "-s", "eg", "--exclude", "C",
				"--benchmark", "C", "--members", prefix+"-members.csv",
				"--weights", prefix+"-mine.csv", "--impact", "1", "--aum", "1e5", "--volumes", prefix+"-volumes.csv",
				"--save-weights", "--format", "csv", "-o", "out")...)
			return strings.ReplaceAll(w.read("out/summary.csv"), prefix, "")
		}
		want, got := run("cut", "--score-from", "11"), run("whole", "--from", "2001", "--to", "2100", "--score-from", "2011")
		if got != want {
			t.Errorf("%s give\n%s\nand cut by hand\n%s", kind, got, want)
		}
		wealth, weights := w.records(w.read("out/wealth.csv")), w.records(w.read("out/weights.csv"))
		if last := wealth[len(wealth)-1]; last["period"] != "2100" || weights[0]["from_close"] != "2010" || weights[0]["period"] != "2011" {
			t.Errorf("the reports end at %v, and start at %v", last, weights[0])
		}
		for args, want := range map[string]string{
			"--from 2201": "from 1 to 2200", "--from 9 --to 8": "from 1 to 2200", "--to 2020-01": "no dates",
			"--from 500 --score-from 20": "from 500 to 2200",
		} {
			_, stderr, err := w.try(append(strings.Fields(args), "--kind", kind, "-d", "whole.csv")...)
			if err == nil || !strings.Contains(stderr, want) {
				t.Errorf("%s gives %q", args, stderr)
			}
		}
	}
	if _, stderr, _ := newWorkspace(t).try("-d", examplePrices(), "--from", "500"); !strings.Contains(stderr, "not a date") {
		t.Errorf("a period of dated data gives %q", stderr)
	}
}
