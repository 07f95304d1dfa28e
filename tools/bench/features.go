//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"example.com/backtest/data"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/simplex"
)

// A shape is an input for the table of features, in every form that a feature needs.
type shape struct {
	input
	prices, listings string
}

func (b *bench) features() {
	var shapes []shape
	titles := []string{"work"}
	for _, size := range [][2]int{{23, 1900}, {3000, 1100}, {7, 1_000_000}} {
		assets, periods := size[0], size[1]
		in := b.synthetic(fmt.Sprintf("%d x %d", periods, assets), assets, periods)
		prices := b.generate("gbm", data.Prices, assets, periods)
		listings := b.generate("listings", data.Prices, assets, periods)
		shapes = append(shapes, shape{in, prices, listings})
		titles = append(titles, in.name)
	}
	header(titles...)
	measure := func(work string, took func(shape) time.Duration) {
		cells := []string{work}
		for _, s := range shapes {
			t := took(s)
			cells = append(cells, fmt.Sprintf("%s, %s Y", milliseconds(t), rounded(float64(t)/s.y())))
		}
		row(cells...)
	}
	command := func(work string, args func(shape) []string) {
		measure(work, func(s shape) time.Duration { return b.backtest(args(s)...).wall })
	}

	// The cheapest command there is leaves little but the reading.
	read := func(path string) []string { return []string{"next", "-s", "bah", "--data", path} }
	command("read relatives", func(s shape) []string { return read(s.path) })
	command("read dated prices", func(s shape) []string { return read(s.prices) })
	for _, form := range layouts {
		command("read "+form.name, func(s shape) []string { return read(b.rewrite(s.prices, form)) })
	}
	command("the default run", func(s shape) []string { return []string{"--data", s.prices} })
	command("the same as assets list and delist", func(s shape) []string { return []string{"--data", s.listings} })
	for _, flags := range []string{
		"--fee 10bp --rebalance weekly --delay 1", "-s ogd --format csv", "-s ogd --format html", "-s ogd --format json,markdown,latex",
		"-s ogd --save-weights", "-s ogd --capital 1000000 --rebalance monthly",
		"solve", "next -s ogd --capital 1000000", "sweep -s eg:eta=0.01..1@50",
		"--max-weight 20% --fee 10bp", "--switches 5", "--format svg,pdf", "sweep -s eg:eta=0.01..1@50 --train 200 --test 50",
	} {
		command("`"+flags+"`", func(s shape) []string { return append(strings.Fields(flags), "--data", s.prices) })
	}
	command("`next --weights`", func(s shape) []string {
		return []string{"next", "--data", s.prices, "--weights", b.savedWeights(s.prices)}
	})
	command("`next --exec`, never trading again", func(s shape) []string {
		first := "[1" + strings.Repeat(",0", s.assets-1) + "]"
		return []string{"next", "--data", s.prices, "--exec", `python3 -uc 'import sys
for i, _ in enumerate(sys.stdin): print("null" if i else "` + first + `")'`}
	})

	library := func(name string, call func(*data.Market)) {
		measure("`"+name+"`", func(s shape) time.Duration {
			m := load(s.path, 0)
			return fastest(func() { call(m) })
		})
	}
	measure("`data.Load`", func(s shape) time.Duration { return fastest(func() { load(s.path, 0) }) })
	library("simplex.LogOptimal", func(m *data.Market) { simplex.LogOptimal(m.Relatives, len(m.Assets)) })
	measure("`Simulator.Play` of `ogd`", func(s shape) time.Duration { return playTime(load(s.path, 0), "ogd") })
	library("hindsight.Run", func(m *data.Market) {
		must(hindsight.Run(context.Background(), m, entries("default"), hindsight.Options{}))
	})
}

// savedWeights returns a file of ogd's weights.
func (b *bench) savedWeights(prices string) string {
	execute(b.path("backtest"), "--data", prices, "-s", "ogd", "--save-weights", "--format", "json", "--out", b.path("report"))
	all := must(os.ReadFile(b.path("report/weights.csv")))
	check(os.WriteFile(b.path("ogd.csv"), all[:bytes.Index(all, []byte("\nbah,"))+1], 0o644))
	return b.path("ogd.csv")
}
