package engine

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/backtest/data"
	"example.com/backtest/engine/internal/account"
	"example.com/backtest/engine/internal/timeline"
	"example.com/backtest/internal/cputime"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/option"
)

// A Simulator plays strategies on one market under one set of rules, any number at a time.
type Simulator struct {
	market *data.Market
	rules  Rules
	uses   Features

	timeline      *timeline.Timeline
	absences      []data.Absence // the market's, and those that the rules add
	underflowFrom int
	limits        *weightLimits
	liquidity     []liquidity
	fees          []float64 // by market column
	cashColumn    int       // that of the asset CASH, or -1
	cashGrowth    []float64 // by period, or nil if cash earns nothing
	borrowFees    []float64 // log(1 + the yearly fee) by market column, or nil
	sameBorrowFee bool      // for all but CASH
	periodYears   []float64 // the length of each period, with leverage

	// timetable is the run's, late is the same one close later, and prompt is without delay, for experts.
	timetable, late, prompt *account.Timetable
	decisions               []bool // by close: one of the timetables may use its target

	timeLayout func() string
	mirror     func() *timeline.Timeline // for short books
	gaps       func() [][]data.Absence   // the market's absences, by column

	notes *sync.Map // whose keys are those of [Universe.Note]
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
		notes: new(sync.Map), cores: parallel.Workers(), busy: new(atomic.Int64), timeLayout: sync.OnceValue(m.TimeLayout),
		gaps: sync.OnceValue(func() [][]data.Absence { return absencesByColumn(m) }),
	}
	if rules.RiskFree != 0 || m.RiskFree != nil {
		if s.cashGrowth, err = m.CashRelatives(rules.RiskFree); err != nil {
			return nil, err
		}
	}
	if s.limits, err = newWeightLimits(rules, m); err != nil {
		return nil, err
	}
	if s.liquidity, err = newLiquidity(m, rules); err != nil {
		return nil, err
	}
	if s.absences, err = s.tradingAbsences(); err != nil {
		return nil, err
	}
	s.timeline = timeline.New(m, s.absences)
	if empty := s.timeline.FirstEmpty; rules.Members != nil && empty < m.Periods() {
		return nil, option.Errorf("at %s no member has a price; leave out that time with {From} or {To}, or hold {Cash}",
			m.CloseName(empty))
	}
	s.underflowFrom = s.timeline.FirstUnderflowRisk()
	s.mirror = sync.OnceValue(s.timeline.Mirror)
	s.layOutImpact()
	s.layOutLeverage()
	s.openAt(rules.ScoreFrom)
	return s, s.checkLimits(m.Periods() - 1)
}

// Only returns a simulator of some of the market's columns, as if they were always listed, and without limits on weights.
func (s Simulator) Only(columns ...int) *Simulator {
	chosen := make([]bool, len(s.market.Assets))
	for _, column := range columns {
		chosen[column] = true
	}
	s.timeline = timeline.Fixed(s.market, chosen)
	s.mirror = sync.OnceValue(s.timeline.Mirror)
	s.limits, s.absences = nil, nil
	s.layOutImpact()
	s.findFeatures()
	return &s
}

// WithCostsOnly returns a simulator whose accounts are long-only, and trade each target at once and in full, even one period late.
func (s Simulator) WithCostsOnly() *Simulator {
	r := s.rules
	s.rules = Rules{
		Fee: r.Fee, AssetFees: r.AssetFees, FeeFree: r.FeeFree, Impact: r.Impact, AUM: r.AUM,
		RiskFree: r.RiskFree, Members: r.Members, Seed: r.Seed,
	}
	s.limits = nil
	s.openAt(r.ScoreFrom)
	s.late = s.timetable
	return &s
}

// Unlevered returns a simulator of the same rules, but long-only and without limits on weights.
func (s Simulator) Unlevered() *Simulator {
	s.rules.Exposure, s.rules.MaxWeight, s.rules.Limits, s.limits = nil, 0, nil, nil
	s.findFeatures()
	return &s
}

// Market returns the market.
func (s *Simulator) Market() *data.Market { return s.market }

// Rules returns the rules.
func (s *Simulator) Rules() Rules { return s.rules }

// Periods returns the number of periods that are scored.
func (s *Simulator) Periods() int { return s.market.Periods() - s.rules.ScoreFrom }

// Timeline returns the market as it is laid out under the rules.
func (s *Simulator) Timeline() *timeline.Timeline { return s.timeline }

// Absences returns the market's, and those of assets that are no members or have no volume.
func (s *Simulator) Absences() []data.Absence { return s.absences }

// Notes returns, sorted, what the strategies have noted so far.
func (s *Simulator) Notes() (notes []string) {
	for note := range s.notes.Range {
		notes = append(notes, fmt.Sprint(note))
	}
	slices.Sort(notes)
	return notes
}

// TradesAt reports whether a decision falls due at a close.
func (s *Simulator) TradesAt(at int) bool { return s.timetable.Trades[at] }

// Costs returns what trading costs.
func (s *Simulator) Costs() account.Costs {
	return account.Costs{Fees: s.fees, AUM: s.rules.aum(), ImpactRate: s.knownRate}
}

// CashGrowth returns the factor by which cash grows in each of the market's periods, or nil if it earns nothing.
func (s *Simulator) CashGrowth() []float64 { return s.cashGrowth }

// setMove sets what prices do in the period that starts at a close.
func (s *Simulator) setMove(m *account.Move, now int, relatives []float64) {
	m.Relatives, m.Cash, m.UnderflowRisk = relatives, 1, now+1 >= s.underflowFrom
	if s.cashGrowth != nil {
		m.Cash = s.cashGrowth[now]
	}
	if s.periodYears != nil {
		m.Years = s.periodYears[now]
	}
}

// UseCore keeps a core from [Universe.Parallel] until the function that it returns is called.
func (s *Simulator) UseCore() (release func()) {
	s.busy.Add(1)
	return func() { s.busy.Add(-1) }
}

func (s *Simulator) idleCores() int { return s.cores - int(s.busy.Load()) }

// Play runs one strategy over the whole market.
func (s *Simulator) Play(ctx context.Context, entry Entry, rec Recording) (*Outcome, error) {
	if entry.Play != nil {
		return entry.Play(ctx, s, rec)
	}
	s, release, err := s.admit(ctx, entry, rec.Detail)
	if err != nil {
		return nil, err
	}
	defer release()
	stopClock := func() time.Duration { return 0 }
	if rec.Detail { // a sweep reports no times, and need not keep its settings on one thread
		stopClock = cputime.Start()
	}
	p, err := s.simulate(ctx, entry, rec, nil)
	spent := stopClock()
	if err != nil {
		return nil, err
	}
	outcome := p.outcome(entry.Label)
	if rec.Detail {
		p.universe.reacts.markReruns(outcome.Detail, s, outcome.LogWealth)
		if p.needsLateReplay() {
			outcome.Detail.LateLogWealth = math.NaN()
		}
	}
	outcome.Baseline, outcome.Elapsed = entry.Baseline, spent+time.Duration(p.universe.helped.Load())
	return outcome, nil
}
