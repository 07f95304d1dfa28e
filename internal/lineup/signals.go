package lineup

import (
	"context"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/research/diagnostics"
	"example.com/backtest/strategies"
)

// Signals returns each signal that some specs use. A user's own strategy may use any that the user gave.
func (l *Lineup) Signals(specs []strategies.Spec) (signals []strategies.Spec) {
	add := func(signal strategies.Spec) {
		if !slices.ContainsFunc(signals, func(other strategies.Spec) bool { return other.Text == signal.Text }) {
			signals = append(signals, signal)
		}
	}
	for _, spec := range specs {
		for _, signal := range spec.Signals() {
			if signal.Definition.IsOwn() { // in whatever letter case it was typed
				signal = strategies.GivenSignal(signal.Definition.Name)
			}
			add(signal)
		}
	}
	for _, given := range l.request.Signals {
		if len(l.declared)+len(l.request.Exec) > 0 && !given.MarketWide {
			add(strategies.GivenSignal(given.Name))
		}
	}
	return signals
}

// Diagnose measures the signals that some specs use or, with onlyGiven, those among them that may have a leak.
func (l *Lineup) Diagnose(ctx context.Context, sim *engine.Simulator, specs []strategies.Spec, onlyGiven bool) (
	all []*diagnostics.Signal, err error,
) {
	for _, signal := range l.Signals(specs) {
		if onlyGiven && !signal.Definition.IsOwn() {
			continue
		}
		measured, err := diagnostics.Measure(ctx, sim, signal)
		if err != nil {
			return nil, err
		}
		all = append(all, measured)
	}
	return all, nil
}
