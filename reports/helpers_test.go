package reports

import (
	"cmp"
	"context"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/reports/output"
	"example.com/backtest/strategies"
)

var allFormats = []Format{HTML, CSV, JSON, Markdown, LaTeX}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// relatives returns an undated market of the given rows.
func relatives(assets []string, cells ...float64) *data.Market {
	return &data.Market{Assets: assets, Relatives: cells, PeriodsPerYear: 252}
}

func synthetic(tb testing.TB, model string, assets, periods int) *data.Market {
	tb.Helper()
	m, err := data.Generate(data.Synthetic{Model: model, Assets: assets, Periods: periods, Seed: 1})
	check(tb, err)
	return m
}

// play runs some specs, with bah as the benchmark unless the options name another.
func play(tb testing.TB, m *data.Market, specs string, o engine.Options) *engine.Result {
	tb.Helper()
	entries, err := strategies.Builtin().Entries(specs)
	check(tb, err)
	if o.Benchmark == "" {
		o.Benchmark = "bah"
	}
	if o.Benchmark == "bah" && !slices.ContainsFunc(entries, func(e engine.Entry) bool { return e.Label == "bah" }) {
		entries = append(entries, engine.BuyAndHold())
	}
	result, err := engine.Run(tb.Context(), m, entries, o)
	check(tb, err)
	return result
}

func writeTo(tb testing.TB, dir string, run Run, formats ...Format) {
	tb.Helper()
	folder, err := OpenFolder(dir, nil, formats...)
	check(tb, err)
	defer folder.Discard()
	check(tb, New(run).Write(tb.Context(), folder, formats))
	check(tb, folder.Commit())
}

// written returns a new folder that holds the run's report.
func written(tb testing.TB, run Run, formats ...Format) string {
	tb.Helper()
	dir := tb.TempDir()
	writeTo(tb, dir, run, formats...)
	return dir
}

// A report is any of the package's.
type report interface {
	Write(context.Context, *output.Folder, []Format) error
}

// published returns a new folder that holds a report.
func published(tb testing.TB, r report, formats ...Format) string {
	tb.Helper()
	dir := tb.TempDir()
	folder, err := OpenFolder(dir, nil)
	check(tb, err)
	check(tb, cmp.Or(r.Write(tb.Context(), folder, formats), folder.Commit()))
	return dir
}

func readFile(tb testing.TB, dir, name string) string {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	check(tb, err)
	return string(text)
}

// readCSV returns a file's columns by their names.
func readCSV(tb testing.TB, dir, name string) map[string][]string {
	tb.Helper()
	file, err := os.Open(filepath.Join(dir, name))
	check(tb, err)
	defer func() { check(tb, file.Close()) }()
	rows, err := csv.NewReader(file).ReadAll()
	check(tb, err)
	columns := map[string][]string{}
	for _, row := range rows[1:] {
		for i, cell := range row {
			columns[rows[0][i]] = append(columns[rows[0][i]], cell)
		}
	}
	return columns
}

func number(tb testing.TB, text string) float64 {
	tb.Helper()
	x, err := strconv.ParseFloat(text, 64)
	check(tb, err)
	return x
}
