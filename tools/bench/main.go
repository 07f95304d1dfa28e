//go:build unix

// Command bench times the product, against its targets; docs/performance.md keeps the main figures. Run it
// from the repository's top folder, on an idle Linux or macOS machine with a C compiler and git.
//
//	go run ./tools/bench [-only SECTIONS] [-seed N] [-python PATH] [-polars PATH]
//	go run -tags purego ./tools/bench    (the plain Go path)
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/backtest/internal/vec"
)

// A bench holds what the sections share.
type bench struct {
	reference, python, polars string
	seed                      uint64
	dir                       string // for programs, inputs and reports
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.reference, "reference", "../shared", "the folder with baseline/yardstick.c and datasets")
	flag.StringVar(&b.python, "python", "", "a Python with pandas, pyarrow and SciPy, to time those too")
	flag.StringVar(&b.polars, "polars", "", "a Python with Polars and pyarrow, to set reading against")
	flag.Uint64Var(&b.seed, "seed", 2027, "the seed of the synthetic inputs")
	// A child process's peak memory includes that of this one, so the sections that make this one large come last.
	names := []string{"reading", "market", "scaling", "regressions", "waits", "targets", "signals", "features"}
	sections := []func(){b.reading, b.wholeMarket, b.scaling, b.regressions, b.waits, b.targets, b.signals, b.features}
	only := flag.String("only", strings.Join(names, ","), "the sections to run")
	flag.Parse()
	chosen := strings.Split(*only, ",")
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			log.Fatalf("there is no section %q; choose from %s", name, strings.Join(names, ", "))
		}
	}

	b.dir = must(os.MkdirTemp("", "backtest-bench"))
	b.build()
	for i, name := range names {
		if slices.Contains(chosen, name) {
			began := time.Now()
			sections[i]()
			fmt.Printf("\nThe section %s took %s.\n\n", name, time.Since(began).Round(time.Second))
		}
	}
	check(os.RemoveAll(b.dir))
}

// A figure from a failed step would mean nothing, so any failure ends the program.
func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func buildTags() string {
	if vec.Width > 1 {
		return ""
	}
	return "purego"
}

func (b *bench) build() {
	execute("go", "build", "-trimpath", "-tags", buildTags(), "-o", b.path("backtest"), "./cmd/backtest")
	source := filepath.Join(b.reference, "baseline", "yardstick.c")
	execute("cc", "-O3", "-march=native", "-ffast-math", source, "-lm", "-o", b.path("yardstick"))
}

// These are the commits that some targets are relative to.
const firstRelease, lastRelease = "7f8652b", "56e6edb"

// buildRelease returns the command as it was at a commit.
func (b *bench) buildRelease(commit string) string {
	source, program := b.path(commit), b.path("backtest-"+commit)
	check(os.MkdirAll(source, 0o755))
	execute("git", "archive", "-o", source+".tar", commit)
	execute("tar", "-xf", source+".tar", "-C", source)
	execute("go", "build", "-C", source, "-trimpath", "-tags", buildTags(), "-o", program, "./cmd/backtest")
	return program
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func header(titles ...string) {
	row(titles...)
	row(append([]string{"---"}, slices.Repeat([]string{"---:"}, len(titles)-1)...)...)
}

// rounded keeps three digits, and all those before the point.
func rounded(x float64) string {
	if x >= 100 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

func milliseconds(d time.Duration) string { return rounded(float64(d)/1e6) + " ms" }
