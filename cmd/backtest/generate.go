package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"example.com/backtest/data"
)

func (a *app) generateCommand() *cobra.Command {
	var (
		market data.Synthetic
		kind   data.Kind
		names  []string
	)
	long := "Write a seeded synthetic market to standard output as CSV. The models are:\n"
	for _, model := range data.Models() {
		names = append(names, model.Name)
		long += fmt.Sprintf("\n  %-15s %s", model.Name, model.Description)
	}
	cmd := &cobra.Command{
		Use: "generate", Short: "Write a seeded synthetic market", Long: long,
		Example: "  backtest generate --model regimes --assets 20 --periods 2500 --seed 7 > market.csv",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return data.WriteSynthetic(interruptible{cmd.Context(), a.stdout}, market, kind)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&market.Model, "model", names[0], "the `MODEL`")
	parsedFlag(flags, &market.Assets, "assets", "", atLeast(1), "make `N` assets (default by model)")
	parsedFlag(flags, &market.Periods, "periods", "", atLeast(1), "make `N` periods (default by model)")
	flags.Uint64Var(&market.Seed, "seed", 1, "start random numbers from `N`")
	parsedFlag(flags, &kind, "kind", "prices", data.ParseKind, "the `KIND` of numbers to write: "+strings.Join(kinds[1:], ", "))
	completeWith(cmd, "model", names...)
	completeWith(cmd, "kind", kinds[1:]...)
	return cmd
}

// interruptible fails its writes once the user has pressed Ctrl-C.
type interruptible struct {
	ctx context.Context
	out io.Writer
}

func (w interruptible) Write(b []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.out.Write(b)
}
