package engine

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// DefaultBenchmark is [BuyAndHold], or [MarketPortfolio] where some asset can be bought only after
// accounts open, since strategies buy those too.
func (s *Simulator) DefaultBenchmark() Entry {
	// Until every account can buy something, it stays in cash.
	opening := s.rules.ScoreFrom
	for e := s.timeline.first; e != nil; e = e.next {
		for e.start <= opening && opening < min(e.end, s.market.Periods()) && (s.investments(e) <= len(s.timeline.halted(opening)) || !s.timetable.decides[opening]) {
			opening++
		}
	}
	for _, a := range s.absences {
		if (a.Gone < a.Until || a.From <= opening) && opening < a.Until && a.Until < s.market.Periods() {
			return MarketPortfolio()
		}
	}
	return BuyAndHold()
}

// investments returns the number of an epoch's assets, CASH aside.
func (s *Simulator) investments(e *epoch) int {
	if int(e.columns[e.size-1]) == s.cashColumn {
		return e.size - 1
	}
	return e.size
}

// BuyAndHold buys equal amounts of the listed assets but CASH, and never trades again.
func BuyAndHold() Entry {
	return Entry{Label: BuyAndHoldLabel, New: func(*Universe) (Strategy, error) { return &buyAndHold{}, nil }}
}

type buyAndHold struct{ weights []float64 }

func (*buyAndHold) Traits() Traits { return Traits{buysAtOnce: true} }

func (*buyAndHold) Observe(*Period) {}

func (s *buyAndHold) Target(c *Close) ([]float64, error) {
	if !c.InCash {
		return nil, nil
	}
	return s.equalWeights(c.universe), nil
}

// equalWeights returns nil if only CASH is listed.
func (s *buyAndHold) equalWeights(u *Universe) []float64 {
	s.weights = vec.Resize(s.weights, u.Size())
	count := u.fillInvestments(s.weights, 1)
	if count == 0 {
		return nil
	}
	vec.Scale(s.weights, s.weights, 1/float64(count))
	return s.weights
}

// MarketPortfolio is [BuyAndHold] that also buys new listings. With n assets listed, each new one gets
// 1/n of the wealth, taken from the others in proportion.
func MarketPortfolio() Entry {
	return Entry{Label: MarketLabel, New: func(u *Universe) (Strategy, error) {
		s := &marketPortfolio{}
		u.TrackValues(&s.unbought, 1)
		u.OnChange(func() { s.waiting = true })
		return s, nil
	}}
}

type marketPortfolio struct {
	buyAndHold
	unbought []float64 // 1 for each asset that is still to be bought
	waiting  bool      // false once there are none
}

func (s *marketPortfolio) Target(c *Close) ([]float64, error) {
	u := c.universe
	// A target that had to wait for the schedule would be stale, so none is named before a scheduled close.
	if !c.Opens && !c.router.timetable.decides[u.now] || !c.InCash && !s.waiting {
		return nil, nil
	}
	equal := s.equalWeights(u)
	if equal == nil {
		return nil, nil
	}
	if c.InCash {
		u.fillInvestments(s.unbought, 1)
	}
	count, share := sum(s.unbought), equal[0]
	target := c.Held()
	for i, unbought := range s.unbought {
		if unbought > 0 || equal[i] == 0 { // a real account may have some already
			target[i] = 0
		}
	}
	if held := sum(target); held < negligible {
		target = equal
	} else {
		vec.Scale(target, target, max(1-count*share, 0)/held)
		vec.AddScaled(target, target, s.unbought, share, 0)
	}
	// A halted asset cannot be bought, and waits for its next price.
	halted := slices.DeleteFunc(slices.Clone(u.sim.timeline.halted(u.now)), func(i int32) bool { return s.unbought[i] == 0 })
	clear(s.unbought)
	for _, i := range halted {
		s.unbought[i] = 1
	}
	s.waiting = len(halted) > 0
	if !c.InCash && int(count) == len(halted) {
		return nil, nil
	}
	return target, nil
}

// EqualWeights rebalances to equal weights in a market's listed assets.
func EqualWeights(m *data.Market) Entry {
	return fixedWeights(EqualWeightsLabel, simplex.EqualWeights(len(m.Assets)))
}

// Asset buys one asset, when accounts open or else when it lists, and holds it.
func Asset(name string) Entry {
	return Entry{Label: name, play: func(ctx context.Context, s *Simulator, rec Recording) (*Outcome, error) {
		column := slices.Index(s.market.Assets, name)
		if column < 0 {
			return nil, fmt.Errorf("the data have no asset named %q", name)
		}
		return s.holdAsset(ctx, name, column, rec)
	}}
}

func (s *Simulator) holdAsset(ctx context.Context, label string, column int, rec Recording) (*Outcome, error) {
	return s.holdInTurn(ctx, label, purchases{s.purchaseCloses()[column]: column}, rec)
}

