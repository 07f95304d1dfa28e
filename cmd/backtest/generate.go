package main

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/backtest/data"
	"example.com/backtest/data/synthetic"
	"example.com/backtest/internal/flags"
	"example.com/backtest/option"
)

func (a *app) generateCommand() *cobra.Command {
	var (
		market     data.Synthetic
		kind       = data.Prices
		names      []string
		volumes    bool
		planted    = data.PlantedSignal{IC: 0.05, Horizon: 1}
		signalPath string
	)
	long := "Write a seeded synthetic market to standard output as CSV. The models are:\n"
	for _, model := range synthetic.Models() {
		names = append(names, model.Name)
		long += fmt.Sprintf("\n  %-15s %s", model.Name, model.Description)
	}
	cmd := &cobra.Command{
		Use: "generate", Short: "Write a seeded synthetic market", Long: long,
		Example: "  backtest generate --model regimes --assets 20 --periods 2500 --seed 7 > market.csv",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			signal.Reset(stopSignals...) // there is nothing to clear up
			out := a.config.Stdout
			switch {
			case volumes && kind != data.Prices:
				return option.Invalid("Kind", "{WithVolumes} goes only with {Kind} prices")
			case signalPath == "" && (cmd.Flags().Changed("ic") || cmd.Flags().Changed("ic-horizon")):
				return usage("--ic and --ic-horizon describe a signal; say where to write it with --write-signal FILE")
			case signalPath != "":
				if err := writeSignal(signalPath, planted, market, kind); err != nil {
					return err
				}
			}
			if volumes {
				return data.WriteSyntheticVolumes(out, market)
			}
			return data.WriteSynthetic(out, market, kind)
		},
	}
	kinds := []string{"prices", "relatives", "returns", "percent", "log-returns"}
	set := flags.Set{FlagSet: cmd.Flags()}
	market.Model, market.Seed = names[0], 1
	set.Add("model", flags.Text(&market.Model, func(name string) (string, error) { return name, nil }),
		"the `MODEL` of the prices, of those listed above").
		Choices(names...)
	set.Add("assets", flags.Optional(&market.Assets, flags.AtLeast(1)), "make `N` assets (default by model)")
	set.Add("periods", flags.Optional(&market.Periods, flags.AtLeast(1)), "make `N` periods (default by model)")
	set.Add("seed", flags.Text(&market.Seed, flags.ParseSeed), "start random numbers from `N`")
	set.Add("kind", flags.Text(&kind, data.ParseKind), "the `KIND` of numbers to write: "+strings.Join(kinds, ", ")).Choices(kinds...)
	set.BoolVar(&volumes, "with-volumes", false, "write a long table of date, asset, close and volume")
	set.Add("write-signal", flags.Path(&signalPath), "also write a signal for this market to a `FILE`")
	set.Add("ic", flags.Text(&planted.IC, parseIC),
		"the signal's expected rank correlation with the returns ahead: a `NUMBER` from -1 to 1")
	set.Add("ic-horizon", flags.Count(&planted.Horizon, 1), "the signal foretells the next `N` periods, and its scores last about as long")
	return cmd
}

func parseIC(typed string) (float64, error) {
	ic, err := strconv.ParseFloat(typed, 64)
	if err != nil || !(math.Abs(ic) <= 1) {
		return 0, errors.New("it must be a number from -1 to 1, such as 0.05")
	}
	return ic, nil
}

func writeSignal(path string, planted data.PlantedSignal, market data.Synthetic, kind data.Kind) error {
	var scores bytes.Buffer // so that a market which is refused leaves the file as it was
	if err := planted.Write(&scores, market, kind); err != nil {
		return err
	}
	return os.WriteFile(path, scores.Bytes(), 0o666)
}
