//go:build unix

package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/backtest/data"
	"example.com/backtest/simplex"
)

func target(work, data, measured string, ratio, most float64, unit string) {
	verdict := "yes"
	if ratio > most {
		verdict = "**no**"
	}
	row(work, data, measured, rounded(ratio)+unit, rounded(most)+unit, verdict)
}

func (in input) target(work string, took time.Duration, most float64) {
	target(work, in.name, milliseconds(took), float64(took)/in.y(), most, " Y")
}

func (b *bench) targets() {
	long := b.backtest("--data", b.generate("gbm", data.Relatives, 50, 1_000_000))
	nyse, wide := b.measured("NYSE-O", filepath.Join(b.reference, "datasets", "nyse-o.csv"), 36, 5651), b.synthetic("wide", 500, 5000)
	fmt.Printf("Y is %s on NYSE-O and %s on wide.\n\n", milliseconds(nyse.yardstick["ogd"]), milliseconds(wide.yardstick["ogd"]))
	header("work", "data", "measured", "ratio", "target", "met")

	nyse.target("the default run", b.backtest("--data", nyse.path).wall, 200)
	complete := b.backtest("--data", wide.path).wall
	wide.target("the default run", complete, 500)
	changing := b.backtest("--data", b.generate("listings", data.Relatives, 500, 5000)).wall
	target("the same, as assets list and delist", "wide", milliseconds(changing), float64(changing)/float64(complete), 2, " x")
	target("its peak memory, over the matrix's", "1,000,000 x 50", rounded(long.peak/1e6)+" MB", long.peak/400e6, 2.5, " x")
	solve := b.backtest("solve", "--data", wide.path).wall
	wide.target("`solve`", solve, 25)

	m := load(nyse.path, 0)
	solver, reading := fastest(func() { simplex.LogOptimal(m.Relatives, nyse.assets) }), fastest(func() { load(wide.path, 1) })
	nyse.target("the solver alone", solver, 4)
	b.peers(nyse, wide, reading, solve, solver)
	b.sweepTargets(nyse, wide)
	for _, s := range []struct {
		spec string
		most float64
	}{{"cwmr", 20}, {"ons", 60}, {"rmr", 100}} {
		nyse.target("`"+s.spec+"` alone", playTime(m, s.spec), s.most)
	}
	for _, s := range []struct {
		spec string
		most float64
	}{{"up", 1200}, {"anticor", 1500}, {"ftl", 1500}, {"corn", 3000}, {"corn-u", 120_000}, {"corn-k", 120_000}, {"bk", 120_000}, {"bnn", 120_000}} {
		nyse.target("a run of `"+s.spec+"`", b.backtest("--data", nyse.path, "-s", s.spec).wall, s.most)
	}
}

func (b *bench) sweepTargets(nyse, wide input) {
	for _, on := range []struct {
		input
		settings int
		most     float64
	}{{nyse, 400, 2}, {wide, 80, 1.5}} {
		for _, around := range []string{"ogd:scale=0.9..1.1", "ftrl:scale=0.9..1.1", "eg:eta=0.04..0.06", "pamr:eps=0.4..0.6", "olmar:eps=9..11"} {
			cpu := func(settings int) time.Duration {
				return b.backtest("sweep", "--data", on.path, "--no-validate", "--jobs", "1", "-s", fmt.Sprint(around, "@", settings)).cpu
			}
			name, _, _ := strings.Cut(around, ":")
			each := (cpu(1+on.settings) - cpu(1)) / time.Duration(on.settings)
			target("a setting of `"+name+"`, over the yardstick's", on.name, milliseconds(each), float64(each)/float64(on.yardstick[name]), on.most, " x")
		}
	}
	sweep := func(flags ...string) time.Duration {
		return b.backtest(append([]string{"sweep", "--data", nyse.path, "-s", "olmar:window=3..27:eps=1..100@400log"}, flags...)...).wall
	}
	one, two, validated := sweep("--no-validate", "--jobs", "1"), sweep("--no-validate", "--jobs", "2"), sweep("--jobs", "2")
	target("10,000 `olmar` settings, two cores over one", nyse.name, milliseconds(two), float64(two)/float64(one), 1/1.8, " x")
	target("the same with validation, over without", nyse.name, milliseconds(validated), float64(validated)/float64(two), 2, " x")
}

//go:embed peers.py
var peersScript string

func (b *bench) peers(nyse, wide input, reading, solve, solver time.Duration) {
	throughput := func(took time.Duration) string {
		return rounded(float64(must(os.Stat(wide.path)).Size())/1e6/took.Seconds()) + " MB/s"
	}
	if b.python == "" {
		row("reading CSV on one core", wide.name, throughput(reading), "", "", "")
		return
	}
	var peerReading, peerSolve, peerSolver time.Duration
	must(fmt.Sscan(execute(b.python, "-c", peersScript, wide.path, nyse.path).output, &peerReading, &peerSolve, &peerSolver))
	target("reading CSV on one core, over pyarrow's time at "+throughput(peerReading), wide.name, throughput(reading), float64(reading)/float64(peerReading), 0.5, " x")
	target("`solve`, over pyarrow and SciPy's "+milliseconds(peerSolve), wide.name, "", float64(solve)/float64(peerSolve), 0.5, " x")
	target("the solver alone, over SciPy's "+milliseconds(peerSolver), nyse.name, "", float64(solver)/float64(peerSolver), 0.5, " x")
}
