package backtest

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/option"
	"example.com/backtest/reports/findings"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

var prices = []string{"examples/prices.csv"}

func TestEveryFieldIsAFlag(t *testing.T) {
	set := new(Config).Flags(AnyJob)
	for field := range reflect.TypeFor[Config]().Fields() {
		goOnly := slices.Contains([]string{"Own", "Market", "DataSetNames", "NoFiles", "Stdin", "Stdout", "Stderr", "File"}, field.Name)
		if flag := option.Flag(field.Name); (set.Lookup(flag) == nil) != goOnly || !goOnly && fieldOf(flag) != field.Name {
			t.Errorf("%s and --%s do not match", field.Name, flag)
		}
	}
}

func TestWrongFieldsAreNamed(t *testing.T) {
	for field, c := range map[string]Config{
		"Data":      {},
		"Fee":       {Data: prices, Fee: math.NaN()},
		"Delay":     {Data: prices, Delay: -1},
		"Market":    {Market: &data.Market{Assets: []string{"A"}, Relatives: []float64{-0.01}}},
		"From":      {Market: &data.Market{}, From: "2020"},
		"RiskFree":  {Data: prices, RiskFree: RiskFree{Rate: -2}},
		"Benchmark": {Data: prices, Benchmark: "nothing"},
	} {
		c.Out = t.TempDir()
		_, err := Run(t.Context(), c)
		wrong, ok := errors.AsType[*option.Error](err)
		if !ok || wrong.Field != field || !strings.Contains(err.Error(), field) || strings.Contains(err.Error(), "--") {
			t.Errorf("%s: %v", field, err)
		}
	}
}

type record struct {
	Command string
	Flags   map[string]string
}

func readRecord(t *testing.T, dir string) (r record) {
	text, err := os.ReadFile(filepath.Join(dir, "run.json"))
	if err := errors.Join(err, json.Unmarshal(text, &r)); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestAFileAndFieldsGiveTheSameRecord(t *testing.T) {
	dir := t.TempDir()
	file, _ := filepath.Abs(prices[0])
	path := filepath.Join(dir, "study.toml")
	err := os.WriteFile(path,
		[]byte("data = '"+file+"'\nstrategies = ['eg']\nfee = 0.001\nrebalance = 5\nseed = 0\nout = 'a'\nmodel = 'gbm'"), 0o644)
	if err != nil {
		t.Fatal(err)
	}
	var fromFile Config
	if err := fromFile.ReadFile(path); err != nil {
		t.Fatal(err)
	}
	typed := Config{
		Data: []string{file}, Strategies: []string{"eg"}, Fee: 0.001, Rebalance: engine.Every(5),
		Seed: new(uint64(0)), Out: filepath.Join(dir, "b"),
	}
	for _, c := range []Config{fromFile, typed} {
		if _, err := Run(t.Context(), c); err != nil {
			t.Fatal(err)
		}
		r := readRecord(t, c.Out)
		if !strings.HasSuffix(r.Command, "--rebalance 5 --seed 0 --strategies eg --fee 10bp") || r.Flags["delay"] != "0" {
			t.Errorf("the record is %+v", r)
		}
	}
}

func TestMergeRecordsTheSweepsFlags(t *testing.T) {
	var dirs []string
	for index := range 2 {
		dirs = append(dirs, t.TempDir())
		c := Config{
			Data: prices, Strategies: []string{"eg:eta=1/2/3"}, Fee: 0.02,
			Shard: research.Shard{Index: index + 1, Count: 2}, Out: dirs[index],
		}
		if _, err := Sweep(t.Context(), c); err != nil {
			t.Fatal(err)
		}
	}
	out := t.TempDir()
	if _, err := Merge(t.Context(), dirs, Config{Out: out}); err != nil {
		t.Fatal(err)
	}
	if r := readRecord(t, out); r.Flags["fee"] != "2%" || r.Flags["strategies"] != "eg:eta=1/2/3" || r.Flags["seed"] != "1" {
		t.Errorf("the record is %+v", r)
	}
}

func TestCompareTestsYourOwnStrategyByDefault(t *testing.T) {
	eg, _ := strategies.Builtin().Find("eg")
	mine := *eg
	mine.Name = "mine"
	report, err := Compare(t.Context(),
		Config{Data: prices, Own: []strategies.Definition{mine}, Strategies: []string{"eg,mine"}, NoFiles: true})
	if err != nil {
		t.Fatal(err)
	}
	same := report.Found.Pairs[slices.IndexFunc(report.Found.Pairs, func(p findings.Pair) bool { return p.Other == 0 })]
	if report.Against != "mine" || !slices.Equal(report.Ranked, []string{"eg", "mine", "bah"}) || same.Ties != 1 {
		t.Errorf("%s is tested among %v, and against eg: %+v", report.Against, report.Ranked, same)
	}
}
