// Package lineup decides what a job plays: the strategies that its specs name, their labels, and the benchmark.
// It also checks that they fit the memory.
package lineup

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/kballard/go-shellquote"

	"example.com/backtest/data"
	"example.com/backtest/option"
	"example.com/backtest/strategies"
	"example.com/backtest/strategies/external"
)

// A Use is what a job does with its strategies.
type Use int

// The uses.
const (
	// SideBySide plays all the strategies, as a run and a comparison do. Without specs, it adds the default ones.
	SideBySide Use = iota
	// Alone plays one strategy, as next does. Weights or a command that serve as its experts do not count as strategies.
	Alone
	// Swept plays the settings of a grid. Weights and commands take part only if the specs name them.
	Swept
)

// A Request holds the strategies that the user asked for. Own, Program, Weights and Exec are those of backtest.Config.
type Request struct {
	Use                    Use
	Specs                  []string
	Own                    []strategies.Definition
	Program, Weights, Exec []string
	ExecTimeout            time.Duration
	// Signals are those that the user gave. SignalsUnread says that their files have yet to be read, so that specs may name any.
	Signals       []data.Signal
	SignalsUnread bool
	// Neutral says that the long and the short side are of the same size.
	Neutral bool
}

// A Lineup is the strategies of one job. It parses its specs at most once for each of [Lineup.Specs] and [Lineup.Grid].
type Lineup struct {
	// Catalogue holds the strategies that specs may name: the built-in ones and the user's.
	Catalogue *strategies.Catalogue

	request Request
	// declared are the names of Own and Program, which run if the specs name them or there are no specs.
	declared []string
	// entered are the strategies of Weights and Exec, which join every run.
	entered []enteredStrategy
	specs   func() ([]strategies.Spec, error)
	grid    func() (*strategies.Grid, error)
}

// An enteredStrategy is a file of weights or a command.
type enteredStrategy struct {
	known string // the name that the user knows it by, such as that of its file
	name  string // its name in the catalogue, which is numbered if the known name was taken
}

// New adds the user's strategies to the built-in ones. Rows holds the contents of each file of weights. It is nil
// until those have been read, and the specs can then be checked but not played.
func New(ctx context.Context, r Request, rows [][]data.WeightsRow) (*Lineup, error) {
	l := &Lineup{Catalogue: strategies.Builtin(), request: r}
	l.specs = sync.OnceValues(l.parseSpecs)
	l.grid = sync.OnceValues(l.parseGrid)
	if r.Neutral {
		l.Catalogue.GroupForNeutralRun()
	}
	if !r.SignalsUnread {
		if err := l.Catalogue.SetSignals(data.SignalNames(r.Signals)); err != nil {
			return nil, option.Invalid("Signal", "{Signal}: %w", err)
		}
	}
	add := func(field string, d strategies.Definition) error {
		if err := l.Catalogue.Add(d); err != nil {
			return option.Invalid(field, "{"+field+"}: %w", err)
		}
		l.declared = append(l.declared, d.Name)
		return nil
	}
	enter := func(d strategies.Definition) {
		l.entered = append(l.entered, enteredStrategy{known: d.Name, name: l.Catalogue.AddNumbered(d)})
	}
	for _, own := range r.Own {
		if err := add("Own", own); err != nil {
			return nil, err
		}
	}
	for _, program := range r.Program {
		name, typed, found := strings.Cut(program, "=")
		if !found {
			return nil, option.Invalid("Program", "{Program} %q has no name; write NAME=COMMAND", program)
		}
		command, err := splitCommand("Program", typed)
		if err != nil {
			return nil, err
		}
		d := external.Program{Label: strings.TrimSpace(name), Command: command, Timeout: r.ExecTimeout}.Definition(ctx)
		if err := add("Program", d); err != nil {
			return nil, err
		}
	}
	if rows == nil {
		rows = make([][]data.WeightsRow, len(r.Weights))
	}
	for i, typed := range r.Weights {
		path, _ := data.SplitPath(typed)
		name := filepath.Base(path)
		enter(external.Weights(cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name), rows[i]))
	}
	for _, typed := range r.Exec {
		command, err := splitCommand("Exec", typed)
		if err != nil {
			return nil, err
		}
		enter(external.Program{Label: "exec", Command: command, Timeout: r.ExecTimeout}.Plain(ctx))
	}
	return l, nil
}

func splitCommand(field, typed string) ([]string, error) {
	command, err := shellquote.Split(typed)
	if err != nil || len(command) == 0 {
		return nil, option.Invalid(field, "{"+field+"} %q is not a command; "+
			"give a program and its arguments, with any quotes matched", typed)
	}
	return command, nil
}
