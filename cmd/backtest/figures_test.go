package main

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/backtest/internal/testenv"
)

// everyReport runs each command that has charts, and returns their folders.
func (w workspace) everyReport(formats string) (dirs []string) {
	w.stocksWithVolumes()
	w.write("other.csv", w.run("generate", "--periods", "100"))
	for i, command := range []string{
		"--data stocks.csv -s all,olmar:window=12:eps=12.3456789012 --impact 1 --aum 1e7 --max-weight 50% --window 2020",
		"sweep --data stocks.csv -s olmar:window=2..9:eps=1..100@7log",
		"compare --data stocks.csv --data other.csv",
		"regret",
	} {
		dirs = append(dirs, fmt.Sprint("out", i))
		w.run(append(strings.Fields(command), "--format", formats, "--out", dirs[i])...)
	}
	return dirs
}

func (w workspace) glob(pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(w.dir, pattern))
	if err != nil || paths == nil {
		w.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

func TestEveryTableAndFigureFitsAPaper(t *testing.T) {
	pdflatex, w := testenv.Program(t, "pdflatex"), newWorkspace(t)
	var body string
	for _, dir := range w.everyReport("latex,pdf") {
		body += `\input{` + dir + "/summary}\\clearpage\n"
		for _, figure := range w.glob(dir + "/figures/*.pdf") {
			body += `\noindent\includegraphics[width=\linewidth]{` + dir + "/figures/" + filepath.Base(figure) + "}\\par\n"
		}
	}
	for _, columns := range []string{"onecolumn", "twocolumn"} {
		w.write("paper.tex", `\documentclass[`+columns+`]{article}\usepackage{booktabs,graphicx}\begin{document}`+body+`\end{document}`)
		log, err := w.command(pdflatex, "-interaction=nonstopmode", "paper.tex").CombinedOutput()
		if faults := regexp.MustCompile(`(?m)^!.*|Overfull.*|Float too large.*`).FindAll(log, -1); err != nil || faults != nil {
			t.Errorf("%s: %v %q", columns, err, faults)
		}
	}
}

func TestFiguresSayWhatTheyShowAndStaySmall(t *testing.T) {
	w := newWorkspace(t)
	w.write("long.csv", w.run("generate", "--assets", "2", "--periods", "200000", "--kind", "relatives"))
	w.run("--data", "long.csv", "-s", "eg,olmar", "--fee", "1bp", "--format", "svg", "--out", "out")
	for _, path := range w.glob("out/figures/*") {
		text := w.read(path)
		if len(text) > 150_000 || xml.Unmarshal([]byte(text), new(struct{})) != nil || !strings.Contains(text, "long.csv") {
			t.Errorf("%s has %d bytes, is not XML, or does not name its data", path, len(text))
		}
	}
	for _, want := range []string{">Period<", ">Wealth, from 1 (log scale)<", ">olmar<", "fee of 1"} {
		if !strings.Contains(w.read("out/figures/wealth.svg"), want) {
			t.Errorf("wealth.svg lacks %s", want)
		}
	}
}

func TestFiguresOfOddMarketsAreDrawn(t *testing.T) {
	w := newWorkspace(t)
	for _, rows := range []string{"1.1,1\n", "1,1\n1,1\n1,1\n", "1.1,0.9\n0,0\n1,1\n", "0,0\n", strings.Repeat("1e300,1e-300\n", 5)} {
		w.write("in.csv", "é€,株\n"+rows)
		for _, command := range []string{"-s default", "sweep -s olmar:window=2/3:eps=2/3", "compare --data other.csv"} {
			w.write("other.csv", w.read("in.csv"))
			w.run(append(strings.Fields(command), "--data", "in.csv", "--kind", "relatives", "--format", "svg,pdf", "--out", "out")...)
			figures, _ := filepath.Glob(filepath.Join(w.dir, "out/figures/*.svg"))
			for _, path := range figures {
				if regexp.MustCompile(`NaN|Inf`).MatchString(w.read(path)) {
					t.Errorf("%s on %q: %s is not finite", command, rows, filepath.Base(path))
				}
			}
		}
	}
}

func TestFiguresAreReplacedAndRemovedLikeOtherFiles(t *testing.T) {
	w := newWorkspace(t)
	args := []string{"--data", examplePrices(), "-s", "eg", "--out", "out", "--format"}
	w.run(append(args, "svg")...)
	w.run(append(args, "svg")...)
	w.run(append(args, "csv")...)
	if _, err := os.Stat(filepath.Join(w.dir, "out/figures")); err == nil {
		t.Error("the earlier figures are left")
	}
	w.run(append(args, "svg")...)
	w.write("out/figures/wealth.svg", "retouched")
	_, message, err := w.try(append(args, "svg")...)
	if err == nil || !strings.Contains(message, "has been changed") || strings.Contains(message, "Read ") {
		t.Errorf("got %v: %s", err, message)
	}
	w.run(append(args, "csv")...)
	if w.read("out/figures/wealth.svg") != "retouched" {
		t.Error("the user's figure is lost")
	}
}

func TestWindowsAndMonthsFollowFromWealth(t *testing.T) {
	w := newWorkspace(t)
	w.run("--data", examplePrices(), "-s", "olmar", "--score-from", "2020-06",
		"--window", "a=2021-03..2021-03", "--window", "early=..2020-07-15", "--out", "out")
	wealth := map[string]float64{}
	for _, row := range w.records(w.read("out/wealth.csv")) {
		wealth[row["date"]] = w.float(row["olmar"])
	}
	march := wealth["2021-03-31"] / wealth["2021-02-26"]
	for _, row := range w.records(w.read("out/windows.csv")) {
		if row["strategy"] == "olmar" {
			want := map[string]float64{"a 2021-03-01 2021-03-31": march, "early 2020-06-01 2020-07-15": wealth["2020-07-15"]}
			w.near(row["window"], row["final_wealth"], want[row["window"]+" "+row["from"]+" "+row["to"]], 1e-12)
		}
	}
	w.near("March", w.records(w.read("out/monthly.csv"))[9]["olmar"], march-1, 1e-12)

	w.write("in.csv", "A,B\n2,2\n3,3\n5,5\n7,7\n")
	w.run("--data", "in.csv", "--kind", "relatives", "--from", "2", "--window", "3..4", "--out", "out")
	w.near("periods 3 and 4", w.records(w.read("out/windows.csv"))[0]["final_wealth"], 35, 1e-12)
	for _, bad := range []string{"a=9..12", "a=3..2", "a=2020-01", "a=", "=1"} {
		_, message, err := w.try("--data", "in.csv", "--kind", "relatives", "--window", bad)
		if err == nil || !strings.Contains(message, "--window") {
			t.Errorf("%s: got %v: %s", bad, err, message)
		}
	}
}

// A copy of each page gets a script that reports to Firefox's standard output.
func TestThePagesInFirefox(t *testing.T) {
	firefox, w := testenv.Program(t, "firefox-esr"), newWorkspace(t)
	const reporter = `<head><script>
		addEventListener("error", (event) => dump("FAULT " + event.message + "\n"));
		addEventListener("unhandledrejection", (event) => dump("FAULT " + event.reason + "\n"));
		addEventListener("load", () => {
			const boxes = [...document.querySelectorAll(".drawing")];
			for (const box of boxes) box.dispatchEvent(new KeyboardEvent("keydown", { key: "End" }));
			dump("DRAWN " + (boxes.length > 0 && boxes.every((box) => box.querySelector("canvas")) &&
			!document.getElementById("tooltip").hidden) + "\n");
		});</script>`
	var frames string
	dirs := w.everyReport("html")
	for _, dir := range dirs {
		w.write(dir+".html", strings.Replace(w.read(dir+"/report.html"), "<head>", reporter, 1))
		frames += `<iframe width="1200" src="` + dir + `.html"></iframe>`
	}
	w.write("all.html", frames)
	w.write("user.js", `user_pref("browser.dom.window.dump.enabled", true);`)
	cmd := w.command(firefox, "--headless", "--offline", "--no-remote", "--profile", w.dir, "--screenshot",
		filepath.Join(w.dir, "all.png"), "file://"+filepath.Join(w.dir, "all.html"))
	cmd.Env = append(os.Environ(), "HOME="+w.dir)
	output, err := cmd.CombinedOutput()
	if err != nil || strings.Contains(string(output), "FAULT") || strings.Count(string(output), "DRAWN true") != len(dirs) {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestAFigureOfOneStrategyShowsTheWinnerThoughTheBenchmarkIsAhead(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", w.run("generate", "--periods", "100"))
	w.run("--data", "in.csv", "-s", "olmar", "--fee", "5%", "--format", "svg")
	for _, name := range []string{"weights", "months"} {
		if !strings.Contains(w.read("backtest-report/figures/"+name+".svg"), ": olmar") {
			t.Errorf("the figure %s is not of olmar", name)
		}
	}
}
