package engine

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"example.com/backtest/data"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/option"
)

// A Simulator plays strategies on one market under one set of rules, any number at a time.
type Simulator struct {
	market        *data.Market
	rules         Rules
	absences      []data.Absence // the market's, and those that the rules add
	limits        *limits
	liquidity     []liquidity
	timeline      *timeline
	fees          []float64 // by market column
	trades        []bool    // by close, up to the delay past the last
	underflowFrom int

	timeLayout func() string
	gaps       func() [][]data.Absence // the market's absences, by column

	cores int
	busy  *atomic.Int64
}

// NewSimulator checks the rules and lays out the market, which must not change afterwards.
func NewSimulator(m *data.Market, rules Rules) (_ *Simulator, err error) {
	if err := rules.check(m); err != nil {
		return nil, err
	}
	s := &Simulator{
		market: m, rules: rules, fees: rules.Fees(m.Assets), trades: rules.Schedule.closes(m, rules.ScoreFrom, rules.lag(m)),
		cores: parallel.Workers(), busy: new(atomic.Int64), timeLayout: sync.OnceValue(m.TimeLayout),
	}
	s.gaps = sync.OnceValue(func() [][]data.Absence { return absencesByColumn(m) })
	if s.limits, err = newLimits(rules, m.Assets); err != nil {
		return nil, err
	}
	if s.liquidity, err = newLiquidity(m, rules); err != nil {
		return nil, err
	}
	if s.absences, err = s.tradingAbsences(); err != nil {
		return nil, err
	}
	s.timeline = newTimeline(m, s.absences)
	if empty := s.timeline.firstEmpty; rules.Members != nil && empty < m.Periods() {
		return nil, option.Errorf("at %s no member has a price; leave out that time with {From} or {To}, or hold {Cash}", m.CloseName(empty))
	}
	s.underflowFrom = s.timeline.firstUnderflowRisk()
	s.layOutImpact()
	return s, s.checkLimits(m.Periods() - 1)
}

// restrictedTo returns a simulator of only some of the market's columns, as if they were always listed, and
// without limits on weights.
func (s Simulator) restrictedTo(columns ...int) *Simulator {
	chosen := make([]bool, len(s.market.Assets))
	for _, column := range columns {
		chosen[column] = true
	}
	s.timeline = newFixedTimeline(s.market, chosen)
	s.limits, s.absences = nil, nil
	s.layOutImpact()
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
	// Progress, if not nil, grows to [Simulator.Work] as the periods are played.
	Progress *atomic.Int64
	// Switches, unless it is 0, fills [Outcome.SwitchingBound].
	Switches int
	// Growth is storage for [Outcome.Growth] to reuse.
	Growth []float64
	// Moved, if not nil, gets Σ|w - h| of each scored period but the first.
	Moved []float64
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
	s, release, err := s.admit(ctx, entry, rec.Detail)
	if err != nil {
		return nil, err
	}
	defer release()
	began := time.Now()
	p, err := s.simulate(ctx, entry, rec, nil)
	if err != nil {
		return nil, err
	}
	outcome := p.outcome(entry.Label)
	outcome.Baseline, outcome.Elapsed = entry.Baseline, time.Since(began)
	return outcome, nil
}

// holdsTargets reports whether an account holds exactly its strategy's targets in every period.
func (s *Simulator) holdsTargets() bool {
	return s.rules.Delay == 0 && s.rules.Schedule == (Schedule{}) && s.rules.ScoreFrom == 0 && len(s.absences) == 0 && !s.rules.limitsTrades()
}
