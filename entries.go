package backtest

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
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

// A lineup is the strategies that a job may name: the built-in ones, and the user's.
type lineup struct {
	catalogue *strategies.Catalogue
	// declared are those of Own and Program, which run if Strategies names them or is empty.
	declared []string
	// entered are those of Weights and Exec, which join every run.
	entered []enteredStrategy
}

// An enteredStrategy has a name in specs, which is the name that the user knows it by unless that is taken.
type enteredStrategy struct{ name, known string }

// declare makes the job's lineup. Until the files of weights are read, rows is nil, and specs can only be checked.
func (j *job) declare(ctx context.Context, rows [][]data.WeightsRow) error {
	l := lineup{catalogue: strategies.Builtin()}
	if j.sides().IsNeutral() {
		l.catalogue.GroupForNeutralRun()
	}
	add := func(field string, d strategies.Definition) error {
		if err := l.catalogue.Add(d); err != nil {
			return option.Invalid(field, "{"+field+"}: %w", err)
		}
		l.declared = append(l.declared, d.Name)
		return nil
	}
	enter := func(d strategies.Definition) {
		l.entered = append(l.entered, enteredStrategy{l.catalogue.AddNumbered(d), d.Name})
	}
	for _, own := range j.Own {
		if err := add("Own", own); err != nil {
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
		if err := add("Program", d); err != nil {
			return err
		}
	}
	if rows == nil {
		rows = make([][]data.WeightsRow, len(j.Weights))
	}
	for i, typed := range j.Weights {
		path, _ := data.SplitPath(typed)
		name := filepath.Base(path)
		enter(external.Weights(cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name), rows[i]))
	}
	for _, typed := range j.Exec {
		command, err := splitCommand("Exec", typed)
		if err != nil {
			return err
		}
		enter(external.Program{Label: "exec", Command: command, Timeout: j.ExecTimeout}.Plain(ctx))
	}
	j.lineup = l
	return nil
}

func splitCommand(field, typed string) ([]string, error) {
	command, err := shellquote.Split(typed)
	if err != nil || len(command) == 0 {
		return nil, option.Invalid(field, "{"+field+"} %q is not a command; give a program and its arguments, with any quotes matched", typed)
	}
	return command, nil
}

// specs returns the strategies of a run, of a comparison or of next.
func (j *job) specs() ([]strategies.Spec, error) {
	named, entered, err := j.lists()
	if err != nil || len(named)+len(entered) == 0 {
		return nil, err
	}
	specs, err := j.catalogue.Parse(slices.Concat(named, entered)...)
	if err != nil {
		return nil, option.Invalid("Strategies", "%w", err)
	}
	if i := slices.IndexFunc(specs, strategies.Spec.HoldsNetExposure); i >= 0 && j.sides().IsNeutral() {
		return nil, option.Invalid("Strategies", "%s: %w", specs[i].Label, engine.ErrHoldsNothing)
	}
	if j.kind != NextJob {
		return specs, nil
	}
	first := len(specs) - len(entered)
	unused := slices.DeleteFunc(slices.Clone(specs[first:]), func(own strategies.Spec) bool {
		return slices.ContainsFunc(specs, func(other strategies.Spec) bool { return other.Consults(own.Definition.Name) })
	})
	return append(specs[:first], unused...), nil
}

// grid returns the job's strategies as settings. In a sweep, an entered strategy is one only if Strategies names it.
func (j *job) grid() (*strategies.Grid, error) {
	named, entered, err := j.lists()
	if err != nil {
		return nil, err
	}
	grid, err := j.catalogue.ParseGrid(slices.Concat(named, entered)...)
	if err != nil {
		return nil, option.Invalid("Strategies", "%w", err)
	}
	if j.kind&(SweepJob|MergeJob) != 0 {
		grid.DropLast(len(entered))
	}
	return grid, nil
}

// lists returns the specs of Strategies, or else the job's default ones, and the entered strategies that are not among them.
func (j *job) lists() (named, entered []string, err error) {
	named = j.Strategies
	if len(named) == 0 {
		named = slices.Clone(j.declared)
		if j.kind&(RunJob|CompareJob) != 0 {
			named = append(named, strategies.DefaultGroup)
		}
	}
	var taken []string
	if len(named) > 0 && len(j.entered) > 0 {
		grid, err := j.catalogue.ParseGrid(named...)
		if err != nil {
			return nil, nil, option.Invalid("Strategies", "%w", err)
		}
		for _, block := range grid.Blocks() {
			taken = append(taken, block.Spec)
		}
	}
	for _, e := range j.entered {
		spec, err := j.enteredSpec(e, taken)
		if err != nil {
			return nil, nil, err
		}
		if indexFold(taken, e.name) < 0 {
			entered, taken = append(entered, spec), append(taken, e.known)
		}
	}
	return named, entered, nil
}

// enteredSpec labels an entered strategy by the name that the user knows it by, unless the run has one of that name.
func (j *job) enteredSpec(e enteredStrategy, taken []string) (string, error) {
	if e.name == e.known || indexFold(taken, e.known) >= 0 || strategies.IsBenchmark(e.known) || strings.ContainsAny(e.known, "(),:=") {
		return e.name, nil
	}
	asExpert := regexp.MustCompile(`(?i)\((.*[(,])?\s*` + regexp.QuoteMeta(e.known) + `\s*[,)]`)
	if i := slices.IndexFunc(j.Strategies, asExpert.MatchString); i >= 0 {
		return "", option.Invalid("Strategies", "in %q, %s may be the strategy of that name or your own; write %s for yours, or else rename its file",
			j.Strategies[i], e.known, e.name)
	}
	return e.known + "=" + e.name, nil
}

// wantsVolumes reports whether impact or a strategy from outside can use them.
func (j *job) wantsVolumes() bool {
	return j.kind&(SolveJob|InspectJob) == 0 && (j.Impact > 0 || len(j.declared)+len(j.Exec) > 0)
}

func entriesOf(specs []strategies.Spec) (entries []engine.Entry) {
	for _, spec := range specs {
		entries = append(entries, spec.Entry())
	}
	return entries
}

// uniqueLabel numbers a user's label until it is neither another entry's nor a benchmark's.
func uniqueLabel(base string, entries []engine.Entry) string {
	label := base
	for n := 2; indexFold(labels(entries), label) >= 0 || strategies.IsBenchmark(label); n++ {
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

// describe returns each spec's effective parameters.
func describe(specs []strategies.Spec) []reports.StrategyInfo {
	infos := make([]reports.StrategyInfo, len(specs))
	for i, spec := range specs {
		info := &infos[i]
		info.Label = spec.Label
		if spec.Label != spec.Text {
			info.Parameters = append(info.Parameters, reports.NamedValue{Name: "spec", Value: spec.Text})
		}
		for name, value := range spec.Settings.All() {
			info.Parameters = append(info.Parameters, reports.NamedValue{Name: name, Value: value})
		}
		if experts := labels(spec.Settings.Experts()); experts != nil {
			info.Parameters = append(info.Parameters, reports.NamedValue{Name: "experts", Value: strings.Join(experts, ",")})
			if !strings.Contains(spec.Text, "(") {
				info.UnnamedExperts = experts
			}
		}
	}
	return infos
}
