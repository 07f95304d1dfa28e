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
		lists = slices.Concat(j.ownNames, otherwise)
	}
	if len(lists) > 0 {
		if l.specs, err = j.catalogue.Parse(lists...); err != nil {
			return l, option.Invalid("Strategies", "%w", err)
		}
	}
	for _, program := range j.Exec {
		command, err := splitCommand("Exec", program)
		if err != nil {
			return l, err
		}
		l.commands = append(l.commands, command)
	}
	return l, nil
}

func splitCommand(field, typed string) ([]string, error) {
	command, err := shellquote.Split(typed)
	if err != nil || len(command) == 0 {
		return nil, option.Invalid(field, "{"+field+"} %q is not a command; give a program and its arguments, with any quotes matched", typed)
	}
	return command, nil
}

// declareOwn adds the user's definitions and programs to the catalogue.
func (j *job) declareOwn(ctx context.Context) error {
	declare := func(field string, d strategies.Definition) error {
		if err := j.catalogue.Add(d); err != nil {
			return option.Invalid(field, "{"+field+"}: %w", err)
		}
		j.ownNames = append(j.ownNames, d.Name)
		return nil
	}
	for _, own := range j.Own {
		if err := declare("Own", own); err != nil {
			return err
		}
	}
	for _, program := range j.Program {
		name, typed, found := strings.Cut(program, "=")
		if !found {
			return option.Invalid("Program", "{Program} %q has no name; write NAME=COMMAND", program)
		}
		command, err := splitCommand("Program", typed)
		if err != nil {
			return err
		}
		d := external.Program{Label: strings.TrimSpace(name), Command: command, Timeout: j.ExecTimeout}.Definition(ctx)
		if err := declare("Program", d); err != nil {
			return err
		}
	}
	return nil
}

// wantsVolumes reports whether impact or a strategy from outside can use them.
func (j *job) wantsVolumes() bool {
	return j.kind&(SolveJob|InspectJob) == 0 && (j.Impact > 0 || len(j.ownNames)+len(j.Exec) > 0)
}

// entries returns the strategies of the catalogue, then those from files, then the programs.
func (j *job) entries(ctx context.Context, l lineup) (entries []engine.Entry, err error) {
	for _, spec := range l.specs {
		entries = append(entries, spec.Entry())
	}
	for _, typed := range j.Weights {
		path, _ := data.SplitPath(typed)
		signals, err := data.ReadWeights(typed, j.market, j.dataOptions())
		if err != nil {
			return nil, err
		}
		j.noteUntradable(path, signals)
		name := filepath.Base(path)
		label := uniqueLabel(cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name), entries)
		entries = append(entries, external.Signals(label, j.market.Assets, signals))
	}
	for _, command := range l.commands {
		program := external.Program{Label: uniqueLabel("exec", entries), Command: command, Timeout: j.ExecTimeout}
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

func (j *job) noteUntradable(path string, signals []data.WeightsRow) {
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
		for name, value := range spec.Settings.All() {
			infos[i].Parameters = append(infos[i].Parameters, reports.NamedValue{Name: name, Value: value})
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
