package main

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/backtest"
	"example.com/backtest/internal/flags"
	"example.com/backtest/internal/version"
	"example.com/backtest/lab"
)

func (a *app) commands() *cobra.Command {
	root := a.command(backtest.RunJob, &cobra.Command{
		Use:   "backtest --data prices.csv",
		Short: "Backtest online portfolio-selection strategies",
		Long: `Feed a file of prices to strategies period by period, set them against the best
constant-rebalanced portfolio in hindsight, and write wealth and regret reports.`,
		Example: `  backtest --data prices.csv
  backtest --data prices.csv -s ogd,olmar:window=10 --fee 10bp --rebalance weekly`,
		Args: noArguments, RunE: carryOut(a, backtest.Run),
		Version: version.String(), SilenceErrors: true, SilenceUsage: true,
	})
	root.SetVersionTemplate("backtest {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usage("%w; see %s --help", err, cmd.CommandPath()) })
	root.AddCommand(
		a.command(backtest.OtherJob, a.listCommand()),
		a.command(backtest.OtherJob, a.generateCommand()),
		a.command(backtest.InspectJob, &cobra.Command{
			Use:     "inspect --data FILE",
			Short:   "Show what becomes of each column and asset of a file, even one that a run refuses",
			Example: "  backtest inspect --data prices.csv",
			Args:    noArguments, RunE: carryOut(a, backtest.Inspect),
		}),
		a.command(backtest.SolveJob, &cobra.Command{
			Use:   "solve --data FILE",
			Short: "Find the best constant-rebalanced portfolio in hindsight, with a certificate",
			Example: `  backtest solve --data prices.csv
  backtest solve --data prices.csv --method sgd --steps 100000`,
			Args: noArguments, RunE: carryOut(a, backtest.Solve),
		}),
		a.command(backtest.SweepJob, &cobra.Command{
			Use:   "sweep --data FILE -s GRID",
			Short: "Run a grid of settings, and test whether the best one is luck",
			Long: `Run a grid of settings, and test whether the best one is luck. A value may be a list
5/10/20, a range of whole numbers 3..30, or N points 0.1..1@N (0.001..1@Nlog for log spacing).`,
			Example: `  backtest sweep --data prices.csv -s olmar:window=3..30:eps=1..100@20log --fee 10bp
  backtest sweep --data prices.csv -s olmar:window=3..30 --train 3y --test 6m
  backtest sweep --data prices.csv -s eg:eta=0.001..1@1000log --shard 3/8 --out shards/3`,
			Args: noArguments, RunE: carryOut(a, backtest.Sweep),
		}),
		a.command(backtest.CompareJob, &cobra.Command{
			Use:   "compare --data FILE --data FILE...",
			Short: "Run the same strategies on several data sets, and rank and test them",
			Example: `  backtest compare --data nyse.csv --data tse.csv --data msci.csv
  backtest compare -d nyse.csv -d tse.csv -s bah,eg,pamr,olmar --against olmar --format html,csv,latex
  backtest compare -d nyse.csv -d tse.csv -s OLMAR=olmar:window=3..30,eg --tune 30%`,
			Args: noArguments, RunE: carryOut(a, backtest.Compare),
		}),
		a.command(backtest.MergeJob, &cobra.Command{
			Use:     "merge DIR...",
			Short:   "Join the shards of a sweep into its report",
			Example: "  backtest merge shards/* --out sweep-report",
			RunE: func(cmd *cobra.Command, dirs []string) error {
				_, err := backtest.Merge(cmd.Context(), dirs, a.config)
				return err
			},
		}),
		a.command(backtest.RegretJob, &cobra.Command{
			Use:   "regret --model NAME",
			Short: "Measure how regret grows with the number of rounds",
			Long:  "Measure how regret grows with the number of rounds, beside its bound. The models are:\n" + describeModels(),
			Example: `  backtest regret --model whipsaw
  backtest regret --model gbm -s ogd,adahedge --seeds 20 --horizons 100,1000,10000`,
			Args: noArguments, RunE: carryOut(a, backtest.Regret),
		}),
		a.command(backtest.NextJob, &cobra.Command{
			Use:   "next --data FILE -s SPEC",
			Short: "Print a strategy's newest target, or the orders for it",
			Example: `  backtest next --data prices.csv -s ogd
  backtest next --data prices.csv -s ogd --fee 5bp --capital 2500 --holdings mine.csv`,
			Args: noArguments, RunE: carryOut(a, backtest.Next),
		}),
	)
	groupFlagsInHelp(root)
	return root
}

func describeModels() string {
	var list strings.Builder
	list.WriteString("\n")
	for _, model := range lab.Models() {
		field(&list, model.Name, model.Description)
	}
	return list.String()
}

// carryOut makes a job the action of a command.
func carryOut[R any](a *app, job func(context.Context, backtest.Config) (R, error)) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		result, err := job(cmd.Context(), a.config)
		if err != nil || a.client == nil {
			return err
		}
		encodable, _ := any(result).(json.Marshaler)
		return a.sendOutcome(encodable)
	}
}

// command gives a command a job's flags, their completions, and a config file.
func (a *app) command(job backtest.Job, cmd *cobra.Command) *cobra.Command {
	set := cmd.Flags()
	set.SortFlags = false
	set.AddFlagSet(a.config.Flags(job))
	set.StringVar(&a.config.File, "config", "", "a TOML `FILE` of flags, which the command line overrides")
	set.VisitAll(func(f *pflag.Flag) { // registering fails only for an unknown flag
		if words := f.Annotations[flags.ChoicesKey]; words != nil {
			_ = cmd.RegisterFlagCompletionFunc(f.Name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
		} else if f.Name == "strategies" {
			_ = cmd.RegisterFlagCompletionFunc(f.Name, a.completeSpecs)
		}
	})
	cmd.PreRunE = func(*cobra.Command, []string) error {
		a.started = true
		return a.applyConfigFile(cmd)
	}
	return cmd
}

// applyConfigFile sets flags from the config file. It ignores the keys of other commands, so that one file can serve them all.
func (a *app) applyConfigFile(cmd *cobra.Command) error {
	if a.config.File == "" {
		return nil
	}
	set := cmd.Flags()
	// The command next takes one strategy, so a strategy on the command line replaces all those in the file.
	choosers := []string{"strategies", "weights", "exec"}
	if cmd.Name() == "next" && slices.ContainsFunc(choosers, set.Changed) {
		for _, name := range choosers {
			set.Lookup(name).Changed = true
		}
	}
	all := append(cmd.Root().Commands(), cmd.Root())
	return flags.ApplyTOML(a.config.File, set, func(key string) bool {
		return slices.ContainsFunc(all, func(c *cobra.Command) bool { return c.Flags().Lookup(key) != nil })
	})
}

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	cmd.SuggestionsMinimumDistance = 2
	if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 {
		return usage("unknown command %q; did you mean %s?", args[0], similar[0])
	}
	return usage("unexpected argument %q; name each file with --data, and see %s --help", args[0], cmd.CommandPath())
}
