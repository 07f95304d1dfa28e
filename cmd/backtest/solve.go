package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"example.com/backtest/engine"
	"example.com/backtest/metrics"
	"example.com/backtest/oco"
	"example.com/backtest/reports"
	"example.com/backtest/simplex"
)

type solveFlags struct {
	input    inputFlags
	method   string
	steps    int
	seed     uint64
	schedule engine.Schedule
}

func (a *app) solveCommand() *cobra.Command {
	f := solveFlags{steps: 100_000}
	cmd := &cobra.Command{
		Use:   "solve --data FILE",
		Short: "Find the best constant-rebalanced portfolio in hindsight, with a certificate",
		Example: `  backtest solve --data prices.csv
  backtest solve --data prices.csv --method sgd --steps 100000`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.solve(cmd, &f) },
	}
	f.input.register(cmd)
	parsedFlag(cmd.Flags(), &f.schedule, "rebalance", "1", engine.ParseSchedule, "trade every `N` periods, or by the calendar, as in a run")
	cmd.Flags().StringVar(&f.method, "method", "newton", "the `METHOD`: newton, or sgd to watch averaged stochastic gradient descent converge")
	parsedFlag(cmd.Flags(), &f.steps, "steps", "100000", atLeast(1), "take `K` steps of sgd")
	cmd.Flags().Uint64Var(&f.seed, "seed", 1, "start sgd's random numbers from `N`")
	completeWith(cmd, "method", "newton", "sgd")
	return cmd
}

func (a *app) solve(cmd *cobra.Command, f *solveFlags) error {
	stochastic := strings.EqualFold(f.method, "sgd")
	switch {
	case !stochastic && !strings.EqualFold(f.method, "newton"):
		return usage("--method is %q; it must be newton or sgd", f.method)
	case !stochastic && cmd.Flags().Changed("steps"):
		return usage("--steps needs --method sgd")
	}
	if err := f.input.check(cmd); err != nil {
		return err
	}
	f.input.options.SkipHash = true
	m, _, err := a.load(cmd.Context(), &f.input)
	if err != nil {
		return err
	}
	defer a.timed("solving")()
	sim, err := engine.NewSimulator(m, engine.Rules{Schedule: f.schedule})
	if err != nil {
		return err
	}
	best, err := sim.BCRP(cmd.Context())
	if err != nil {
		return err
	}
	outcome, err := sim.Play(cmd.Context(), best.Entry(), engine.Recording{})
	if err != nil {
		return err
	}
	out := bufio.NewWriter(a.stdout)
	printSolution(out, m.Assets, best, outcome.LogWealth)
	if stochastic {
		if err := printDescent(cmd.Context(), out, sim, f); err != nil {
			return err
		}
	}
	return out.Flush()
}

func printSolution(out io.Writer, assets []string, best engine.BCRP, logWealth float64) {
	var held []int
	for i, weight := range best.Weights {
		if weight > 0 {
			held = append(held, i)
		}
	}
	slices.SortStableFunc(held, func(i, j int) int { return cmp.Compare(best.Weights[j], best.Weights[i]) })
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "asset\tweight")
	for _, i := range held {
		fmt.Fprintf(table, "%s\t%.12f\n", reports.Printable(assets[i]), best.Weights[i])
	}
	fmt.Fprintf(table, "\nwealth\t%s\nlog wealth\t%v\n", metrics.Exp(logWealth).Append(nil), logWealth)
	if best.Certified {
		fmt.Fprintf(table, "certified gap\t%.2g\n", best.Gap)
	} else {
		fmt.Fprintln(table, "best found\tthere is no certificate, since the problem is not concave on these data")
	}
	_ = table.Flush() // the caller's buffer keeps the error
}

// printDescent shows the mean of OGD's points, fed one random period at a time, closing in on the optimum.
func printDescent(ctx context.Context, out io.Writer, sim *engine.Simulator, f *solveFlags) error {
	var (
		average oco.Average
		solver  simplex.Solver
	)
	table, loss := sim.HoldingPeriods(), oco.Log{Payoffs: make([]float64, len(sim.Market().Assets))}
	solver.SolveTable(table)
	best := solver.LogWealth()
	learner, random := oco.NewOGD(oco.Simplex(len(loss.Payoffs)), oco.Anytime(1)), rand.New(rand.NewPCG(f.seed, 0))
	fmt.Fprintf(out, "\nAveraged SGD, in log growth from one trade to the next. The bound is 1.5 G D / sqrt(steps).\n%10s  %13s  %10s  %s\n", "steps", "suboptimality", "bound", "wealth")
	for step, shown := 1, 1; step <= f.steps && ctx.Err() == nil; step++ {
		average.Add(learner.Point())
		table.Row(loss.Payoffs, random.IntN(table.Rows()))
		learner.Descend(loss.Gradient(learner.Point()))
		if step == shown || step == f.steps {
			logWealth := table.LogWealth(average.Mean())
			outcome, err := sim.Play(ctx, engine.BCRP{Weights: average.Mean()}.Entry(), engine.Recording{})
			if err != nil {
				return err
			}
			fmt.Fprintf(out, "%10d  %13.4e  %10.4e  %s\n", step, engine.Regret(best, logWealth)/float64(table.Rows()),
				learner.Bound()/float64(step), metrics.Wealth.Text(metrics.Exp(outcome.LogWealth)))
			shown *= 10
		}
	}
	return ctx.Err()
}
