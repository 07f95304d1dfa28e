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
	only := flag.String("only", "reading,targets,features,scaling", "the sections to run")
	flag.Parse()

	b.dir = must(os.MkdirTemp("", "backtest-bench"))
	b.build()
	// A child process's peak memory includes that of this one, so the sections that make this one large come last.
	for _, section := range []struct {
		name string
		run  func()
	}{{"reading", b.reading}, {"scaling", b.scaling}, {"targets", b.targets}, {"features", b.features}} {
		if slices.Contains(strings.Split(*only, ","), section.name) {
			section.run()
			fmt.Println()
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
	execute("go", "build", "-tags", buildTags(), "-o", b.path("backtest"), "./cmd/backtest")
	source := filepath.Join(b.reference, "baseline", "yardstick.c")
	execute("cc", "-O3", "-march=native", "-ffast-math", source, "-lm", "-o", b.path("yardstick"))
}

// release is the commit that some targets are relative to.
const release = "7f8652b"

// buildRelease returns the command as it was then.
func (b *bench) buildRelease() string {
	check(os.Mkdir(b.path("release"), 0o755))
	execute("git", "archive", "-o", b.path("release.tar"), release)
	execute("tar", "-xf", b.path("release.tar"), "-C", b.path("release"))
	execute("go", "build", "-C", b.path("release"), "-tags", buildTags(), "-o", b.path("released"), "./cmd/backtest")
	return b.path("released")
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
