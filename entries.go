package backtest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/option"
	"example.com/backtest/reports"
	"example.com/backtest/strategies"
	"example.com/backtest/strategies/external"
)

// A lineup is the strategies of a run, as far as they can be checked before the data are read.
type lineup struct {
	specs    []strategies.Spec
	commands [][]string
}

// parseLineup takes the user's own definitions and some other specs if Strategies names none.
func (j *job) parseLineup(otherwise ...string) (l lineup, err error) {
	lists := j.Strategies
	if len(lists) == 0 {
		for _, own := range j.Own {
			lists = append(lists, own.Name)
		}
		lists = append(lists, otherwise...)
	}
	if len(lists) > 0 {
		if l.specs, err = j.catalogue.Parse(lists...); err != nil {
			return l, option.Invalid("Strategies", "%w", err)
		}
	}
	for _, program := range j.Exec {
		command, err := shellquote.Split(program)
		if err != nil || len(command) == 0 {
			return l, option.Invalid("Exec", "{Exec} %q is not a command; give a program and its arguments, with any quotes matched", program)
		}
		l.commands = append(l.commands, command)
	}
	return l, nil
}

// entries returns the strategies of the catalogue, then those from files, then the programs.
func (j *job) entries(ctx context.Context, l lineup) (entries []engine.Entry, err error) {
	for _, spec := range l.specs {
		entries = append(entries, spec.Entry())
	}
	for _, path := range j.Weights {
		signals, err := data.ReadWeights(path, j.market, j.dataOptions())
		if err != nil {
			return nil, err
		}
		j.noteUntradable(path, signals)
		name := filepath.Base(path)
		label := uniqueLabel(cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name), entries)
		entries = append(entries, external.Signals(label, j.market.Assets, signals))
	}
	for _, command := range l.commands {
		program := external.Program{Label: uniqueLabel("exec", entries), Command: command, Timeout: j.ExecTimeout, TimeLayout: j.market.TimeLayout()}
		entries = append(entries, program.Entry(ctx))
	}
	return entries, nil
}

// uniqueLabel numbers a user's label until it is neither another entry's nor a benchmark's.
func uniqueLabel(base string, entries []engine.Entry) string {
	taken := append(labels(entries), engine.BuyAndHoldLabel, engine.MarketLabel, engine.EqualWeightsLabel, engine.BestStockLabel, engine.BestSwitchingLabel, engine.BCRPLabel)
	label := base
	for n := 2; indexFold(taken, label) >= 0; n++ {
		label = fmt.Sprint(base, "-", n)
	}
	return label
}

func labels(entries []engine.Entry) (all []string) {
	for _, entry := range entries {
		all = append(all, entry.Label)
	}
	return all
}

func (j *job) noteUntradable(path string, signals []data.Signal) {
	m := j.market
	assets := external.Untradable(m, signals)
	if len(assets) == 0 {
		return
	}
	first := slices.Min(slices.Collect(maps.Keys(assets)))
	j.console.Note(fmt.Sprintf("Note: %s gives weight to an asset without a price in %d of its rows, first %s at %s; only the others are traded there",
		path, len(assets), m.Assets[assets[first]], m.CloseName(first)))
}

// describe returns each spec's effective parameters.
func (l lineup) describe() []reports.StrategyInfo {
	infos := make([]reports.StrategyInfo, len(l.specs))
	for i, spec := range l.specs {
		infos[i].Label = spec.Label
		for _, p := range spec.Definition.Parameters {
			if value := spec.Settings.Text(p.Name); value != "" {
				infos[i].Parameters = append(infos[i].Parameters, reports.NamedValue{Name: p.Name, Value: value})
			}
		}
		var experts []string
		for _, expert := range spec.Settings.Experts() {
			experts = append(experts, expert.Label)
		}
		if experts != nil {
			infos[i].Parameters = append(infos[i].Parameters, reports.NamedValue{Name: "experts", Value: strings.Join(experts, ",")})
		}
	}
	return infos
}
