//go:build unix

package main

import (
	"log"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A cost is what one run of a program took.
type cost struct {
	wall, cpu time.Duration
	peak      float64 // resident bytes
	output    string
}

func execute(program string, args ...string) cost {
	var stdout, stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	began := time.Now()
	if err := cmd.Run(); err != nil {
		log.Fatalf("%s %q: %v\n%s", program, args, err, &stderr)
	}
	wall, state := time.Since(began), cmd.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return cost{wall, state.UserTime() + state.SystemTime(), peak, stdout.String()}
}

// repeat calls try for about a second. It makes at least three calls, as the timing of Polars does, unless four seconds pass.
func repeat(try func()) {
	for began, tries := time.Now(), 0; time.Since(began) < time.Second || tries < 3 && time.Since(began) < 4*time.Second; tries++ {
		try()
	}
}

// backtest returns the least of each cost over repeated runs of the command.
func (b *bench) backtest(args ...string) cost { return b.leastCost(b.path("backtest"), args...) }

func (b *bench) leastCost(program string, args ...string) cost {
	least := unmeasured
	repeat(func() { b.try(&least, program, args) })
	return least
}

// sideBySide runs the command and a release in turns, so that a slow spell of the machine slows both.
func (b *bench) sideBySide(released string, args ...string) (now, then cost) {
	now, then = unmeasured, unmeasured
	for range 2 {
		repeat(func() {
			b.try(&now, b.path("backtest"), args)
			b.try(&then, released, args)
		})
	}
	return now, then
}

var unmeasured = cost{wall: math.MaxInt64, cpu: math.MaxInt64, peak: math.Inf(1)}

// try runs a program once, and lowers each of the least costs that it beats.
func (b *bench) try(least *cost, program string, args []string) {
	if args[0] != "solve" && args[0] != "next" {
		check(os.RemoveAll(b.path("report"))) // or else this run would pay for deleting the last one's files
		args = append(slices.Clip(args), "--out", b.path("report"))
	}
	c := execute(program, args...)
	*least = cost{min(least.wall, c.wall), min(least.cpu, c.cpu), min(least.peak, c.peak), c.output}
}

// fastest returns the least time that a call of the library takes.
func fastest(call func()) time.Duration {
	least := time.Duration(math.MaxInt64)
	repeat(func() {
		began := time.Now()
		call()
		least = min(least, time.Since(began))
	})
	return least
}
