package data_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/backtest/data"
)

func FuzzReadSignals(f *testing.F) {
	f.Add("date,SYN1,SYN2\n2020-01-02,1,\n2020-01-09,2,3\n", "")
	f.Add("from_close,asset,a,b\n0,SYN1,1,2\n9,SYN2,,3\n", ":max-age=2:lag=1")
	f.Add("Date;VIX\n31.12.2019;1,5\n31.01.2020;2\n", ":dated=period-end")
	m, err := data.Generate(data.Synthetic{Assets: 3, Periods: 9})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, contents, options string) {
		if !strings.HasPrefix(options, ":lag=") && !strings.HasPrefix(options, ":max-age=") && options != ":dated=period-end" {
			options = "" // anything else could be part of a path
		}
		file, err := data.ReadSignals(t.Context(), "-"+options, m, data.Options{Stdin: strings.NewReader(contents), NeedsLatest: len(contents)%2 == 0})
		if err != nil {
			return
		}
		scores := make([]float64, 3)
		for _, signal := range file.Signals {
			for at := range m.Periods() + 1 {
				signal.Gather(scores, at, []int32{0, 1, 2})
				if slices.ContainsFunc(scores, func(score float64) bool { return math.IsInf(score, 0) }) {
					t.Fatalf("%s has the scores %v", signal.Name, scores)
				}
			}
		}
	})
}

func TestScoresTakeMemoryOnlyWhileAnAssetHasThem(t *testing.T) {
	m, err := data.Generate(data.Synthetic{Assets: 3, Periods: 4})
	if err != nil {
		t.Fatal(err)
	}
	const rows = "from_close,asset,s\n0,SYN1,1\n1,SYN1,1\n2,SYN2,1\n3,SYN2,1\n4,SYN3,1\n"
	file, err := data.ReadSignals(t.Context(), "-", m, data.Options{Stdin: strings.NewReader(rows)})
	if err != nil {
		t.Fatal(err)
	}
	for asset, want := range []int{2, 2, 1} {
		if got := cap(file.Signals[0].Scores[asset].Values); got != want {
			t.Errorf("asset %d has room for %d scores, want %d", asset, got, want)
		}
	}
}
