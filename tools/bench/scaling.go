//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"example.com/backtest/data"
	"example.com/backtest/strategies"
)

// scaling shows what ten times the periods, and ten times the assets, do to each strategy's run.
func (b *bench) scaling() {
	const assets, periods = 30, 1500
	sizes := []string{
		b.generate("gbm", data.Relatives, assets, periods),
		b.generate("gbm", data.Relatives, assets, 10*periods),
		b.generate("gbm", data.Relatives, 10*assets, periods),
	}
	header("strategy", "cost per period", fmt.Sprintf("%d x %d", periods, assets), "10 x periods", "10 x assets", "peak MB at each")
	for _, d := range strategies.Builtin().Definitions() {
		spec := d.Name
		switch d.Experts {
		case strategies.OneExpert:
			spec += "(eg)"
		case strategies.OneSignal:
			spec += "(past-return)"
		}
		var costs []cost
		var peaks []string
		for _, path := range sizes {
			c := execute(b.path("backtest"), "--data", path, "-s", spec, "--format", "json", "--out", b.path("report"))
			c.wall = ownTime(b.path("report/run.json"))
			costs = append(costs, c)
			peaks = append(peaks, strconv.Itoa(int(c.peak/1e6)))
		}
		growth := func(size int) string { return fmt.Sprintf("%.1f x", float64(costs[size].wall)/float64(costs[0].wall)) }
		row("`"+d.Name+"`", d.Cost, milliseconds(costs[0].wall), growth(1), growth(2), strings.Join(peaks, ", "))
	}
}

// ownTime returns the time that a run's first strategy took, with its scenarios.
func ownTime(path string) time.Duration {
	var run struct{ Strategies []struct{ Seconds float64 } }
	check(json.Unmarshal(must(os.ReadFile(path)), &run))
	return time.Duration(run.Strategies[0].Seconds * 1e9)
}
