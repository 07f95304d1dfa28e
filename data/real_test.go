package data

import (
	"context"
	"encoding/csv"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/backtest/data/internal/table"
	"example.com/backtest/internal/testenv"
)

func readCSV(t *testing.T, path string) [][]string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records[1:]
}

// holdings returns the wealth of holding the assets of close 0 equally, and of the best single asset.
func holdings(m *Market) (all, best float64) {
	growth := slices.Repeat([]float64{1}, len(m.Assets))
	for i, relative := range m.Relatives {
		growth[i%len(growth)] *= relative
	}
	held := 0.0
	for asset, wealth := range growth {
		if !slices.ContainsFunc(m.Absences, func(a Absence) bool { return a.Asset == asset && a.From == 0 }) {
			all, held = all+wealth, held+1
		}
	}
	return all / held, slices.Max(growth)
}

func TestRealFiles(t *testing.T) {
	for _, want := range readCSV(t, testenv.Shared(t, "real-files/expected.csv")) {
		t.Run(want[0], func(t *testing.T) {
			paths := []string{testenv.Shared(t, "real-files/"+want[0])}
			m, _, err := Load(context.Background(), paths, Options{})
			if flag, value, _ := strings.Cut(want[1], " "); flag != "" && err != nil {
				wantError(t, err, flag)
				o := Options{Column: value}
				if flag == "--kind" {
					o.Column = ""
					o.Kind, _ = ParseKind(value)
				}
				m, _, err = Load(context.Background(), paths, o)
			}
			if err != nil {
				t.Fatal(err)
			}
			all, best := holdings(m)
			for i, got := range []float64{float64(len(m.Assets)), float64(m.Periods()), m.PeriodsPerYear, all, best} {
				if expected, err := strconv.ParseFloat(want[2+i], 64); err == nil && !near(got, expected, 1e-10) {
					t.Errorf("column %d is %v, want %v", 3+i, got, expected)
				}
			}
		})
	}
	_, _, err := Load(context.Background(), []string{testenv.Shared(t, "real-files/fred_DCOILWTICO_dots.csv")}, Options{})
	wantError(t, err, "line 8949", "2020-04-20", "negative")
}

func TestDatasetsAreReadExactly(t *testing.T) {
	for _, name := range []string{"nyse-o", "nyse-n", "tse", "sp500", "msci", "djia"} {
		path := testenv.Shared(t, "datasets/"+name+".csv")
		var want []float64
		for _, cell := range slices.Concat(readCSV(t, path)...) {
			value, _ := strconv.ParseFloat(cell, 64)
			want = append(want, value)
		}
		m, _, err := Load(context.Background(), []string{path}, Options{})
		if err != nil || !slices.Equal(m.Relatives, want) {
			t.Fatal(name, err)
		}
		for asset, label := range m.Assets {
			if kind, err := table.InferKind(table.Grid{Assets: []string{label}, Cells: relativesOf(m, asset)}); kind != Relatives {
				t.Errorf("%s of %s alone is taken for %v, %v", label, name, kind, err)
			}
		}
	}
}

func relativesOf(m *Market, asset int) (relatives []float64) {
	for row := range slices.Chunk(m.Relatives, len(m.Assets)) {
		relatives = append(relatives, row[asset])
	}
	return relatives
}
