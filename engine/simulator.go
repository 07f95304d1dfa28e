package engine

import (
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"example.com/backtest/data"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/vec"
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
	cashColumn    int       // that of the asset CASH, or -1
	cashGrowth    []float64 // by period, or nil if cash earns nothing
	underflowFrom int

	// timetable is the run's, late is the same one close later, and prompt is without delay, for experts.
	timetable, late, prompt *timetable
	decisions               []bool // by close: any of them may use its target
	isLive                  bool   // it serves [Simulator.Next]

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
		market: m, rules: rules, fees: rules.Fees(m.Assets), cashColumn: rules.cashColumn(m),
		cores: parallel.Workers(), busy: new(atomic.Int64), timeLayout: sync.OnceValue(m.TimeLayout),
	}
	s.gaps = sync.OnceValue(func() [][]data.Absence { return absencesByColumn(m) })
	s.openAt(rules.ScoreFrom)
	if rules.RiskFree != 0 || m.RiskFree != nil {
		if s.cashGrowth, err = m.CashRelatives(rules.RiskFree); err != nil {
			return nil, err
		}
	}
	if s.limits, err = newLimits(rules, m); err != nil {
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

// CashGrowth returns the factor by which cash grows in each of the market's periods, or nil if it earns nothing.
func (s *Simulator) CashGrowth() []float64 { return s.cashGrowth }

// move returns what prices do in the period that starts at a close.
func (s *Simulator) move(now int, relatives []float64) move {
	m := move{relatives: relatives, cash: 1, underflowRisk: now+1 >= s.underflowFrom}
	if s.cashGrowth != nil {
		m.cash = s.cashGrowth[now]
	}
	return m
}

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
	// Weights has an element for each of the market's assets. What they leave is cash, unless all is lost.
	// It lasts only for the call.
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
	if _, startsOnce := p.strategy.(io.Closer); rec.Detail && p.view.sawAccount && !startsOnce {
		if outcome.Detail.LateLogWealth, err = s.playLate(ctx, entry); err != nil {
			return nil, err
		}
	}
	outcome.Baseline, outcome.Elapsed = entry.Baseline, time.Since(began)
	return outcome, nil
}

// playLate returns the log wealth with one more close of delay, for a strategy whose targets depend on its holdings.
func (s Simulator) playLate(ctx context.Context, entry Entry) (float64, error) {
	s.rules.Delay = s.late.delay
	s.openAt(s.rules.ScoreFrom)
	p, err := s.simulate(ctx, entry, Recording{}, nil)
	if err != nil {
		return 0, err
	}
	return vec.LogProduct(p.Growth), nil
}

// holdsTargets reports whether an account holds exactly its strategy's targets in every period.
func (s *Simulator) holdsTargets() bool {
	return s.rules.Delay == 0 && s.rules.Schedule == (Schedule{}) && s.rules.ScoreFrom == 0 && len(s.absences) == 0 && !s.rules.limitsTrades()
}
