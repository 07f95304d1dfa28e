//go:build unix

package main

import (
	"cmp"
	"compress/gzip"
	_ "embed"
	"fmt"
	"io"
	"os"
	"time"

	"example.com/backtest/data"
)

//go:embed reading.py
var readingScript string

// reading sets the command against Polars, on a wide table and on a whole market.
func (b *bench) reading() {
	targetsHeader()
	wide := b.generate("gbm", data.Relatives, 500, 5000)
	writeFile(wide+".gz", func(w io.Writer) {
		compressed, plain := gzip.NewWriter(w), must(os.Open(wide))
		must(io.Copy(compressed, plain))
		check(cmp.Or(compressed.Close(), plain.Close()))
	})
	b.read("wide, CSV", wide, 0.7)
	b.read("wide, gzip", wide+".gz", 1.6)
	b.readParquet("wide", wide, 1.5, 4)

	universe, _ := b.universe()
	polars := b.read("universe, CSV", universe, 1.5)
	run := b.backtest("--data", universe)
	overPolars("the default run", "universe, CSV", run.wall, polars, 5)
	peakTarget("its peak memory", "universe, CSV", run, 800)
	b.readParquet("universe", universe, 4, 4)
	peakTarget("the default run's peak memory", "30 x 30,000", b.backtest("--data", b.generate("gbm", data.Prices, 30_000, 30)), 500)
}

// read times the cheapest command there is, which leaves little but the reading. It returns Polars's time, or 0.
func (b *bench) read(name, path string, most float64) (polars time.Duration) {
	if b.polars != "" {
		must(fmt.Sscan(execute(b.polars, "-c", readingScript, "time", path).output, &polars))
	}
	overPolars("reading", name, b.backtest("next", "-s", "bah", "--data", path).wall, polars, most)
	return polars
}

func (b *bench) readParquet(name, csv string, mostByPolars, mostByPyarrow float64) {
	if b.polars == "" {
		return
	}
	execute(b.polars, "-c", readingScript, "save", csv, b.path(name))
	b.read(name+", Parquet by pyarrow", b.path(name+"-pyarrow.parquet"), mostByPyarrow)
	b.read(name+", Parquet by Polars", b.path(name+"-Polars.parquet"), mostByPolars)
}

func overPolars(work, data string, took, polars time.Duration, most float64) {
	if polars == 0 {
		row(work, data, milliseconds(took), "needs -polars", rounded(most)+" x", "")
		return
	}
	target(work+", over Polars's "+milliseconds(polars), data, milliseconds(took), float64(took)/float64(polars), most, " x")
}

func peakTarget(work, data string, c cost, megabytes float64) {
	target(work, data, milliseconds(c.wall), c.peak/1e6, megabytes, " MB")
}
