package data

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/backtest/data/internal/lists"
	"example.com/backtest/option"
)

// rows turns "a|b" into two lines, which keeps small files on one line of a test.
func rows(text string) string { return strings.ReplaceAll(text, "|", "\n") + "\n" }

func loadText(text string, o Options) (*Market, *Reading, error) {
	o.Stdin = strings.NewReader(text)
	return Load(context.Background(), []string{"-"}, o)
}

func mustLoad(tb testing.TB, text string, o Options) *Market {
	tb.Helper()
	m, _, err := loadText(text, o)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

// writeFiles makes a folder of names and contents, given in turn.
func writeFiles(tb testing.TB, namesAndContents ...string) string {
	tb.Helper()
	folder := tb.TempDir()
	for i := 0; i < len(namesAndContents); i += 2 {
		if err := os.WriteFile(filepath.Join(folder, namesAndContents[i]), []byte(namesAndContents[i+1]), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	return folder
}

func syntheticText(tb testing.TB, o Synthetic, kind Kind) string {
	tb.Helper()
	var text strings.Builder
	if err := WriteSynthetic(&text, o, kind); err != nil {
		tb.Fatal(err)
	}
	return text.String()
}

// brief prints a market's assets and relatives.
func brief(m *Market) string { return fmt.Sprintf("%v %.6g", m.Assets, m.Relatives) }

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance*math.Abs(b) }

func wantError(tb testing.TB, err error, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(option.WithFlags(err), part) {
			tb.Errorf("error is %v, want one with %q", err, part)
		}
	}
}

// checkInvariants holds a market to what its type promises.
func checkInvariants(tb testing.TB, m *Market) {
	tb.Helper()
	periods := m.Periods()
	if periods < 1 || len(m.Relatives) != periods*len(m.Assets) || !(m.PeriodsPerYear > 0) || math.IsInf(m.PeriodsPerYear, 0) {
		tb.Fatalf("%d relatives of %d assets, %v a year", len(m.Relatives), len(m.Assets), m.PeriodsPerYear)
	}
	if repeat := lists.FirstRepeat(m.Assets); repeat > 0 || m.Times != nil && len(m.Times) != periods+1 {
		tb.Fatalf("assets %q, %d times, %d periods", m.Assets, len(m.Times), periods)
	}
	for times := m.knownTimes(); len(times) > 1; times = times[1:] {
		if !times[1].After(times[0]) {
			tb.Fatalf("%v is followed by %v", times[0], times[1])
		}
	}
	for _, relative := range m.Relatives {
		if !(relative >= 0 && relative <= math.MaxFloat64) {
			tb.Fatalf("relative %v", relative)
		}
	}
	free := make([]int, len(m.Assets))
	for _, a := range m.Absences {
		if a.From < free[a.Asset] || a.From > a.Gone || a.Gone > a.Until || a.From == a.Until || a.Until > periods+1 {
			tb.Fatalf("absence %+v among %+v", a, m.Absences)
		}
		free[a.Asset] = a.Until + 1
	}
}
