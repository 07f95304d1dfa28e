//go:build unix

package main

import (
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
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

func (b *bench) dataset(name string) string { return filepath.Join(b.reference, "datasets", name) }

// sp431 unpacks 2,516 days of 431 stocks, and says what Y is on them.
func (b *bench) sp431() input {
	path := b.path("sp431.csv")
	writeFile(path, func(w io.Writer) {
		packed := must(os.Open(b.dataset("sp431.csv.gz")))
		_, err := io.Copy(w, must(gzip.NewReader(packed)))
		check(cmp.Or(err, packed.Close()))
	})
	in := b.measured("sp431", path, 431, 2516)
	fmt.Printf("Y is %s on sp431.\n\n", milliseconds(in.yardstick["ogd"]))
	return in
}

// asPrices writes a file of relatives as prices that start at 50.
func (b *bench) asPrices(in input) string {
	m, path := load(in.path, 0), b.path("prices.csv")
	writeFile(path, func(w io.Writer) {
		fmt.Fprintln(w, strings.Join(m.Assets, ","))
		prices, cells := slices.Repeat([]float64{50}, in.assets), make([]string, in.assets)
		for row := range slices.Chunk(slices.Concat(slices.Repeat([]float64{1}, in.assets), m.Relatives), in.assets) {
			for i, relative := range row {
				prices[i] *= relative
				cells[i] = strconv.FormatFloat(prices[i], 'f', 4, 64)
			}
			fmt.Fprintln(w, strings.Join(cells, ","))
		}
	})
	return path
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
