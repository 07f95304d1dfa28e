package data

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/backtest/internal/sparse"
)

// shortLives writes a long table, in one file or several, of assets that list, halt, fail and delist.
func shortLives(t *testing.T, random *rand.Rand, files int) (paths []string) {
	texts := slices.Repeat([]string{"PERMNO,date,PRC,RET,DLRET\n"}, files)
	for asset := range 40 {
		var rows strings.Builder
		first, price := random.IntN(280), 50.0
		for day, end := first, first+1+random.IntN(60); day < end; day++ {
			move := 0.1 * (random.Float64() - 0.5)
			price *= 1 + move
			cells := fmt.Sprintf("%.3f,%.4f,", price, move)
			switch luck := random.IntN(20); {
			case day == first:
				cells = fmt.Sprintf("%.3f,C,", price)
			case luck == 0:
				day += random.IntN(15)
			case luck == 1 || asset == 7:
				cells = ",,"
			case day == end-1 && luck < 10:
				cells += []string{"-0.3", "-1"}[luck%2]
			}
			fmt.Fprintf(&rows, "%d,%s,%s\n", 10000+asset, time.Date(2020, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), cells)
		}
		texts[asset%files] += rows.String()
	}
	for i, text := range texts {
		paths = append(paths, filepath.Join(t.TempDir(), fmt.Sprint(i, ".csv")))
		if err := os.WriteFile(paths[i], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

func samePrices(t *testing.T, got, want *Market) {
	t.Helper()
	for at, price := range want.Prices {
		if n := len(want.Assets); got.Price(at/n, at%n) != price {
			t.Fatalf("asset %d has the price %v at close %d, want %v", at%n, got.Price(at/n, at%n), at/n, price)
		}
	}
}

func TestCompactMarketEqualsDense(t *testing.T) {
	usual := sparse.LeastCells
	defer func() { sparse.LeastCells = usual }()
	for seed := range 60 {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		paths := shortLives(t, random, 1+seed%2)
		o := Options{
			Column: []string{"RET", "PRC"}[random.IntN(2)], KeepPrices: true, DelistAfter: 3 * random.IntN(2),
			From: []string{"", "2020-03"}[random.IntN(2)], To: []string{"", "2020-08"}[random.IntN(2)], Exclude: []string{
				"10003",
			}, SetAside: "10003",
		}
		load := func(leastCells int) (*Market, []string) {
			sparse.LeastCells = leastCells
			m, reading, err := Load(context.Background(), paths, o)
			if err == nil && seed%3 == 0 {
				m, err = m.WithCash(0.05)
			}
			if err != nil {
				t.Fatal(seed, err)
			}
			return m, reading.Lines()
		}
		want, wantLines := load(usual)
		got, lines := load(0)
		if got.compact == nil || want.compact != nil || (got.PricedCloses() > 0) != (o.Column == "PRC") {
			t.Fatalf("seed %d: the markets have the wrong forms", seed)
		}
		if !slices.Equal(lines, wantLines) || !slices.Equal(got.Absences, want.Absences) || !reflect.DeepEqual(got.Times, want.Times) ||
			!slices.Equal(got.Dense().RawMatrix().Data, want.Relatives) {
			t.Fatalf("seed %d: the compact market differs:\n%q\n%q", seed, lines, wantLines)
		}
		samePrices(t, got, want)
		columns := random.Perm(len(want.Assets))[:5]
		wantFew := want.Keep(columns)
		for _, sparse.LeastCells = range []int{usual, 0} {
			few := got.Keep(columns)
			if (few.compact == nil) != (sparse.LeastCells == usual) || !slices.Equal(few.Dense().RawMatrix().Data, wantFew.Relatives) {
				t.Fatalf("seed %d: the market of a few assets differs", seed)
			}
			samePrices(t, few, wantFew)
		}
		again := &Market{Assets: want.Assets}
		again.SetRelatives(want.Periods(), func(yield func(int, float64) bool) {
			for at, relative := range want.Relatives {
				if relative != 1 && !yield(at, relative) {
					return
				}
			}
		})
		if again.compact == nil || !slices.Equal(again.Dense().RawMatrix().Data, want.Relatives) {
			t.Fatalf("seed %d: the market differs once its relatives are set", seed)
		}
	}
}

// A table of this length is pivoted on several cores.
func TestLongTableInAnyOrder(t *testing.T) {
	const assets, days = 150, 1000
	rows, want := make([]string, assets*days), make([]float64, assets*days)
	for i := range rows {
		move := float64(i%97-48) / 1024
		rows[i], want[i] = fmt.Sprintf("%d,%s,%v\n", 10000+i%assets,
			time.Date(2000, 1, 1+i/assets, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), move), 1+move
	}
	load := func() (*Market, error) {
		m, _, err := Load(context.Background(), []string{"-"},
			Options{Stdin: strings.NewReader("PERMNO,date,RET\n" + strings.Join(rows, ""))})
		return m, err
	}
	for _, reorder := range []func(){
		func() {},
		func() { slices.Sort(rows) },
		func() { rand.New(rand.NewPCG(1, 2)).Shuffle(len(rows), reflect.Swapper(rows)) },
	} {
		reorder()
		if m, err := load(); err != nil || !slices.Equal(m.Relatives, want) {
			t.Fatalf("the relatives differ, or %v", err)
		}
	}
	rows = append(rows, "10001,2002-09-01,0.5\n", "10001,2000-01-05,0.5\n")
	if _, err := load(); err == nil || !strings.Contains(err.Error(), "line 150002") {
		t.Errorf("got %v, want the first of the two conflicts", err)
	}
}
