package main

import (
	"cmp"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"example.com/backtest/reports/table"
)

// A flagGroup is a section of --help. Its flags are separated by spaces.
type flagGroup struct{ title, flags string }

// flagGroups is in the order of --help. A command shows the flags that it has, and those in no group come last.
var flagGroups = []flagGroup{
	{"Common flags", "data model strategies fee rebalance from to out format"},
	{"Choosing and judging", "tune rank-by against benchmark benchmark-data score-from switches factors window"},
	{"Sweeping", "train test expanding no-validate shard"},
	{"Solving", "method steps"},
	{"The experiment", "horizons seeds periods with-volumes write-signal ic ic-horizon"},
	{"Your own strategies", "signal weights exec program exec-timeout"},
	{"Costs, timing and cash", "fees delay cash risk-free impact aum volumes"},
	{"Short sales and leverage", "long short borrow-fee margin-spread"},
	{"Limits", "max-weight groups limits band max-turnover members"},
	{"Orders", "capital holdings lot min-trade due force"},
	{"Figures and files", "draw save-weights"},
	{"Reading the data", "assets exclude kind column date-column asset-column where missing sheet encoding date-format decimal " +
		"dividends delisting-return traded delist-after periods-per-year"},
}

// groupFlagsInHelp replaces the one block of flags in the help of a command and its subcommands.
func groupFlagsInHelp(root *cobra.Command) {
	cobra.AddTemplateFunc("groupedFlags", groupedFlags)
	const oneBlock = "Flags:\n{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}"
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), oneBlock, "{{groupedFlags .LocalFlags}}", 1))
}

func groupedFlags(all *pflag.FlagSet) string {
	terminalWidth, _, _ := term.GetSize(int(os.Stdout.Fd())) // which is 0 without a terminal
	width := min(cmp.Or(max(terminalWidth, 0), table.Width), table.Width)
	var sections []string
	shown := map[string]bool{}
	addSection := func(title string, names []string) {
		set := pflag.NewFlagSet(title, pflag.ContinueOnError)
		set.SortFlags = false
		for _, name := range names {
			if f := all.Lookup(name); f != nil && !shown[name] {
				set.AddFlag(f)
				shown[name] = true
			}
		}
		if set.HasAvailableFlags() {
			sections = append(sections, title+":\n"+strings.TrimRight(set.FlagUsagesWrapped(width), " \n"))
		}
	}
	for _, group := range flagGroups {
		addSection(group.title, strings.Fields(group.flags))
	}
	var names []string
	all.VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	addSection("General flags", names)
	return strings.Join(sections, "\n\n")
}
