package main

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/backtest/internal/testenv"
)

func (w workspace) pdfText(name string) string {
	w.Helper()
	text, err := w.command(testenv.Program(w.T, "pdftotext"), name, "-").Output()
	if err != nil {
		w.Fatal(err)
	}
	return oneLine(string(text))
}

func TestAPaperTakesTablesAndCaptionsWithAnyLabel(t *testing.T) {
	pdflatex, w := testenv.Program(t, "pdflatex"), newWorkspace(t)
	var letters []string
	for _, span := range [][2]rune{{0xa1, 0x17f}, {'Α', 'ω'}, {'Ж', 'Ж'}, {'株', '株'}} {
		for r := span[0]; r <= span[1]; r++ {
			letters = append(letters, string(r))
		}
	}
	const label = `Ours: 5% & {b} #1, x=y) <\z>`
	w.write("a_1.csv", w.run("generate", "--periods", "100"))
	w.run("compare", "-d", "a_1.csv", "-s", `"`+label+`"=olmar:window=2..4,EG (η=2)=eg:eta=2,`+strings.Join(letters, " ")+"=ogd",
		"--tune", "50%", "--fee", "7bp", "--format", "latex,pdf", "-o", "out")
	body := `\begin{figure}\includegraphics{out/figures/wealth1.pdf}\input{out/figures/wealth1.tex}\end{figure}\ref{fig:wealth1}`
	for _, name := range []string{"information_ratio", "alpha", "beta", "tuned"} {
		body += `\input{out/tables/` + name + `}\clearpage`
	}
	w.write("paper.tex", `\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}`+body+`\end{document}`)
	if log, err := w.command(pdflatex, "-interaction=nonstopmode", "paper.tex").CombinedOutput(); err != nil {
		t.Fatalf("%v: %q", err, regexp.MustCompile(`(?m)^!.*`).FindAll(log, -1))
	}
	text := w.pdfText("paper.pdf")
	for _, want := range []string{label, "EG (η=2)", "[U+682A]", "Figure 1: Wealth on a"} {
		if !strings.Contains(text, want) {
			t.Errorf("the paper lacks %s:\n%s", want, text)
		}
	}
	summary := w.read("out/summary.tex")
	for _, path := range w.glob("out/tables/*") {
		_, table, _ := strings.Cut(w.read(path), "\n\n")
		if !strings.Contains(table, "fee of 7 bp") || !strings.Contains(table, "2020-03-12 to 2020-05-21") ||
			!strings.Contains(summary, table) {
			t.Errorf("%s lacks its fee or span, or is not in the summary:\n%.900s", filepath.Base(path), table)
		}
	}
	if figure := w.pdfText("out/figures/wealth1.pdf"); strings.Contains(figure, "a_1") || strings.Contains(figure, "fee") {
		t.Errorf("the figure has a title or a footer: %s", figure)
	}
}

func TestFiguresDrawTheUsersStrategies(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", w.run("generate", "--model", "mean-reversion", "--periods", "200"))
	w.write("mine.csv", "date,SYN1\n2020-01-02,1\n")
	all := []string{"mine", "Slow", "eg", "olmar", "pamr", "ons", "ogd", "bah", "bcrp", "best-stock"}
	drawn := func(figure, args string) string {
		w.run(strings.Fields(args + " -d in.csv --weights mine.csv -s mean-reversion,Slow=ogd,eg --format svg -o out")...)
		svg := w.read("out/figures/" + figure + ".svg")
		isAbsent := func(label string) bool { return !strings.Contains(svg, ">"+label+"<") }
		return strings.Join(slices.DeleteFunc(slices.Clone(all), isAbsent), " ")
	}
	for _, c := range [][3]string{
		{"wealth", "", `^mine Slow eg .*bah bcrp$`},
		{"wealth1", "compare", `^mine Slow eg .*bah bcrp$`},
		{"drawdown", "", `^mine( olmar| pamr)? bah$`},
		{"wealth", "--draw slow,pamr --draw best-stock", `^Slow pamr best-stock$`},
		{"fees1", "compare --draw eg,bah", `^eg bah$`},
	} {
		if got := drawn(c[0], c[1]); !regexp.MustCompile(c[2]).MatchString(got) {
			t.Errorf("%s of %q draws %s", c[0], c[1], got)
		}
	}
	_, message, err := w.try("-d", "in.csv", "-s", "eg", "--draw", "ons")
	if err == nil || !strings.Contains(message, "choose from eg, bah") {
		t.Error(message)
	}
}

func TestAxesTellTheirValuesApart(t *testing.T) {
	w := newWorkspace(t)
	w.run("sweep", "-d", examplePrices(), "-s", "olmar:window=2/3:eps=1.0000001/1.001/2/10", "--format", "svg", "-o", "out")
	for _, want := range []string{">1.0000001<", ">1.001<"} {
		if !strings.Contains(w.read("out/figures/map1-sharpe.svg"), want) {
			t.Errorf("the map lacks %s", want)
		}
	}
	w.write("in.csv", "A,B\n1.001,1\n1,1.0002\n1.001,1\n")
	w.run("sweep", "-d", "in.csv", "--kind", "relatives", "-s", "olmar:window=1/2:eps=1/2", "--format", "svg", "-o", "out")
	if svg := w.read("out/figures/map1-final_wealth.svg"); !strings.Contains(svg, "level with bah, 1.001") {
		t.Error("the key rounds a wealth of 1.001")
	}
}

func TestAnUnaskedBenchmarkStaysOutOfHolmsCorrection(t *testing.T) {
	w := newWorkspace(t)
	args := []string{"compare", "--format", "csv"}
	for _, seed := range strings.Split("123456", "") {
		w.write(seed+".csv", w.run("generate", "--model", "mean-reversion", "--seed", seed))
		args = append(args, "-d", seed+".csv")
	}
	for more, want := range map[string]string{
		"-s olmar,crp": "bah= crp=0.03125", "-s olmar": "bah=0.03125",
		"-s olmar,crp,bah": "bah=0.0625 crp=0.0625", "-s olmar,crp --benchmark bah": "bah=0.0625 crp=0.0625",
	} {
		w.run(append(args, strings.Fields(more)...)...)
		var got []string
		for _, row := range w.records(w.read("backtest-report/tests.csv"))[1:] {
			got = append(got, row["strategy"]+"="+row["holm_p_value"])
			w.near("the p-value of six wins", row["p_value"], 2/64.0, 0)
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s gives %v, want %s", more, got, want)
		}
	}
}

// The program waits for half a second, and uses next to no processor time.
func TestRunTimeIsNotTimeSpentWaiting(t *testing.T) {
	testenv.Program(t, "sh")
	if runtime.GOOS == "windows" {
		t.Skip("Windows has only the wall clock")
	}
	w := newWorkspace(t)
	w.write("in.csv", "A,B\n1.1,1\n1,1.1\n")
	seconds := func(script string) float64 {
		w.write("own.sh", script+"; while read -r line; do echo null; done\n")
		w.run("-d", "in.csv", "--kind", "relatives", "--program", "own=sh own.sh", "-s", "own", "--format", "csv")
		var record struct{ Strategies []struct{ Seconds float64 } }
		if err := json.Unmarshal([]byte(w.read("backtest-report/run.json")), &record); err != nil {
			t.Fatal(err)
		}
		return record.Strategies[0].Seconds
	}
	waiting, working := seconds("sleep 0.5"), seconds("i=0; while [ $i -lt 200000 ]; do i=$((i+1)); done")
	if waiting > 0.25 || working < waiting {
		t.Errorf("waiting counts as %g s, and working as %g s", waiting, working)
	}
}
