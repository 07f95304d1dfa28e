package strategies_test

import (
	"fmt"
	"math"
	"testing"

	"example.com/backtest/engine"
	"example.com/backtest/strategies"
)

// corners returns a spec for each combination of the parameters' defaults, choices and the ends of their ranges.
func corners(d strategies.Definition) []string {
	specs := []string{d.Name}
	switch d.Experts {
	case strategies.OneExpert, strategies.SeveralExperts:
		specs[0] += "(pamr)"
	case strategies.OneSignal:
		specs[0] += "(learn(past-return:window=3:skip=1,-past-volatility:window=2))"
	}
	for _, p := range d.Parameters {
		values := p.Choices
		if least, most := p.Min, p.Max; least < most {
			if p.OpenMin {
				least = math.Nextafter(least, most)
			}
			if p.OpenMax {
				most = math.Nextafter(most, least)
			}
			if p.Whole { // a count, whose limit is one of time
				most = min(most, 40)
			}
			values = []string{fmt.Sprint(least), fmt.Sprint(most)}
		}
		for _, spec := range specs {
			for _, value := range values {
				specs = append(specs, spec+":"+p.Name+"="+value)
			}
		}
	}
	return specs
}

func TestEveryStrategyRunsAtTheCornersOfItsRanges(t *testing.T) {
	catalogue := strategies.Builtin()
	for _, model := range []string{"gbm", "crash"} {
		m, err := generate(t, model, 4, 24).WithCash(0)
		if err != nil {
			t.Fatal(err)
		}
		sim, err := engine.NewSimulator(m, engine.Rules{})
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range catalogue.Definitions() {
			t.Run(d.Name+" on "+model, func(t *testing.T) {
				t.Parallel()
				for _, spec := range corners(d) {
					entries, err := catalogue.Entries(spec)
					if err != nil && d.Check != nil {
						continue // settings that do not go together
					} else if err != nil {
						t.Fatal(err)
					}
					if outcome, err := sim.Play(t.Context(), entries[0], engine.Recording{}); err != nil || math.IsNaN(outcome.LogWealth) {
						t.Fatalf("%s: %v", spec, err)
					}
				}
			})
		}
	}
}
