package engine

import (
	"context"
	"sync"

	"example.com/backtest/data"
)

// A Preview is a market and its rules, before it is known at which close the accounts open.
type Preview struct {
	Market *data.Market
	Rules  Rules

	simulator func() (*Simulator, error)
}

// NewPreview returns the preview of a run.
func NewPreview(m *data.Market, rules Rules) *Preview {
	free := Rules{Members: rules.Members, FeeFree: rules.FeeFree, Exposure: rules.Exposure}
	return &Preview{m, rules, sync.OnceValues(func() (*Simulator, error) { return NewSimulator(m, free) })}
}

// Opening returns the first close at which each of the entries has had a target, and the label of the last to.
func (p *Preview) Opening(entries []Entry) (at int, label string) {
	for _, entry := range entries {
		if entry.FirstTarget == nil {
			continue
		}
		if first := entry.FirstTarget(p); first > at {
			at, label = first, entry.Label
		}
	}
	return at, label
}

// FirstDecision returns the first close from one on that the schedule would have, were accounts to open there. It is
// past the market's last if there is none.
func (p *Preview) FirstDecision(from int) int {
	if p.Rules.Schedule.calendar == 0 || p.Market.Times == nil {
		return from
	}
	for scheduled := p.Rules.Schedule.closes(p.Market, 0); from < len(scheduled) && !scheduled[from]; {
		from++
	}
	return from
}

// PlayToFirstTarget finds a strategy's first target by playing it without an account, and returns the first decision from
// then on. If the strategy fails it returns 0, since the run will report that.
func (p *Preview) PlayToFirstTarget(start func(*Universe) (Strategy, error)) int {
	sim, err := p.simulator()
	if err != nil {
		return 0
	}
	first := p.Market.Periods() + 1
	err = sim.Consult(context.Background(), start, func(at Advice) bool {
		if at.Values != nil {
			first = at.Close
		}
		return at.Values == nil
	})
	if err != nil {
		return 0
	}
	return p.FirstDecision(first)
}

// Advice is what a strategy names at a close.
type Advice struct {
	Close int
	// Scored reports that the close is one of the run's decisions, from the opening on.
	Scored bool
	// Columns holds the market's column of each listed asset, and Values what the strategy named for them, or nil.
	// Values last only for the call.
	Columns []int32
	Values  []float64
}

// Consult takes a strategy through the market without trading, and passes on whatever it names at each close, unchecked,
// until visit returns false.
func (s *Simulator) Consult(ctx context.Context, start func(*Universe) (Strategy, error), visit func(Advice) bool) error {
	u := s.newUniverse()
	t, err := u.newTrader(Entry{New: start}, s.timetable, false)
	if err != nil {
		return err
	}
	period := Period{universe: u}
	for ctx.Err() == nil {
		u.enterClose()
		now := u.at.Now
		values, err := t.strategy.Target(t.look())
		scored := s.timetable.Decides[now] && now >= s.rules.ScoreFrom-s.timetable.Delay
		if err != nil || !visit(Advice{now, scored, u.at.Epoch.Columns, values}) || now == s.market.Periods() {
			return err
		}
		period.Number, period.Relatives = now+1, u.at.Epoch.Row(now)
		u.at.Now++
		t.strategy.Observe(&period)
	}
	return ctx.Err()
}
