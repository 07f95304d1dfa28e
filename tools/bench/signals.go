//go:build unix

package main

import (
	"context"
	"strings"
	"time"

	"example.com/backtest/engine"
	"example.com/backtest/research/diagnostics"
	"example.com/backtest/strategies"
)

// signals times the rules on signals and the optimiser, which decide every day and pay a fee.
func (b *bench) signals() {
	sp431 := b.sp431()
	targetsHeader()
	const fee, neutral, capped = "--fee 10bp", " --long 100% --short 100%", " --max-weight 5%"
	sp431.target("the diagnostics of `past-return`, alone", diagnosticsTime(sp431, "top(past-return)"), 45)
	for _, run := range []struct {
		spec, flags string
		most        float64
	}{
		{"top(past-return)", fee + neutral, 200},
		{"optimize(past-return)", fee + capped, 450},
		{"optimize(past-return)", fee + capped + neutral, 900},
		{"optimize(-past-return:window=5:skip=0)", fee + capped + neutral, 1800},
	} {
		took := b.backtest(append(strings.Fields(run.flags), "--data", sp431.path, "-s", run.spec)...).wall
		sp431.target("a run of `"+run.spec+"` with `"+run.flags+"`", took, run.most)
	}
	each := b.setting(sp431.path, "top(past-return):n=20..100", 40, strings.Fields(fee+neutral)...)
	sp431.target("a setting of `top(past-return)` with `"+fee+neutral+"`", each, 10)
	for _, around := range []string{"ogd:scale=0.9..1.1", "olmar:eps=9..11"} {
		name, _, _ := strings.Cut(around, ":")
		longOnly := b.setting(sp431.path, around, 80, strings.Fields(fee)...)
		levered := b.setting(sp431.path, around, 80, strings.Fields(fee+" --long 130% --short 30%")...)
		relative("a setting of `"+name+"` at 130/30, over a long-only one", sp431.name, levered, longOnly, 3)
	}
}

// diagnosticsTime returns the time that the diagnostics of a rule's signal take. A run cannot leave them out.
func diagnosticsTime(in input, rule string) time.Duration {
	sim := must(engine.NewSimulator(load(in.path, 0), engine.Rules{Fee: 0.001}))
	signal := must(strategies.Builtin().Parse(rule))[0].Signals()[0]
	return fastest(func() { must(diagnostics.Measure(context.Background(), sim, signal)) })
}
