package main

import (
	"io"
	"os"
	"strings"
	"testing"
)

// BenchmarkCommand runs, in this process, the command line in BACKTEST_ARGS or else the default run on
// the example, so that a whole job can be profiled.
func BenchmarkCommand(b *testing.B) {
	args := strings.Fields(os.Getenv("BACKTEST_ARGS"))
	if len(args) == 0 {
		args = []string{"--data", examplePrices(), "--out", b.TempDir()}
	}
	collectLazily()
	for b.Loop() {
		var stderr strings.Builder
		if execute(b.Context(), args, nil, io.Discard, &stderr) != 0 {
			b.Fatal(&stderr)
		}
	}
}
