package backtest

import (
	"cmp"
	"context"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"example.com/backtest/engine"
	"example.com/backtest/internal/console"
	"example.com/backtest/internal/flags"
	"example.com/backtest/internal/inputs"
	"example.com/backtest/internal/interrupt"
	"example.com/backtest/internal/lineup"
	"example.com/backtest/internal/publish"
	"example.com/backtest/internal/version"
	"example.com/backtest/option"
	"example.com/backtest/reports"
	"example.com/backtest/reports/output"
)

// A job is a checked Config, and what has been read for it.
type job struct {
	Config
	kind    Job
	flags   *pflag.FlagSet
	given   []*pflag.Flag // the flags that differ from their defaults
	lineup  *lineup.Lineup
	console console.Console
	effects *interrupt.Effects
	dataSet string // its name, in a comparison

	// The rest are set by load.
	inputs *inputs.Inputs
	sim    *engine.Simulator
	// If the accounts wait for a strategy's first target, opensFor is its label and opening is the close of that target.
	opensFor string
	opening  int
	// drawing is set by prepareRun.
	drawing reports.Drawing
}

// do checks a Config, and carries out a job on its cores.
func do[R any](ctx context.Context, c Config, kind Job, work func(*job) (*R, error)) (*R, error) {
	effects := interrupt.NewEffects(c.Stdout, c.Stderr)
	c.Stdout, c.Stderr = effects.Stdout, effects.Stderr
	j := &job{Config: c, kind: kind, effects: effects, console: console.New(c.Stderr, c.Quiet, c.Verbose, c.LogJSON)}
	j.flags = j.Flags(kind)
	if err := j.checkEachField(); err != nil {
		return nil, err
	}
	if err := j.checkFieldsTogether(); err != nil {
		return nil, err
	}
	if err := j.declare(ctx, nil); err != nil {
		return nil, err
	}
	if c.Jobs > 0 {
		before := runtime.GOMAXPROCS(min(c.Jobs, 4*runtime.NumCPU()))
		defer runtime.GOMAXPROCS(before)
	}
	return interrupt.Await(ctx, effects, func() (*R, error) { return work(j) })
}

// checkEachField finds the fields that were given, and holds each to the rule of its flag by printing and parsing it.
func (j *job) checkEachField() error {
	blank := new(Config).Flags(j.kind)
	j.flags.VisitAll(func(f *pflag.Flag) {
		if f.Value.String() != blank.Lookup(f.Name).Value.String() {
			j.given = append(j.given, f)
		}
	})
	for _, f := range j.given {
		for words := range slices.Chunk(flags.Arguments(f), 2) {
			if len(words) < 2 { // a switch has no value
				continue
			}
			if err := blank.Lookup(f.Name).Value.Set(words[1]); err != nil {
				field := fieldOf(f.Name)
				return option.Invalid(field, "{"+field+"} is %q; %w", f.Value, err)
			}
		}
	}
	return nil
}

// checkFieldsTogether refuses a field that needs another, or that does not go with another.
func (j *job) checkFieldsTogether() error {
	for _, name := range []string{"lot", "min-trade", "holdings"} {
		if j.isGiven(name) && j.Capital == nil {
			field := fieldOf(name)
			return option.Invalid(field, "{"+field+"} needs {Capital}, the cash to trade with")
		}
	}
	if j.Market != nil {
		reading := flags.NewSet()
		j.readingFlags(reading)
		for _, f := range j.given {
			if reading.Lookup(f.Name) != nil {
				field := fieldOf(f.Name)
				return option.Invalid(field, "{"+field+"} is for reading files, and {Market} takes their place")
			}
		}
	}
	switch {
	case j.isGiven("capital") && !j.Capital.Equal(j.Capital.Round(2)):
		return option.Invalid("Capital", "{Capital} is %s; it must be in whole cents", j.Capital)
	case j.isGiven("capital") && j.Capital.IsNegative() && j.Holdings == "":
		return option.Invalid("Capital", "{Capital} is %s; a negative amount is a withdrawal, "+
			"which only next can pay, from {Holdings}", j.Capital)
	case j.isGiven("impact") && j.AUM == 0:
		return option.Invalid("Impact", "{Impact} needs {AUM}, the money that the account starts with")
	case j.isGiven("tune") && j.isGiven("score-from"):
		return option.Invalid("Tune", "{Tune} and {ScoreFrom} both say where scoring starts; give one, and {From} to leave out early rows")
	case j.isGiven("steps") && j.Method != SGD:
		return option.Invalid("Steps", "{Steps} needs {Method} sgd")
	case j.kind&(MergeJob|RegretJob) == 0 && len(j.Data) == 0 && j.Market == nil:
		return option.Invalid("Data", "no data; give a file of prices, as in {Data} prices.csv")
	}
	return nil
}

// isGiven reports whether the job has a flag of this name, and its value is not the default.
func (j *job) isGiven(name string) bool {
	return slices.ContainsFunc(j.given, func(f *pflag.Flag) bool { return f.Name == name })
}

// fieldOf returns the name of a flag's field.
func fieldOf(flag string) string {
	letters := strings.ReplaceAll(flag, "-", "")
	field, _ := reflect.TypeFor[Config]().FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, letters) })
	return field.Name
}

const defaultOut = "backtest-report"

func (j *job) outPath() string { return cmp.Or(j.Out, defaultOut) }

// openOutput checks that files of these names can be written without replacing a file that the job reads: those that
// its flags name, and otherInputs.
func (j *job) openOutput(names []string, otherInputs ...string) (out publish.Destination, err error) {
	out = publish.Destination{Path: j.outPath(), Formats: j.Format, Stdout: j.Stdout, Console: j.console}
	if j.NoFiles {
		if j.isGiven("save-weights") || j.isGiven("capital") || j.isGiven("shard") {
			return out, option.Invalid("NoFiles", "{SaveWeights}, {Capital} and {Shard} write files, and do not go with {NoFiles}")
		}
		return out, nil
	}
	read := publish.InputPaths(j.given)
	if j.File != "" {
		read = append(read, j.File)
	}
	out.Folder, err = output.Open(out.Path, append(read, otherInputs...), names)
	j.effects.SetFolder(out.Folder)
	return out, err
}

func (j *job) provenance(subcommand ...string) reports.Provenance {
	return reports.Provenance{Version: version.String(), Command: j.command(subcommand...), Flags: publish.FlagValues(j.flags)}
}

// command returns the command that gives the same results, or nil if they rest on Go code.
func (j *job) command(subcommand ...string) []string {
	if j.Market != nil || len(j.Own) > 0 {
		return nil
	}
	return publish.Command(j.given, subcommand...)
}
