package strategies_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"example.com/backtest/engine"
	"example.com/backtest/strategies"
)

var update = flag.Bool("update", false, "write the reference results again")

// variants are the published variants that default settings do not reach.
const variants = `ogd:schedule=doubling,ogd:schedule=adaptive,optimistic:hint=mean,optimistic:hint=reversion,
	ftrl:regularizer=entropy,ons:delta=1:beta=0.2:eta=0.1,up:prior=jeffreys,anticor:drift=1,
	pamr:variant=1:c=5,pamr:variant=2:c=5,cwmr:variant=stdev,olmar:published=1,tco:variant=2:lam=0.01,
	linear:loss=absolute,linear:loss=huber,linear:loss=logistic`

// The files hold the results of a version that agreed with an independent implementation on the field's
// standard data sets. After a deliberate change, check that again, and then run this test with -update.
func TestReferenceResults(t *testing.T) {
	const tolerance = 1e-8 // covers the rounding by which the assembly and the plain Go differ
	entries, err := strategies.Builtin().Entries("all", variants)
	if err != nil {
		t.Fatal(err)
	}
	for model, rules := range map[string]engine.Rules{"regimes": {}, "listings": {Fee: 0.001}} {
		t.Run(model, func(t *testing.T) {
			market, path := generate(t, model, 12, 400), "testdata/"+model+".tsv"
			saved, err := os.ReadFile(path)
			if err != nil && !*update {
				t.Fatal(err)
			}
			table := []byte("spec\tlog_wealth\tturnover\n")
			for _, entry := range entries {
				got, _ := play(t, market, entry.Label, rules)
				table = fmt.Appendf(table, "%s\t%v\t%v\n", entry.Label, got.LogWealth, got.Turnover)
				if *update {
					continue
				}
				var logWealth, turnover float64
				_, row, _ := strings.Cut(string(saved), "\n"+entry.Label+"\t")
				if _, err := fmt.Sscan(row, &logWealth, &turnover); err != nil {
					t.Errorf("%s has no result; run go test ./strategies -update", entry.Label)
				} else if !(math.Abs(got.LogWealth-logWealth) <= tolerance && math.Abs(got.Turnover-turnover) <= tolerance) {
					t.Errorf("%s has log wealth %v and turnover %v, want %v and %v", entry.Label,
						got.LogWealth, got.Turnover, logWealth, turnover)
				}
			}
			if *update {
				if err := os.WriteFile(path, table, 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}
