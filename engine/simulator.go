package engine

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"example.com/backtest/data"
	"example.com/backtest/internal/parallel"
)

// A Simulator plays strategies on one market under one set of rules, any number at a time.
type Simulator struct {
	market        *data.Market
	rules         Rules
	timeline      *timeline
	fees          []float64 // by market column
	trades        []bool    // by close, up to the delay past the last
	underflowFrom int

	cores int
	busy  *atomic.Int64
}

// NewSimulator checks the rules and lays out the market, which must not change afterwards.
func NewSimulator(m *data.Market, rules Rules) (*Simulator, error) {
	if err := rules.check(m); err != nil {
		return nil, err
	}
	return &Simulator{
		market: m, rules: rules, timeline: newTimeline(m), fees: rules.Fees(m.Assets),
		trades: rules.Schedule.closes(m, rules.ScoreFrom, rules.lag(m)), underflowFrom: firstUnderflowRisk(m), cores: parallel.Workers(), busy: new(atomic.Int64),
	}, nil
}

// restrictedTo returns a simulator of only some of the market's columns, as if they always had a price.
func (s Simulator) restrictedTo(columns ...int) *Simulator {
	chosen := make([]bool, len(s.market.Assets))
	for _, column := range columns {
		chosen[column] = true
	}
	s.timeline = newFixedTimeline(s.market, chosen, len(columns))
	return &s
}

// Market returns the market.
func (s *Simulator) Market() *data.Market { return s.market }

// Rules returns the rules.
func (s *Simulator) Rules() Rules { return s.rules }

// Periods returns the number of periods that are scored.
func (s *Simulator) Periods() int { return s.market.Periods() - s.rules.ScoreFrom }

func (s *Simulator) idleCores() int { return s.cores - int(s.busy.Load()) }

// A Recording says what to keep of a simulation besides its growth and turnover.
type Recording struct {
	// Detail fills [Outcome.Detail].
	Detail bool
	// Watch, if not nil, is called for each scored period in turn.
	Watch func(Holding) error
	// Progress, if not nil, grows by the number of periods played.
	Progress *atomic.Int64
	// Growth is storage for [Outcome.Growth] to reuse.
	Growth []float64
}

// A Holding is an account's weights from one close to the next.
type Holding struct {
	Close int
	// Weights has an element for each of the market's assets. It is all zero in cash and after a total
	// loss, and lasts only for the call.
	Weights []float64
	// Traded reports that the account traded at the close.
	Traded bool
}

// Play runs one strategy over the whole market.
func (s *Simulator) Play(ctx context.Context, entry Entry, rec Recording) (*Outcome, error) {
	if entry.play != nil {
		return entry.play(ctx, s, rec)
	}
	began := time.Now()
	p, err := s.simulate(ctx, entry, rec, nil)
	if err != nil {
		return nil, err
	}
	outcome := p.outcome(entry.Label)
	outcome.Elapsed = time.Since(began)
	return outcome, nil
}

// holdsTargets reports whether an account holds exactly its strategy's targets in every period.
func (s *Simulator) holdsTargets() bool {
	return s.rules.Delay == 0 && s.rules.Schedule == (Schedule{}) && s.rules.ScoreFrom == 0 && len(s.market.Absences) == 0
}

// regretBound returns the strategy's bound on regret before fees, or NaN if that does not apply.
func (s *Simulator) regretBound(strategy Strategy) float64 {
	guaranteed, ok := strategy.(Guaranteed)
	if ok && s.holdsTargets() {
		if bound := guaranteed.RegretBound(); !math.IsInf(bound, 0) {
			return bound
		}
	}
	return math.NaN()
}
