package main

import (
	"strings"
	"testing"
)

func TestWalkForwardFileSurvivesShardsAndCuts(t *testing.T) {
	w := newWorkspace(t)
	sweep := func(more ...string) {
		w.run(append([]string{"sweep", "-d", examplePrices(), "-s", "olmar:window=2..6,eg",
			"--fee", "5bp", "--rank-by", "calmar", "--benchmark", "SYN2"}, more...)...)
	}
	for _, flags := range []string{"--train 1y --test 3m", "--test 100 --no-validate", ""} {
		windows := strings.Fields(flags)
		sweep(append(windows, "-o", "whole")...)
		whole := w.read("whole/walkforward.csv")
		for _, shard := range []string{"1", "2", "3"} {
			sweep(append(windows, "--shard", shard+"/3", "-o", shard)...)
		}
		w.run("merge", "3", "1", "2", "-o", "merged")
		if w.read("merged/walkforward.csv") != whole || w.read("merged/validation.csv") != w.read("whole/validation.csv") {
			t.Errorf("with %q, the shards give other files", flags)
		}
		rows, figures := w.records(whole), map[string]float64{}
		for _, row := range w.records(w.read("whole/validation.csv")) {
			if row["value"] != "" {
				figures[row["name"]] = w.number(row["value"])
			}
		}
		last := rows[len(rows)-1]
		w.near("the last wealth", last["wealth"], figures["walk_forward_wealth"], 1e-10)
		w.near("the benchmark's", last["benchmark_wealth"], figures["walk_forward_benchmark_wealth"], 1e-10)
		for _, row := range rows {
			if row["train_to"] >= row["date"] || row["setting"] == "" {
				t.Fatalf("with %q, a row is %v", flags, row)
			}
		}
		if flags == "" {
			continue
		}
		sweep(append(windows, "--to", "2022-08-17", "-o", "cut")...)
		if cut := w.read("cut/walkforward.csv"); !strings.HasPrefix(whole, cut) || strings.Count(cut, "\n") < 100 {
			t.Errorf("with %q, cutting later rows changes the earlier ones", flags)
		}
	}
	sweep("--train", "2y", "--shard", "2/3", "-o", "2")
	if _, stderr, _ := w.try("merge", "1", "2", "3"); !strings.Contains(stderr, "flags (train)") {
		t.Errorf("shards of other windows give %q", stderr)
	}
}