// holdInTurn puts all the wealth in one asset after another. It sells one that is delisted or leaves the members,
// waits in cash, and buys it again if it comes back. Hindsight knows no delay and no limits.
func (s *Simulator) holdInTurn(ctx context.Context, label string, path purchases, rec Recording) (*Outcome, error) {
	columns := slices.Compact(slices.Sorted(maps.Values(path)))
	alone := s.restrictedTo(columns...)
	r := &alone.rules
	r.MaxWeight, r.Limits, r.Band, r.MaxTurnover, r.Delay, r.Schedule = 0, nil, 0, 0, 0, Schedule{}
	alone.openAt(r.ScoreFrom)
	alone.late = alone.timetable
	holder := &holder{path: s.withAbsences(path), columns: columns}
	return alone.Play(ctx, Entry{Label: label, New: func(*Universe) (Strategy, error) { return holder, nil }}, rec)
}

// withAbsences adds to a path the sales and the purchases that its assets' absences call for.
func (s *Simulator) withAbsences(path purchases) purchases {
	all, closes := maps.Clone(path), append(slices.Sorted(maps.Keys(path)), never)
	for _, a := range s.absences {
		next, _ := slices.BinarySearch(closes, a.Gone)
		if a.Gone == a.Until || next == 0 || path[closes[next-1]] != a.Asset || closes[next] == a.Gone {
			continue
		}
		all[a.Gone] = noAsset
		if a.Until < closes[next] {
			all[a.Until] = a.Asset
		}
	}
	return all
}

// purchaseCloses returns the close at which each asset can first be bought: the opening, or the one at
// which it lists, or the first scheduled one after a halt.
func (s *Simulator) purchaseCloses() []int {
	closes := slices.Repeat([]int{s.rules.ScoreFrom}, len(s.market.Assets))
	for _, a := range s.absences {
		if at := &closes[a.Asset]; a.From <= *at && *at < a.Until {
			*at = a.Until
			for a.Gone == a.Until && *at < s.market.Periods() && !s.timetable.trades[*at] {
				*at++
			}
		}
	}
	return closes
}

// purchases holds the market column that is bought at each of some closes, or noAsset for a sale.
type purchases map[int]int

const noAsset = -1

type holder struct {
	path    purchases
	columns []int // of the universe
}

func (*holder) Traits() Traits { return Traits{HoldsCash: true} }

func (*holder) Observe(*Period) {}

func (h *holder) Target(c *Close) ([]float64, error) {
	column, trades := h.path[c.Number]
	if !trades {
		return nil, nil
	}
	target := make([]float64, len(h.columns))
	if column != noAsset {
		target[slices.Index(h.columns, column)] = 1
	}
	return target, nil
}

// Reference is a series that is never traded, such as an index. It has a relative for each of the
// market's periods.
func Reference(label string, relatives []float64) Entry {
	return Entry{Label: label, play: func(_ context.Context, s *Simulator, rec Recording) (*Outcome, error) {
		if _, least, most := vec.Range(relatives); len(relatives) != s.market.Periods() || least < 0 || most > math.MaxFloat64 || slices.ContainsFunc(relatives, math.IsNaN) {
			return nil, fmt.Errorf("%s: a reference series needs a finite relative, not negative, for each of the %d periods", label, s.market.Periods())
		}
		growth := slices.Clone(relatives[s.rules.ScoreFrom:])
		if ruin := slices.Index(growth, 0); ruin >= 0 {
			vec.Fill(growth[ruin+1:], 1)
		}
		o := &Outcome{Label: label, Reference: true, Growth: growth, LogWealth: vec.LogProduct(growth), Turnover: math.NaN(), RegretBound: math.NaN(), SwitchingBound: math.NaN()}
		if rec.Detail {
			o.Detail = s.referenceDetail(o)
		}
		return o, nil
	}}
}

func (s *Simulator) referenceDetail(o *Outcome) *Detail {
	d := &Detail{
		LogFeesPaid: math.Inf(-1), EffectiveAssets: math.NaN(), MeanCash: math.NaN(), LateLogWealth: o.LogWealth,
		FeeLogWealth: slices.Repeat([]float64{o.LogWealth}, len(FeeLevels())),
	}
	if s.liquidity != nil {
		d.Capacity = &Capacity{LogWealth: slices.Repeat([]float64{o.LogWealth}, len(s.rules.Sizes()))}
	}
	logWealth, from := 0.0, 0
	for _, period := range s.checkpoints() {
		to := period - s.rules.ScoreFrom
		logWealth, from = logWealth+vec.LogProduct(o.Growth[from:to]), to
		d.freeLogWealth, d.AnytimeBound = append(d.freeLogWealth, logWealth), append(d.AnytimeBound, math.NaN())
	}
	return d
}
