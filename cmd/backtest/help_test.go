package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"example.com/backtest/strategies"
)

func TestHelpGroupsEachFlagOnceWithTheCommonOnesFirst(t *testing.T) {
	w, root := newWorkspace(t), (&app{catalogue: strategies.Builtin()}).commands()
	for _, cmd := range append(root.Commands(), root) {
		help := w.run(append(strings.Fields(cmd.CommandPath())[1:], "--help")...)
		_, general, _ := strings.Cut(help, "General flags:")
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			line := regexp.MustCompile(`(?m)^  (-., |    )--` + f.Name + ` `)
			if count := len(line.FindAllString(help, -1)); count != 1 {
				t.Errorf("the help of %s lists --%s %d times", cmd.Name(), f.Name, count)
			}
			if line.MatchString(general) && !slices.Contains(strings.Fields("seed jobs quiet verbose log-json config"), f.Name) {
				t.Errorf("--%s is in none of flagGroups", f.Name)
			}
		})
		_, flags, _ := strings.Cut(help, " flags:")
		for line := range strings.Lines(flags) {
			if utf8.RuneCountInString(line) > 101 {
				t.Errorf("the help of %s has the long line %q", cmd.Name(), line)
			}
		}
	}
	help := w.run("--help")
	if !regexp.MustCompile(`(?s)Commands:.*\n\nCommon flags:\n  -d, --data.*--fee .*Reading the data:`).MatchString(help) {
		t.Error(help)
	}
}
