//go:build unix

package main

import (
	_ "embed"
	"fmt"
	"os"
	"time"
)

//go:embed function.py
var functionScript string

// function compares the time that a Python function adds to each period with that of a program in the earlier release.
func (b *bench) function(released string, nyse input) {
	if b.python == "" {
		return
	}
	const program = ` -uc 'import json, sys
for line in sys.stdin: n = len(json.loads(line)["assets"]); print(json.dumps([1 / n] * n))'`
	var added time.Duration
	must(fmt.Sscan(execute(b.python, "-c", functionScript, b.path("backtest"), nyse.path).output, &added))
	withProgram := b.leastCost(released, "--data", nyse.path, "-s", "crp", "--exec", b.python+program).wall
	before := withProgram - b.leastCost(released, "--data", nyse.path, "-s", "crp").wall
	relative("a Python function's periods, over those of `--exec` at "+firstRelease, nyse.name, added, before, 2.0/3)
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
	target("reading CSV on one core, over pyarrow's time at "+throughput(peerReading), wide.name, throughput(reading),
		float64(reading)/float64(peerReading), 0.5, " x")
	target("`solve`, over pyarrow and SciPy's "+milliseconds(peerSolve), wide.name, "", float64(solve)/float64(peerSolve), 0.5, " x")
	target("the solver alone, over SciPy's "+milliseconds(peerSolver), nyse.name, "", float64(solver)/float64(peerSolver), 0.5, " x")
}
