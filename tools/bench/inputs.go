//go:build unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/strategies"
)

// An input is a file of relatives, with the yardstick's time for each of its strategies on it.
type input struct {
	name, path      string
	assets, periods int
	yardstick       map[string]time.Duration
}

// y is the unit of most targets.
func (in input) y() float64 { return float64(in.yardstick["ogd"]) }

func (b *bench) measured(name, path string, assets, periods int) input {
	in := input{name, path, assets, periods, map[string]time.Duration{}}
	repeat(func() {
		for line := range strings.Lines(execute(b.path("yardstick"), path).output) {
			cells := strings.Split(line, ",")
			took := time.Duration(must(strconv.ParseFloat(cells[1], 64)) * float64(assets*periods))
			in.yardstick[cells[0]] = min(took, cmp.Or(in.yardstick[cells[0]], took))
		}
	})
	return in
}

func (b *bench) generate(model string, kind data.Kind, assets, periods int) string {
	path := b.path(fmt.Sprintf("%s-%v-%d-%d.csv", model, kind, assets, periods))
	file := must(os.Create(path))
	market := data.Synthetic{Model: model, Assets: assets, Periods: periods, Seed: b.seed}
	check(cmp.Or(data.WriteSynthetic(file, market, kind), file.Close()))
	return path
}

func (b *bench) synthetic(name string, assets, periods int) input {
	return b.measured(name, b.generate("gbm", data.Relatives, assets, periods), assets, periods)
}

func load(path string, jobs int) *data.Market {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(jobs)) // 0 changes nothing
	m, _, err := data.Load(context.Background(), []string{path}, data.Options{SkipHash: true})
	check(err)
	return m
}

func entries(specs string) []engine.Entry { return must(strategies.Builtin().Entries(specs)) }

func playTime(m *data.Market, spec string) time.Duration {
	sim, entry := must(engine.NewSimulator(m, engine.Rules{})), entries(spec)[0]
	return fastest(func() { must(sim.Play(context.Background(), entry, engine.Recording{})) })
}
