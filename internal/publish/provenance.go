package publish

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"example.com/backtest/data"
	"example.com/backtest/internal/flags"
	"example.com/backtest/reports"
)

// withoutEffect are the flags that change no result.
var withoutEffect = []string{"out", "shard", "jobs", "quiet", "verbose", "log-json"}

// Command returns the command line that gives the same results as the given flags.
func Command(given []*pflag.Flag, subcommand ...string) []string {
	command := append([]string{"backtest"}, subcommand...)
	for _, f := range given {
		if !slices.Contains(withoutEffect, f.Name) {
			command = append(command, flags.Arguments(f)...)
		}
	}
	return command
}

// FlagValues returns every flag's value, defaults included.
func FlagValues(set *pflag.FlagSet) (all []reports.NamedValue) {
	set.VisitAll(func(f *pflag.Flag) {
		all = append(all, reports.NamedValue{Name: f.Name, Value: strings.Join(flags.Values(f), ",")})
	})
	return all
}

// InputPaths returns the files and folders that the given flags read. A report must not replace any of them.
func InputPaths(given []*pflag.Flag) (paths []string) {
	for _, f := range given {
		for _, value := range flags.Values(f) {
			if typed := flags.PathIn(f, value); typed != "" && f.Name != "out" {
				path, _ := data.SplitPath(typed)
				paths = append(paths, path)
			}
		}
	}
	return paths
}
