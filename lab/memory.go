package lab

import (
	"example.com/backtest/engine"
	"example.com/backtest/internal/memory"
	"example.com/backtest/option"
)

// trialBytes returns, for each horizon, the memory that one seed takes. It refuses a strategy that would not fit.
func (e *Experiment) trialBytes() ([]float64, error) {
	z := engine.Size{Cores: 1}
	if e.Model.IsMarket() {
		m, err := e.Model.market(min(e.Horizons[0], 100), e.Seed)
		if err != nil {
			return nil, err
		}
		z.Assets = float64(len(m.Assets))
	}
	bytes := make([]float64, len(e.Horizons))
	for h, horizon := range e.Horizons {
		z.Periods = float64(horizon)
		for _, spec := range e.specs[h] {
			needs := z.Of(engine.Entry{}) // a game's learner keeps only sums
			if e.Model.IsMarket() {
				market := engine.Needs{Bytes: 8 * z.Periods * (2*z.Assets + 1)} // with the comparator's copy
				needs = z.Of(spec.Entry()).Plus(market)
			}
			if err := memory.CheckAlone(memory.Need{Bytes: needs.Bytes}); err != nil {
				remedy := "shorten {Horizons}"
				if needs.Remedy != "" {
					remedy = needs.Remedy + ", or " + remedy
				}
				return nil, option.Errorf("%s %w; "+remedy, spec.Label, err)
			}
			bytes[h] = max(bytes[h], needs.Bytes)
		}
	}
	return bytes, nil
}

// Rounds returns the number of rounds that each strategy plays over all the horizons and seeds.
func (e *Experiment) Rounds() (rounds int) {
	for _, horizon := range e.Horizons {
		rounds += horizon * e.Seeds
	}
	return rounds
}
