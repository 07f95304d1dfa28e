//go:build unix

package main

import (
	"strings"

	"example.com/backtest/data"
	"example.com/backtest/strategies"
)

// waits times the longest jobs of the last release.
func (b *bench) waits() {
	released, sp431 := b.buildRelease(lastRelease), b.sp431()
	targetsHeader()
	for _, rule := range []string{"hrp", "risk-parity", "min-variance", "max-diversification", "inverse-volatility"} {
		sp431.target("`"+rule+"` with `--rebalance 21`", b.backtest("--data", sp431.path, "-s", rule, "--rebalance", "21").wall, 200)
	}
	const meanVariance = "mean-variance:window=252:gamma=50"
	sp431.target("`"+meanVariance+"`", b.backtest("--data", sp431.path, "-s", meanVariance).wall, 450)

	faster := func(work, data string, times float64, args ...string) {
		now, then := b.sideBySide(released, args...)
		relative(work+", over the "+milliseconds(then.wall)+" of "+lastRelease, data, now.wall, then.wall, 1/times)
	}
	faster("the default run with `--capital 1e7`", "sp431, as prices", 3, "--data", b.asPrices(sp431), "--capital", "1e7")
	faster("the default run", "1,000,000 x 7, with listings", 1.7, "--data", b.generate("listings", data.Prices, 7, 1_000_000))
	faster("the default run", "1,000,000 x 50", 1.7, "--data", b.generate("gbm", data.Relatives, 50, 1_000_000))
	catalogue := strategies.Builtin()
	catalogue.GroupAsIn(2)
	var labels []string
	for _, entry := range must(catalogue.Entries("all")) {
		labels = append(labels, entry.Label)
	}
	all := strings.Join(labels, ",")
	faster("`-s all`, with that release's strategies", "NYSE-O", 1.5, "--data", b.dataset("nyse-o.csv"), "-s", all)
}

// regressions sets the CPU time of short runs and of sweeps against that of the last release.
func (b *bench) regressions() {
	released, nyse, wide := b.buildRelease(lastRelease), b.dataset("nyse-o.csv"), b.generate("gbm", data.Relatives, 500, 5000)
	targetsHeader()
	for _, job := range []struct{ data, path, command string }{
		{"NYSE-O", nyse, "-s default"},
		{"NYSE-O", nyse, "-s default --fee 10bp"},
		{"NYSE-O", nyse, "sweep -s ogd:scale=0.9..1.1@400 --no-validate"},
		{"NYSE-O", nyse, "sweep -s ogd:scale=0.9..1.1@400 --no-validate --fee 10bp --delay 1"},
		{"NYSE-O", nyse, "sweep -s olmar:eps=9..11@400"},
		{"NYSE-O", nyse, "sweep -s olmar:eps=9..11@400 --fee 10bp --delay 1"},
		{"wide", wide, "-s default"},
		{"wide", wide, "solve"},
		{"wide", wide, "sweep -s ogd:scale=0.9..1.1@80 --no-validate"},
	} {
		now, then := b.sideBySide(released, append(strings.Fields(job.command), "--data", job.path)...)
		relative("`"+job.command+"`, over the "+milliseconds(then.cpu)+" of "+lastRelease, job.data, now.cpu, then.cpu, 1)
	}
}
