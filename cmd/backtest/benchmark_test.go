package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"example.com/backtest/internal/testenv"
)

func TestTheBenchmarkIsWhatWasMeantAndHasARow(t *testing.T) {
	const fee = 1.01
	for name, c := range map[string]struct {
		flags, label string
		wealth       float64
	}{
		"the default":           {"--exclude LATE", "bah", (2 + 1 + 1.5) / 3 / fee},
		"late listings":         {"--assets A,LATE --fee 0", "market", 0.5*2 + 0.5*2*3},
		"an asset":              {"--benchmark a", "A", 2 / fee},
		"an excluded asset":     {"--exclude INDEX --benchmark index", "INDEX", 1.5},
		"an asset not chosen":   {"--assets A,B --benchmark INDEX", "INDEX", 1.5},
		"an index":              {"--benchmark-data index.csv", "SPX", 1.25},
		"one of several":        {"--benchmark-data in.csv --benchmark INDEX", "INDEX", 1.5},
		"an index named bah":    {"--benchmark-data named.csv", "bah-2", 1.25},
		"weights in bah.csv":    {"--exclude LATE --weights bah.csv", "bah", (2 + 1 + 1.5) / 3 / fee},
		"a hindsight benchmark": {"--benchmark best-stock", "best-stock", 3 / fee},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t)
			w.write("in.csv", "date,A,B,INDEX,LATE\n2024-01-02,10,10,100,\n2024-01-03,20,10,120,5\n2024-01-04,20,10,150,15\n")
			w.write("index.csv", "date,SPX\n2024-01-01,10\n2024-01-02,40\n2024-01-03,45\n2024-01-04,50\n2024-01-05,90\n")
			w.write("named.csv", strings.Replace(w.read("index.csv"), "SPX", "bah", 1))
			w.write("bah.csv", "date,B\n2024-01-02,1\n")
			summary := w.summary(append([]string{"--data", "in.csv", "-s", "eg", "--fee", "1%"}, strings.Fields(c.flags)...)...)
			var run struct{ Benchmark string }
			if err := json.Unmarshal([]byte(w.read("backtest-report/run.json")), &run); err != nil || run.Benchmark != c.label {
				t.Fatalf("the benchmark is %q: %v", run.Benchmark, err)
			}
			w.near("its wealth", summary[c.label]["final_wealth"], c.wealth, 1e-12)
			w.near("its series", w.records(w.read("backtest-report/wealth.csv"))[1][c.label], c.wealth, 1e-12)
		})
	}
}

func TestAMisspeltFeeIsRefusedBesideCash(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", columns(flat(3), flat(3)))
	w.write("fees.csv", "asset,fee\nA,1%\nBB,1%\nCASH,0\n")
	_, stderr, err := w.try("--data", "in.csv", "--cash", "--fees", "fees.csv")
	if err == nil || !strings.Contains(stderr, `no asset named "BB"`) {
		t.Errorf("%v: %s", err, stderr)
	}
}

func TestAMisspeltFeeIsRefusedAmongAssetsLeftOut(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", columns(flat(3), flat(3)))
	w.write("fees.csv", "asset,fee\nB,1%\nAA,1%\n")
	_, stderr, err := w.try("--data", "in.csv", "--assets", "A", "--fees", "fees.csv")
	if err == nil || !strings.Contains(stderr, `no asset named "AA"`) {
		t.Errorf("%v: %s", err, stderr)
	}
}

func TestTermsGiveTheReferenceResults(t *testing.T) {
	w := newWorkspace(t)
	for _, r := range w.records(w.read(testenv.Shared(t, "datasets/expected-terms.csv"))) {
		what := r["file"] + " " + r["flags"] + " " + r["spec"]
		got := w.summary(append([]string{"--data", testenv.Shared(t, r["file"]), "-s", r["spec"]},
			strings.Fields(r["flags"])...)...)[r["spec"]]["final_wealth"]
		if r["holds"] == "equal" {
			w.near(what, got, w.number(r["final_wealth"]), w.number(r["tolerance"]))
		} else if w.number(got) < w.number(r["final_wealth"]) {
			t.Errorf("%s is %s, want at least %s", what, got, r["final_wealth"])
		}
	}
}

func TestFaultsOfTermsGiveTheReferenceResults(t *testing.T) {
	w, path := newWorkspace(t), testenv.Shared(t, "faults/expected.csv")
	if err := os.CopyFS(w.dir, os.DirFS(filepath.Dir(path))); err != nil {
		t.Fatal(err)
	}
	for _, r := range w.records(w.read(path)) {
		if flags, _ := shellquote.Split(r["flags"]); r["topic"] == "terms" {
			w.near(r["file"], w.summary(append(flags, "--data", r["file"])...)[r["strategy"]]["final_wealth"],
				w.number(r["final_wealth"]), 1e-9)
		}
	}
}
