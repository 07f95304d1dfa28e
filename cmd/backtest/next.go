package main

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"github.com/shopspring/decimal"
	"github.com/spf13/cobra"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/ledger"
	"example.com/backtest/reports"
)

type nextFlags struct {
	input    inputFlags
	entries  entryFlags
	rules    ruleFlags
	money    moneyFlags
	holdings string
}

func (a *app) nextCommand() *cobra.Command {
	var f nextFlags
	cmd := &cobra.Command{
		Use:   "next --data FILE -s SPEC",
		Short: "Print a strategy's newest target, or the orders for it",
		Example: `  backtest next --data prices.csv -s ogd
  backtest next --data prices.csv -s ogd --fee 5bp --capital 2500 --holdings mine.csv`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.next(cmd, &f) },
	}
	f.input.register(cmd)
	a.registerSpecs(cmd, &f.entries.lists, "the strategy's `SPEC`, as name:key=value")
	f.entries.registerOwn(cmd)
	f.rules.register(cmd)
	f.money.register(cmd, "also print orders, given this `AMOUNT` of cash besides any holdings")
	cmd.Flags().StringVar(&f.holdings, "holdings", "", "a `FILE` of asset,shares rows: what you hold now")
	return cmd
}

func (a *app) next(cmd *cobra.Command, f *nextFlags) error {
	if err := cmp.Or(f.input.check(cmd), f.entries.parse(a.catalogue), f.money.check(cmd)); err != nil {
		return err
	}
	if count := len(f.entries.specs) + len(f.entries.weights) + len(f.entries.programs); count != 1 {
		return usage("next needs one online strategy and has %d; name it with -s, --weights or --exec (backtest solve gives the hindsight weights)", count)
	}
	f.input.options.KeepPrices, f.input.options.SkipHash = f.money.given, true
	m, _, err := a.load(cmd.Context(), &f.input)
	if err != nil {
		return err
	}
	rules, err := f.rules.resolve(m, &f.input)
	if err != nil {
		return err
	}
	var account *ledger.Account
	if f.money.given {
		if account, err = f.openAccount(m, rules); err != nil {
			return err
		}
	}
	label, decision, err := a.decide(cmd.Context(), f, m, rules, account)
	if err != nil {
		return err
	}
	next := reports.Next{Label: label, Market: m, Rules: rules, Decision: decision, Account: account}
	if account != nil && (decision.Action == engine.Trade || decision.Action == engine.BuyIn) {
		if next.Orders, err = account.Trade(m.Periods(), decision.Weights); err != nil {
			return err
		}
	}
	for _, line := range next.Lines() {
		a.log.Info().Msg(line)
	}
	return next.WriteCSV(a.stdout)
}

func (a *app) decide(ctx context.Context, f *nextFlags, m *data.Market, rules engine.Rules, account *ledger.Account) (label string, _ *engine.Decision, _ error) {
	entries, err := a.entries(ctx, &f.entries, m, &f.input)
	if err != nil {
		return "", nil, err
	}
	sim, err := engine.NewSimulator(m, rules)
	if err != nil {
		return "", nil, err
	}
	var held *engine.Account
	if account != nil {
		held = &engine.Account{Values: account.Values(), Cash: account.Cash().InexactFloat64()}
	}
	var progress atomic.Int64
	defer a.showProgress(&progress, m.Periods())()
	decision, err := sim.Next(ctx, entries[0], held, &progress)
	return entries[0].Label, decision, err
}

func (f *nextFlags) openAccount(m *data.Market, rules engine.Rules) (*ledger.Account, error) {
	terms := f.money.terms(m, rules)
	terms.Live = true
	if f.holdings != "" {
		terms.Holdings = make([]decimal.Decimal, len(m.Assets))
		err := f.input.readByAsset(f.holdings, data.Shares, m, func(index int, row data.AssetValue) (err error) {
			if index < 0 {
				return fmt.Errorf("the data have no asset named %q; correct or remove the row, and give cash with --capital", row.Asset)
			}
			if terms.Holdings[index], err = parseAmount(row.Text); err != nil {
				return fmt.Errorf("the holding is %q; %w", row.Text, err)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return ledger.Open(m, terms)
}
