package backtest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"example.com/backtest"
	"example.com/backtest/research"
)

// The data do not exist, so a job that gets as far as reading them says so.
func TestAJobChecksItsOwnFileNamesBeforeItStarts(t *testing.T) {
	shard := research.Shard{Index: 1, Count: 2}
	for _, c := range []struct {
		file           string
		sweep, refused bool
		config         backtest.Config
	}{
		{"wealth.csv", true, false, backtest.Config{}},
		{"validation.csv", true, true, backtest.Config{}},
		{"validation.csv", true, false, backtest.Config{NoValidate: true}},
		{"shard.json", true, true, backtest.Config{Shard: shard}},
		{"shard.bin", true, true, backtest.Config{Shard: shard}},
		{"summary.csv", true, false, backtest.Config{Shard: shard}},
		{"wealth.csv", false, true, backtest.Config{}},
		{"validation.csv", false, false, backtest.Config{}},
		{"weights.csv", false, false, backtest.Config{}},
		{"weights.csv", false, true, backtest.Config{SaveWeights: true}},
		{"trades.csv", false, false, backtest.Config{}},
		{"trades.csv", false, true, backtest.Config{Capital: new(decimal.NewFromInt(1000))}},
	} {
		c.config.Out, c.config.Strategies = t.TempDir(), []string{"olmar"}
		c.config.Data = []string{filepath.Join(t.TempDir(), "absent.csv")}
		err := os.WriteFile(filepath.Join(c.config.Out, c.file), []byte("mine"), 0o666)
		if err != nil {
			t.Fatal(err)
		}
		if c.sweep {
			_, err = backtest.Sweep(t.Context(), c.config)
		} else {
			_, err = backtest.Run(t.Context(), c.config)
		}
		want := "absent.csv"
		if c.refused {
			want = c.file + " is not from an earlier run and the report would replace it; move it or choose another Out"
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("beside the user's %s (sweep %v): got %v, want %q", c.file, c.sweep, err, want)
		}
	}
}
