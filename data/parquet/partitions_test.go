package parquet_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	library "github.com/parquet-go/parquet-go"

	"example.com/backtest/data"
	"example.com/backtest/data/format"
	"example.com/backtest/data/parquet"
)

// loadParts writes a partitioned folder with a file in each part, and describes how it loads.
func loadParts[Row any](t *testing.T, parts map[string][]Row, otherFiles ...string) (summary, hash string) {
	t.Helper()
	folder := t.TempDir()
	for part, rows := range parts {
		if err := os.MkdirAll(filepath.Join(folder, part), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := library.WriteFile(filepath.Join(folder, part, "part-0"), rows); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range otherFiles {
		if err := os.WriteFile(filepath.Join(folder, name), []byte("a,b\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	m, r, err := data.Load(t.Context(), []string{folder}, data.Options{Kind: data.Prices, Formats: []format.Format{parquet.Format}})
	if err != nil {
		return err.Error(), ""
	}
	for _, input := range r.Inputs {
		hash += input.SHA256
	}
	return fmt.Sprint(m.Assets, m.Relatives), hash
}

func TestPartitions(t *testing.T) {
	type price struct {
		Date  string
		Close float64
	}
	byAsset := map[string][]price{
		"year=2019/ticker=BRK%2FA": {{"2019-12-31", 10}}, "year=2020/ticker=BRK%2FA": {{"2020-01-02", 20}},
		"year=2019/ticker=B%20C": {{"2019-12-31", 10}}, "year=2020/ticker=B%20C": {{"2020-01-02", 5}},
	}
	got, hash := loadParts(t, byAsset, "_SUCCESS", "year=2019/.part-0.crc")
	if got != "[B C BRK/A] [0.5 2]" {
		t.Error(got)
	}
	byAsset["year=2020/ticker=B%20C"][0].Close = 6
	if _, other := loadParts(t, byAsset); other == hash {
		t.Errorf("another price gives the hash %q after %q", other, hash)
	}
	if got, _ := loadParts(t, byAsset, "notes.csv"); got != "[B C BRK/A] [0.6 2]" {
		t.Error(got)
	}

	type wide struct{ A, B float64 }
	if got, _ := loadParts(t,
		map[string][]wide{"date=2020-01-03/bucket=7": {{20, 5}}, "date=2020-01-02/bucket=9": {{10, 10}}}); got != "[A B] [2 0.5]" {
		t.Error("a key is no asset:", got)
	}
}

// The days are more than are read at once. Each of them is a file with a row per asset.
func TestManyPartsLoadAsEachAloneWould(t *testing.T) {
	type price struct {
		Ticker string
		Close  float64
	}
	type reordered struct {
		Close  float64
		Ticker string
	}
	const days = 70
	folder := t.TempDir()
	pathOf := func(day int) string {
		return filepath.Join(folder, time.Date(2020, 1, 1+day, 0, 0, 0, 0, time.UTC).Format("date=2006-01-02"), "part-0.parquet")
	}
	for day := range days {
		rows := []price{{"B", 5}, {"A", math.Ldexp(1, day)}}
		if err := errors.Join(os.Mkdir(filepath.Dir(pathOf(day)), 0o700), library.WriteFile(pathOf(day), rows)); err != nil {
			t.Fatal(err)
		}
	}
	o := data.Options{Formats: []format.Format{parquet.Format}}
	check := func() {
		t.Helper()
		m, r, err := data.Load(t.Context(), []string{folder}, o)
		if err != nil {
			t.Fatal(err)
		}
		content, _ := os.ReadFile(pathOf(40))
		want := data.Input{Name: pathOf(40), SHA256: fmt.Sprintf("%x", sha256.Sum256(content))}
		if !slices.Equal(m.Relatives, slices.Repeat([]float64{2, 1}, days-1)) || len(r.Inputs) != days || r.Inputs[40] != want {
			t.Errorf("got %v from %v", m.Relatives, r.Inputs)
		}
	}
	check()
	if in, err := data.Inspect(t.Context(), []string{folder}, o); err != nil || len(in.Files) != 1 || len(in.Files[0].Paths) != days {
		t.Error(in, err)
	}
	o.Where = []string{"Ticker=A", "Ticker=B"} // which goes by rows, and not by columns
	check()
	o.Where = nil
	if err := library.WriteFile(pathOf(40), []reordered{{5, "B"}, {1 << 40, "A"}}); err != nil {
		t.Fatal(err)
	}
	check()
	if err := library.WriteFile(pathOf(40), []price{{"B", 5}, {"A", -1}}); err != nil {
		t.Fatal(err)
	}
	_, _, err := data.Load(t.Context(), []string{folder}, o)
	if err == nil || !strings.HasPrefix(err.Error(), pathOf(40)+": line 3, column 2 (Close)") {
		t.Errorf("got %v, want the place of the negative price", err)
	}
}
