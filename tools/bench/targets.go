//go:build unix

package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"example.com/backtest/data"
	"example.com/backtest/simplex"
)

func targetsHeader() { header("work", "data", "measured", "ratio", "target", "met") }

func target(work, data, measured string, ratio, most float64, unit string) {
	verdict := "yes"
	if ratio > most {
		verdict = "**no**"
	}
	row(work, data, measured, rounded(ratio)+unit, rounded(most)+unit, verdict)
}

func relative(work, data string, took, other time.Duration, most float64) {
	target(work, data, milliseconds(took), float64(took)/float64(other), most, " x")
}

func (in input) target(work string, took time.Duration, most float64) {
	target(work, in.name, milliseconds(took), float64(took)/in.y(), most, " Y")
}

func (b *bench) targets() {
	released := b.buildRelease(firstRelease)
	million := b.generate("gbm", data.Relatives, 50, 1_000_000)
	long := b.backtest("--data", million)
	nyse := b.measured("NYSE-O", b.dataset("nyse-o.csv"), 36, 5651)
	wide := b.synthetic("wide", 500, 5000)
	fmt.Printf("Y is %s on NYSE-O and %s on wide.\n\n", milliseconds(nyse.yardstick["ogd"]), milliseconds(wide.yardstick["ogd"]))
	targetsHeader()

	free := b.backtest("--data", nyse.path).wall
	nyse.target("the default run", free, 110)
	relative("the same with `--fee 10bp`, over without", nyse.name, b.backtest("--data", nyse.path, "--fee", "10bp").wall, free, 2.5)
	compare := []string{"compare", "--format", "html,csv,json,markdown,latex"}
	for _, name := range []string{"djia", "msci", "nyse-n", "nyse-o", "sp500", "tse"} {
		compare = append(compare, "--data", b.dataset(name+".csv"))
	}
	relative("`compare` in every format, over the default run on NYSE-O", "the six data sets", b.backtest(compare...).wall, free, 8)
	complete := b.backtest("--data", wide.path).wall
	wide.target("the default run", complete, 70)
	changing := b.backtest("--data", b.generate("listings", data.Relatives, 500, 5000)).wall
	relative("the same, as assets list and delist", "wide", changing, complete, 2)
	first := b.leastCost(released, "--data", million).wall
	relative("the default run, over that of "+firstRelease, "1,000,000 x 50", long.wall, first, 1/2.5)
	target("its peak memory, over the matrix's", "1,000,000 x 50", rounded(long.peak/1e6)+" MB", long.peak/400e6, 2.5, " x")
	solve := b.backtest("solve", "--data", wide.path).wall
	wide.target("`solve`", solve, 25)

	m := load(nyse.path, 0)
	solver := fastest(func() { simplex.LogOptimal(m.Relatives, nyse.assets) })
	reading := fastest(func() { load(wide.path, 1) })
	nyse.target("the solver alone", solver, 4)
	b.peers(nyse, wide, reading, solve, solver)
	b.sweepTargets(nyse, wide)
	b.frictionTargets(nyse)
	for _, s := range []struct {
		spec string
		most float64
	}{{"cwmr", 20}, {"ons", 60}, {"rmr", 100}} {
		nyse.target("`"+s.spec+"` alone", playTime(m, s.spec), s.most)
	}
	for _, s := range []struct {
		spec string
		most float64
	}{
		{"up", 1200}, {"anticor", 1500}, {"ftl", 1500}, {"corn", 3000},
		{"corn-u", 120_000}, {"corn-k", 120_000}, {"bk", 120_000}, {"bnn", 120_000},
	} {
		nyse.target("a run of `"+s.spec+"`", b.backtest("--data", nyse.path, "-s", s.spec).wall, s.most)
	}
	b.function(released, nyse)
	b.heavyTargets(released, nyse, wide)
}

func (b *bench) heavyTargets(released string, nyse, wide input) {
	nyse.target("`-s all`", b.backtest("--data", nyse.path, "-s", "all").wall, 15_000)
	anticor := []string{"--data", wide.path, "-s", "anticor"}
	now, then := b.sideBySide(released, anticor...)
	relative("`anticor`, over that of "+firstRelease, wide.name, now.wall, then.wall, 1.0/3)
	for _, assets := range []int{2000, 4000} {
		took := b.backtest("--data", b.generate("gbm", data.Relatives, assets, 80), "-s", "min-variance").wall
		target("`min-variance`", fmt.Sprint("80 x ", assets), milliseconds(took), float64(took)/wide.y(), 600, " Y of wide")
	}
}

// setting returns the CPU time that each of many settings adds to a sweep.
func (b *bench) setting(path, around string, settings int, flags ...string) time.Duration {
	cpu := func(settings int) time.Duration {
		command := []string{"sweep", "--data", path, "--no-validate", "--jobs", "1", "-s", fmt.Sprint(around, "@", settings)}
		return b.backtest(append(command, flags...)...).cpu
	}
	return (cpu(1+settings) - cpu(1)) / time.Duration(settings)
}

// frictionTargets times settings that pay fees and trade late, and then have limits or impact too.
func (b *bench) frictionTargets(nyse input) {
	m := load(nyse.path, 0)
	volumes := b.path("volumes.csv")
	writeFile(volumes, func(w io.Writer) {
		fmt.Fprintln(w, strings.Join(m.Assets, ","))
		fmt.Fprint(w, strings.Repeat("1e9"+strings.Repeat(",1e9", nyse.assets-1)+"\n", nyse.periods))
	})
	frictions := []string{"--fee", "10bp", "--delay", "1"}
	for _, s := range []struct {
		name, around string
		most         float64
	}{{"ogd", "ogd:scale=0.9..1.1", 1.6}, {"olmar", "olmar:eps=9..11", 1.3}} {
		each := b.setting(nyse.path, s.around, 400, frictions...)
		relative("a setting of `"+s.name+"` with `--fee 10bp --delay 1`, over the yardstick's", nyse.name, each, nyse.yardstick[s.name],
			s.most)
		for _, flags := range [][]string{{"--max-weight", "10%"}, {"--impact", "1", "--aum", "1e6", "--volumes", volumes}} {
			with := b.setting(nyse.path, s.around, 400, slices.Concat(frictions, flags)...)
			relative("the same with `"+strings.Join(flags[:2], " ")+"`, over without", nyse.name, with, each, 3)
		}
	}
}

func (b *bench) sweepTargets(nyse, wide input) {
	grids := []string{"ogd:scale=0.9..1.1", "ftrl:scale=0.9..1.1", "eg:eta=0.04..0.06", "pamr:eps=0.4..0.6", "olmar:eps=9..11"}
	for _, on := range []struct {
		input
		settings int
	}{{nyse, 400}, {wide, 80}} {
		for _, around := range grids {
			name, _, _ := strings.Cut(around, ":")
			each := b.setting(on.path, around, on.settings)
			relative("a setting of `"+name+"`, over the yardstick's", on.name, each, on.yardstick[name], 1)
		}
	}
	sweep := func(flags ...string) time.Duration {
		return b.backtest(append([]string{"sweep", "--data", nyse.path, "-s", "olmar:window=3..27:eps=1..100@400log"}, flags...)...).wall
	}
	one, two, validated := sweep("--no-validate", "--jobs", "1"), sweep("--no-validate", "--jobs", "2"), sweep("--jobs", "2")
	relative("10,000 `olmar` settings, two cores over one", nyse.name, two, one, 1/1.8)
	relative("the same with validation, over without", nyse.name, validated, two, 2)
}
