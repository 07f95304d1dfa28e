package main

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/spf13/cobra"

	"example.com/backtest/engine"
	"example.com/backtest/strategies"
)

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list [NAME]", Short: "List the strategies, or describe one strategy or family",
		Example:   "  backtest list\n  backtest list olmar\n  backtest list mean-reversion",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: append(a.catalogue.Members("all"), a.catalogue.Groups()...),
		RunE: func(_ *cobra.Command, args []string) error {
			out := bufio.NewWriter(a.config.Stdout)
			if len(args) == 0 {
				a.listAll(out)
			} else if err := a.describe(out, args[0]); err != nil {
				return usage("%w", err)
			}
			return out.Flush()
		},
	}
}

// hindsight describes the benchmarks that are listed beside the catalogue's strategies.
var hindsight = []strategies.Definition{
	{
		Name: engine.BestStockLabel, Family: "hindsight", Cost: "n",
		Summary: "everything in the asset that turns out best; added to every run",
	},
	{
		Name: engine.BestSwitchingLabel, Family: "hindsight", Cost: "K n",
		Summary: "the path through single assets with K switches that turns out best; added by --switches K",
	},
	{
		Name: engine.BCRPLabel, Family: "hindsight", Cost: "n", Paper: "Cover 1991",
		Summary: "the constant-rebalanced portfolio that turns out best; added to every run",
	},
}

// field prints a name with a value that wraps beside it, unless the value is empty.
func field(out io.Writer, name, value string) {
	const indent, width = 22, 78
	if value == "" {
		return
	}
	for line := range strings.Lines(text.WrapSoft(value, width)) {
		fmt.Fprintf(out, "  %-*s%s\n", indent-2, name, strings.TrimSpace(line))
		name = ""
	}
}

func (a *app) listAll(out io.Writer) {
	family := ""
	for _, d := range slices.Concat(a.catalogue.Definitions(), strategies.Signals(), hindsight) {
		if d.Family != family {
			family = d.Family
			fmt.Fprintf(out, "%s\n\n", strings.ToUpper(family))
		}
		var defaults []string
		for _, p := range d.Parameters {
			defaults = append(defaults, strings.TrimSuffix(p.Name+"="+p.Default, "="))
		}
		field(out, d.Name, d.Summary)
		if defaults != nil {
			field(out, "  parameters", strings.Join(defaults, " "))
		}
		printFacts(out, &d, "  ")
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "Costs are for n assets after t periods. backtest list NAME explains a strategy's parameters.\n"+
		"-s takes specs such as olmar:window=10, a family's name in lower case, or all.\nThe default is %s.\n", strategies.Default)
}

func printFacts(out io.Writer, d *strategies.Definition, indent string) {
	field(out, indent+"guarantee", d.Guarantee)
	field(out, indent+"cost per period", d.Cost)
	field(out, indent+"paper", d.Paper)
}

func (a *app) describe(out io.Writer, name string) error {
	found := false
	for _, d := range slices.Concat(a.catalogue.Definitions(), strategies.Signals(), hindsight) {
		if strings.EqualFold(name, d.Name) || strings.EqualFold(name, d.Family) {
			printDefinition(out, &d)
			found = true
		}
	}
	if found {
		return nil
	}
	names := a.catalogue.Members(name)
	if names == nil {
		names = []string{name}
	}
	for _, name := range names {
		d, err := a.catalogue.Lookup(name)
		if err != nil {
			return err
		}
		printDefinition(out, d)
	}
	return nil
}

func printDefinition(out io.Writer, d *strategies.Definition) {
	fmt.Fprintf(out, "%s: %s\n\n", d.Name, d.Summary)
	field(out, "family", d.Family)
	printFacts(out, d, "")
	switch d.Experts {
	case strategies.OneExpert:
		field(out, "expert", "'"+d.Name+"(SPEC)'")
	case strategies.SeveralExperts:
		field(out, "experts", "'"+d.Name+"(SPEC,SPEC)'; without parentheses, the run's other specs")
	case strategies.OneSignal:
		field(out, "signal", "'"+d.Name+"(SIGNAL)'")
	case strategies.SeveralSignals:
		field(out, "signals", "'"+d.Name+"(SIGNAL,SIGNAL)'")
	case strategies.OptionalExperts:
		field(out, "experts", "'"+d.Name+"(SPEC,SPEC)'; without parentheses, the assets")
	}
	for i, p := range d.Parameters {
		if i == 0 {
			fmt.Fprintln(out)
		}
		field(out, strings.TrimSuffix(p.Name+"="+p.Default, "="), p.Meaning+": "+p.Range())
	}
	fmt.Fprintln(out)
}
