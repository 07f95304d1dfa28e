// Package reporttest helps the tests of the reports to make runs, read files, and open pages in Chromium.
package reporttest

import (
	"cmp"
	"context"
	"encoding/csv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/reports"
	"example.com/backtest/reports/output"
	"example.com/backtest/strategies"
)

// AllFormats holds every format but those of figures.
var AllFormats = []reports.Format{reports.HTML, reports.CSV, reports.JSON, reports.Markdown, reports.LaTeX}

// Check ends the test if there is an error.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Relatives returns an undated market of the given rows.
func Relatives(assets []string, cells ...float64) *data.Market {
	return &data.Market{Assets: assets, Relatives: cells, PeriodsPerYear: 252}
}

// Synthetic returns a seeded market of a model.
func Synthetic(tb testing.TB, model string, assets, periods int) *data.Market {
	tb.Helper()
	m, err := data.Generate(data.Synthetic{Model: model, Assets: assets, Periods: periods, Seed: 1})
	Check(tb, err)
	return m
}

// BullMarket has two assets that follow one rising market: A with a beta of 2 and an alpha in each period, and B with
// a beta of 1. A's own noise cancels out over every two periods, so the alpha that is measured is the one given.
func BullMarket(alpha float64) *data.Market {
	random := rand.New(rand.NewPCG(1, 2))
	var cells []float64
	for range 500 {
		market, own := 0.003+0.01*random.NormFloat64(), 0.002*random.NormFloat64()
		cells = append(cells, 1+alpha+2*market+own, 1+market, 1+alpha+2*market-own, 1+market)
	}
	return Relatives(Pair, cells...)
}

// Levered returns the options of a run with short sales or leverage.
func Levered(long, short float64, benchmark string) hindsight.Options {
	return hindsight.Options{Benchmark: benchmark, Rules: engine.Rules{Exposure: &engine.Exposure{Long: long, Short: short}}}
}

// Play runs some specs, with bah as the benchmark unless the options name another.
func Play(tb testing.TB, m *data.Market, specs string, o hindsight.Options) *engine.Result {
	tb.Helper()
	entries, err := strategies.Builtin().Entries(specs)
	Check(tb, err)
	if o.Benchmark == "" {
		o.Benchmark = "bah"
	}
	if o.Benchmark == "bah" && !slices.ContainsFunc(entries, func(e engine.Entry) bool { return e.Label == "bah" }) {
		entries = append(entries, engine.BuyAndHold())
	}
	result, err := hindsight.Run(tb.Context(), m, entries, o)
	Check(tb, err)
	return result
}

// A report is any report that has files.
type report interface {
	Write(context.Context, *output.Folder, []reports.Format) error
}

// Published returns a new folder that holds a report.
func Published(tb testing.TB, r report, formats ...reports.Format) string {
	tb.Helper()
	dir := tb.TempDir()
	folder, err := output.Open(dir, nil, nil)
	Check(tb, err)
	Check(tb, cmp.Or(r.Write(tb.Context(), folder, formats), folder.Commit()))
	return dir
}

// ReadFile returns the text of a file in a folder.
func ReadFile(tb testing.TB, dir, name string) string {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	Check(tb, err)
	return string(text)
}

// ReadCSV returns a file's columns by their names.
func ReadCSV(tb testing.TB, dir, name string) map[string][]string {
	tb.Helper()
	file, err := os.Open(filepath.Join(dir, name))
	Check(tb, err)
	defer func() { Check(tb, file.Close()) }()
	rows, err := csv.NewReader(file).ReadAll()
	Check(tb, err)
	columns := map[string][]string{}
	for _, row := range rows[1:] {
		for i, cell := range row {
			columns[rows[0][i]] = append(columns[rows[0][i]], cell)
		}
	}
	return columns
}

// Number parses a number.
func Number(tb testing.TB, text string) float64 {
	tb.Helper()
	x, err := strconv.ParseFloat(text, 64)
	Check(tb, err)
	return x
}

// Says checks that a text holds each phrase, or lacks it if it starts with !.
func Says(t *testing.T, text string, phrases ...string) {
	t.Helper()
	text = strings.Join(strings.Fields(text), " ")
	for _, phrase := range phrases {
		if words, banned := strings.CutPrefix(phrase, "!"); strings.Contains(text, words) == banned {
			t.Errorf("want %q in:\n%s", phrase, text)
		}
	}
}

// Pair names two assets.
var Pair = []string{"A", "B"}
