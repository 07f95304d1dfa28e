package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync/atomic"
	"time"

	"example.com/backtest/data"
)

// A Simulator plays strategies on one market under one set of rules, any number at a time.
type Simulator struct {
	market   *data.Market
	rules    Rules
	tape     *tape
	fees     []float64 // by market column
	trades   []bool    // by close
	wildFrom int

	cores int
	busy  atomic.Int64
}

// NewSimulator checks the rules and lays out the market, which must not change afterwards.
func NewSimulator(m *data.Market, rules Rules) (*Simulator, error) {
	if err := rules.check(m); err != nil {
		return nil, err
	}
	return &Simulator{
		market: m, rules: rules, tape: newTape(m, m.Absences), fees: rules.Fees(m.Assets),
		trades: rules.Schedule.closes(m, rules.ScoreFrom), wildFrom: firstWildPeriod(m), cores: runtime.GOMAXPROCS(0),
	}, nil
}

// Market returns the market.
func (s *Simulator) Market() *data.Market { return s.market }

// Rules returns the rules.
func (s *Simulator) Rules() Rules { return s.rules }

// Periods returns the number of periods that are scored.
func (s *Simulator) Periods() int { return s.market.Periods() - s.rules.ScoreFrom }

func (s *Simulator) idleCores() int { return s.cores - int(s.busy.Load()) }

// A Recording says what to keep of a play besides its growth and turnover.
type Recording struct {
	// Detail fills [Outcome.Detail].
	Detail bool
	// Watch, if not nil, is called for each scored period in turn.
	Watch func(Holding) error
	// Next calls Watch once more, with the weights for the period after the last.
	Next bool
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
	return s.play(ctx, s.tape, entry, rec)
}

func (s *Simulator) play(ctx context.Context, t *tape, entry Entry, rec Recording) (*Outcome, error) {
	s.busy.Add(1)
	defer s.busy.Add(-1)
	began, u := time.Now(), newUniverse(s, t)
	trader, err := newTrader(u, entry, s.rules.Delay)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Label, err)
	}
	p := &play{
		Recording: rec, sim: s, universe: u, trader: trader, period: Period{universe: u}, Outcome: Outcome{Label: entry.Label},
	}
	p.prepare()
	if err = errors.Join(p.run(ctx), trader.close()); err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Label, err)
	}
	outcome := p.finish()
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
