package lab

import (
	"example.com/backtest/engine"
	"example.com/backtest/internal/memory"
	"example.com/backtest/option"
)

// A Plan is what an experiment will take.
type Plan struct {
	// Labels and Work have an element for each strategy. Work is in nanoseconds of one core.
	Labels []string
	Work   []float64
	// Progress is the count that [Experiment.Run] reaches when it is done.
	Progress int64

	trials []trialPlan // by horizon
}

// A trialPlan is what it takes to play all the strategies at one horizon with one seed.
type trialPlan struct {
	bytes    float64
	progress int64
}

// Plan refuses an experiment that would not fit the memory even one seed at a time.
func (e *Experiment) Plan() (Plan, error) {
	p := Plan{Labels: e.labels, Work: make([]float64, len(e.labels))}
	size := engine.Size{Cores: 1}
	if e.Model.IsMarket() {
		m, err := e.Model.market(min(e.Horizons[0], 100), e.Seed)
		if err != nil {
			return p, err
		}
		size.Assets = float64(len(m.Assets))
	}
	for h, horizon := range e.Horizons {
		size.Periods = float64(horizon)
		var trial trialPlan
		for s, spec := range e.specs[h] {
			needs := size.Of(engine.Entry{}) // a game's learner keeps only sums
			if e.Model.IsMarket() {
				market := engine.Needs{Bytes: 8 * size.Periods * (2*size.Assets + 1)} // with the comparator's copy of it
				needs = size.Of(spec.Entry()).Plus(market)
			}
			if err := memory.CheckAlone(memory.Need{Bytes: needs.Bytes}); err != nil {
				remedy := "shorten {Horizons}"
				if needs.Remedy != "" {
					remedy = needs.Remedy + ", or " + remedy
				}
				return p, option.Errorf("%s %w; "+remedy, spec.Label, err)
			}
			p.Work[s] += needs.Work(horizon) * float64(e.Seeds)
			trial.bytes = max(trial.bytes, needs.Bytes)
			trial.progress += 1 + int64(needs.Work(horizon)/1000)
		}
		p.trials = append(p.trials, trial)
		p.Progress += trial.progress * int64(e.Seeds)
	}
	return p, nil
}
