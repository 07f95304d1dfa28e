package main

import (
	"github.com/shopspring/decimal"
	"github.com/spf13/cobra"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/ledger"
)

// moneyFlags turn weights into orders.
type moneyFlags struct {
	capital, lot, minTrade decimal.Decimal
	given                  bool
}

func (f *moneyFlags) register(cmd *cobra.Command, help string) {
	f.lot = decimal.NewFromInt(1)
	parsedFlag(cmd.Flags(), &f.capital, "capital", "", parseAmount, help)
	parsedFlag(cmd.Flags(), &f.lot, "lot", "1", parseAmount, "with --capital, order shares in multiples of `N`, such as 100 or 0.001")
	parsedFlag(cmd.Flags(), &f.minTrade, "min-trade", "0", parseAmount, "with --capital, place no order worth less than this `AMOUNT`")
}

func (f *moneyFlags) check(cmd *cobra.Command) error {
	f.given = cmd.Flags().Changed("capital")
	for _, name := range []string{"lot", "min-trade", "holdings"} {
		if cmd.Flags().Changed(name) && !f.given {
			return usage("--%s needs --capital, the cash to trade with", name)
		}
	}
	if err := (ledger.Terms{Cash: f.capital, Lot: f.lot}).Check(); err != nil {
		return usageError{err}
	}
	return nil
}

func (f *moneyFlags) terms(m *data.Market, rules engine.Rules) ledger.Terms {
	return ledger.Terms{Cash: f.capital, Lot: f.lot, MinTrade: f.minTrade, Fees: rules.Fees(m.Assets)}
}
