package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/backtest/data"
	"example.com/backtest/engine"
)

// ruleFlags say how targets become trades.
type ruleFlags struct {
	rules           engine.Rules
	fees, scoreFrom string
}

func (f *ruleFlags) register(cmd *cobra.Command) {
	flags, r := cmd.Flags(), &f.rules
	parsedFlag(flags, &r.Fee, "fee", "0", parseFee, "the `RATE` paid on the value bought and on the value sold: 10bp, 0.1% or 0.001")
	flags.StringVar(&f.fees, "fees", "", "a `FILE` of asset,fee rows, which replace --fee for those assets")
	parsedFlag(flags, &r.Schedule, "rebalance", "1", engine.ParseSchedule, "trade every `N` periods, or at the first close of each: weekly, monthly, quarterly, yearly, or the last: week-end, month-end, quarter-end, year-end")
	parsedFlag(flags, &r.Delay, "delay", "0", atLeast(0), "trade each target `N` closes after it was decided")
	flags.StringVar(&f.scoreFrom, "score-from", "", "learn from all rows, but start wealth and metrics at this `DATE`")
	flags.Uint64Var(&r.Seed, "seed", 1, "start random numbers from `N`")
	completeWith(cmd, "rebalance", "weekly", "monthly", "quarterly", "yearly", "week-end", "month-end", "quarter-end", "year-end")
}

// resolve returns the rules for a market.
func (f *ruleFlags) resolve(m *data.Market, input *inputFlags) (rules engine.Rules, err error) {
	if rules = f.rules; input.cash {
		rules.FeeFree = []string{data.CashAsset}
	}
	if f.scoreFrom != "" {
		if rules.ScoreFrom, err = m.CloseAt(f.scoreFrom, input.options.DateOrder); err != nil {
			return rules, err
		}
	}
	if f.fees == "" {
		return rules, nil
	}
	// One file of fees may serve many selections of assets, but a misspelt name must not trade for free.
	places := map[string]string{}
	rules.AssetFees = map[string]float64{}
	err = input.readByAsset(f.fees, data.Fees, m, func(index int, row data.AssetValue) error {
		fee, err := parseFee(row.Text)
		switch {
		case err != nil:
			return fmt.Errorf("the fee is %q; %w", row.Text, err)
		case index >= 0:
			rules.AssetFees[m.Assets[index]] = fee
		case !input.leftOut(row.Asset):
			rules.AssetFees[row.Asset], places[row.Asset] = fee, row.Place
		}
		return nil
	})
	if name := rules.UnknownFeeAsset(m.Assets); err == nil && name != "" {
		err = fmt.Errorf("%s: the data have no asset named %q; correct or remove the row", places[name], name)
	}
	maps.DeleteFunc(rules.AssetFees, func(name string, _ float64) bool { return places[name] != "" })
	return rules, err
}

// leftOut reports whether --assets or --exclude would drop an asset.
func (f *inputFlags) leftOut(name string) bool {
	same := func(other string) bool { return strings.EqualFold(other, name) }
	return slices.ContainsFunc(f.options.Exclude, same) || f.options.Assets != nil && !slices.ContainsFunc(f.options.Assets, same)
}
