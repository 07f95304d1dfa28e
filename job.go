package backtest

import (
	"context"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/console"
	"example.com/backtest/internal/flags"
	"example.com/backtest/option"
)

// A job is a checked Config, and what has been read for it.
type job struct {
	Config
	kind  Job
	flags *pflag.FlagSet
	given []*pflag.Flag // those that differ from their defaults
	lineup
	console console.Console
	effects *effects

	market  *data.Market
	reading *data.Reading
	rules   engine.Rules
	// unfiltered is the market with the assets that are never members, if there are any.
	unfiltered *data.Market
	sim        *engine.Simulator
	// opensFor is the label of the strategy whose first target accounts wait for, if they do, and opening that close.
	opensFor string
	opening  int
}

// do checks a Config, and carries out a job on its cores.
func do[R any](ctx context.Context, c Config, kind Job, work func(*job) (*R, error)) (*R, error) {
	e := &effects{stdout: console.NewGate(c.Stdout), stderr: console.NewGate(c.Stderr)}
	c.Stdout, c.Stderr = e.stdout, e.stderr
	j := &job{Config: c, kind: kind, effects: e, console: console.New(c.Stderr, c.Quiet, c.Verbose, c.LogJSON)}
	j.flags = j.Flags(kind)
	if err := j.check(); err != nil {
		return nil, err
	}
	if err := j.declare(ctx, nil); err != nil {
		return nil, err
	}
	if c.Jobs > 0 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(min(c.Jobs, 4*runtime.NumCPU())))
	}
	return await(ctx, e, func() (*R, error) { return work(j) })
}

// check holds each field to the rule for its flag, by printing and parsing it, and then to the other fields.
func (j *job) check() (err error) {
	blank := new(Config).Flags(j.kind)
	j.flags.VisitAll(func(f *pflag.Flag) {
		if err != nil || f.Value.String() == blank.Lookup(f.Name).Value.String() {
			return
		}
		j.given = append(j.given, f)
		for words := range slices.Chunk(flags.Arguments(f), 2) {
			if len(words) == 2 && err == nil {
				err = blank.Lookup(f.Name).Value.Set(words[1])
			}
		}
		if field := fieldOf(f.Name); err != nil {
			err = option.Invalid(field, "{"+field+"} is %q; %w", f.Value, err)
		}
	})
	if err != nil {
		return err
	}
	for _, name := range []string{"lot", "min-trade", "holdings"} {
		if field := fieldOf(name); j.isGiven(name) && j.Capital == nil {
			return option.Invalid(field, "{"+field+"} needs {Capital}, the cash to trade with")
		}
	}
	reading := flags.NewSet()
	j.readingFlags(reading)
	for _, f := range j.given {
		if field := fieldOf(f.Name); j.Market != nil && reading.Lookup(f.Name) != nil {
			return option.Invalid(field, "{"+field+"} is for reading files, and {Market} takes their place")
		}
	}
	switch {
	case j.isGiven("capital") && !j.Capital.Equal(j.Capital.Round(2)):
		return option.Invalid("Capital", "{Capital} is %s; it must be in whole cents", j.Capital)
	case j.isGiven("capital") && j.Capital.IsNegative() && j.Holdings == "":
		return option.Invalid("Capital", "{Capital} is %s; a negative amount is a withdrawal, which only next can pay, from {Holdings}", j.Capital)
	case j.isGiven("impact") && j.AUM == 0:
		return option.Invalid("Impact", "{Impact} needs {AUM}, the money that the account starts with")
	case j.isGiven("steps") && j.Method != SGD:
		return option.Invalid("Steps", "{Steps} needs {Method} sgd")
	case j.kind&(MergeJob|RegretJob) == 0 && len(j.Data) == 0 && j.Market == nil:
		return option.Invalid("Data", "no data; give a file of prices, as in {Data} prices.csv")
	}
	return nil
}

func (j *job) isGiven(name string) bool {
	return slices.ContainsFunc(j.given, func(f *pflag.Flag) bool { return f.Name == name })
}

// fieldOf returns the name of a flag's field.
func fieldOf(flag string) string {
	letters := strings.ReplaceAll(flag, "-", "")
	field, _ := reflect.TypeFor[Config]().FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, letters) })
	return field.Name
}
