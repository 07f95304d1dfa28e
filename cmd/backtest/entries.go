package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/reports"
	"example.com/backtest/strategies"
	"example.com/backtest/strategies/external"
)

// entryFlags name the strategies of a run.
type entryFlags struct {
	lists, weights, programs []string
	timeout                  time.Duration

	specs    []strategies.Spec
	commands [][]string
}

func (a *app) registerSpecs(cmd *cobra.Command, lists *[]string, help string) {
	cmd.Flags().StringArrayVarP(lists, "strategies", "s", nil, help)
	_ = cmd.RegisterFlagCompletionFunc("strategies", a.completeSpecs) // fails only for an unknown flag
}

func (f *entryFlags) registerOwn(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.weights, "weights", nil, "your own strategy as a `FILE` of dated weights; may be repeated")
	flags.StringArrayVar(&f.programs, "exec", nil, "your own strategy as a `COMMAND` that talks JSON lines; may be repeated")
	flags.DurationVar(&f.timeout, "exec-timeout", 20*time.Second, "the `TIME` that such a command may take over one answer")
}

// parse checks what can be checked before the data are read.
func (f *entryFlags) parse(catalogue *strategies.Catalogue) (err error) {
	if len(f.lists) > 0 {
		if f.specs, err = catalogue.Parse(f.lists...); err != nil {
			return usageError{err}
		}
	}
	if f.timeout <= 0 {
		return usage("--exec-timeout is %v; it must be above zero, such as 30s", f.timeout)
	}
	for _, program := range f.programs {
		command, err := shellquote.Split(program)
		if err != nil || len(command) == 0 {
			return usage("--exec %q is not a command; give a program and its arguments, with any quotes matched", program)
		}
		f.commands = append(f.commands, command)
	}
	return nil
}

// entries returns the built-in strategies, then those from files, then the programs.
func (a *app) entries(ctx context.Context, f *entryFlags, m *data.Market, input *inputFlags) (entries []engine.Entry, err error) {
	for _, spec := range f.specs {
		entries = append(entries, spec.Entry())
	}
	unique := func(base string) string { return uniqueLabel(base, entries) }
	for _, path := range f.weights {
		signals, err := data.ReadWeights(path, m, input.options)
		if err != nil {
			return nil, err
		}
		a.noteUntradable(path, m, signals)
		name := filepath.Base(path)
		entries = append(entries, external.Signals(unique(cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)), m.Assets, signals))
	}
	for _, command := range f.commands {
		program := external.Program{Label: unique("exec"), Command: command, Timeout: f.timeout, TimeLayout: m.TimeLayout()}
		entries = append(entries, program.Entry(ctx))
	}
	return entries, nil
}

// uniqueLabel numbers a user's label until it is neither another entry's nor a benchmark's.
func uniqueLabel(base string, entries []engine.Entry) string {
	taken := []string{engine.BuyAndHoldLabel, engine.MarketLabel, engine.EqualWeightsLabel, engine.BestStockLabel, engine.BCRPLabel}
	for _, entry := range entries {
		taken = append(taken, entry.Label)
	}
	label := base
	for n := 2; slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, label) }); n++ {
		label = fmt.Sprint(base, "-", n)
	}
	return label
}

func (a *app) noteUntradable(path string, m *data.Market, signals []data.Signal) {
	assets := external.Untradable(m, signals)
	if len(assets) == 0 {
		return
	}
	first := slices.Min(slices.Collect(maps.Keys(assets)))
	when := fmt.Sprint("close ", first)
	if m.Times != nil && !m.Times[first].IsZero() {
		when = m.Times[first].Format(m.TimeLayout())
	}
	a.log.Info().Msgf("Note: %s gives weight to an asset without a price in %d of its rows, first %s at %s; only the others are traded there",
		path, len(assets), m.Assets[assets[first]], when)
}

func (f *entryFlags) describe() []reports.StrategyInfo {
	infos := make([]reports.StrategyInfo, len(f.specs))
	for i, spec := range f.specs {
		infos[i].Label = spec.Label
		for _, p := range spec.Definition.Parameters {
			if value := spec.Settings.Text(p.Name); value != "" {
				infos[i].Parameters = append(infos[i].Parameters, reports.Setting{Name: p.Name, Value: value})
			}
		}
		var experts []string
		for _, expert := range spec.Settings.Experts() {
			experts = append(experts, expert.Label)
		}
		if experts != nil {
			infos[i].Parameters = append(infos[i].Parameters, reports.Setting{Name: "experts", Value: strings.Join(experts, ",")})
		}
	}
	return infos
}
