package hindsight

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

// BestSwitching is [BestStock] that may change its asset up to that many times, at closes at which the
// schedule trades and both assets can be traded. It is the richest such path after fees, and is chosen
// without regard to market impact.
func BestSwitching(switches int) engine.Entry {
	play := func(ctx context.Context, s *engine.Simulator, rec engine.Recording) (*engine.Outcome, error) {
		last, err := bestPath(ctx, s, min(switches, s.Periods()))
		if err != nil {
			return nil, err
		}
		path := purchases{}
		for l := last; l != nil; l = l.before {
			path[l.bought] = l.column
		}
		return holdInTurn(ctx, s, engine.BestSwitchingLabel, path, rec)
	}
	entry := inHindsight(engine.BestSwitchingLabel, play)
	entry.Needs = func(z engine.Size) engine.Needs { // a [pathLevel] for each switch
		paths := min(float64(switches), z.Periods) * z.Assets
		return engine.Needs{Bytes: 32 * paths, Remedy: "lower {Switches}"}
	}
	return entry
}

// A leg is the part of a path in which one asset is held.
type leg struct {
	column, bought int
	before         *leg
}

// A pathLevel holds, for each market column, the richest path with at most some number of switches that ends in it.
type pathLevel struct {
	logWealth []float64
	legs      []leg
}

// A pathStep is what one close means for a path that ends in each market column, in logarithms.
type pathStep struct {
	now int
	// buying and selling are what the fees leave. A path pays stay to go on in its asset, which may have come or gone,
	// and leave to be out of it.
	buying, selling, stay, leave []float64
	invested, halted             []bool
}

// bestPath returns the last leg, by dynamic programming. A switch from i to j keeps (1 - fee i) / (1 + fee j).
func bestPath(ctx context.Context, s *engine.Simulator, switches int) (*leg, error) {
	n, periods := len(s.Market().Assets), s.Market().Periods()
	step := pathStep{
		buying: make([]float64, n), selling: make([]float64, n), stay: make([]float64, n), leave: make([]float64, n),
		invested: make([]bool, n), halted: make([]bool, n),
	}
	first := pathLevel{make([]float64, n), make([]leg, n)}
	bought := purchaseCloses(s)
	for i, at := range bought {
		step.buying[i], step.selling[i], first.legs[i] = -math.Log1p(s.Costs().Fees[i]), math.Log1p(-s.Costs().Fees[i]), leg{i, at, nil}
		if at >= periods {
			first.logWealth[i] = math.Inf(-1)
		}
	}
	levels, moves := []pathLevel{first}, make([]float64, n)
	for now, e := range s.Timeline().Periods(s.Rules().ScoreFrom) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		step.enterClose(now, e.Columns, s.Timeline().Halted(now), bought)
		maySwitch := s.TradesAt(now) && now > s.Rules().ScoreFrom
		if top := levels[len(levels)-1]; maySwitch && len(levels) <= switches {
			levels = append(levels, pathLevel{slices.Clone(top.logWealth), slices.Clone(top.legs)})
		}
		clear(moves)
		if growth := s.CashGrowth(); growth != nil {
			vec.Fill(moves, math.Log(growth[now]))
		}
		for i, relative := range e.Row(now) {
			if column := e.Columns[i]; step.invested[column] {
				moves[column] = vec.Log(relative)
			}
		}
		for k, level := range slices.Backward(levels) {
			floats.Add(level.logWealth, step.stay)
			if maySwitch && k > 0 {
				level.enter(levels[k-1], &step, e.Columns)
			}
			floats.Add(level.logWealth, moves)
		}
	}
	top := levels[len(levels)-1]
	return &top.legs[floats.MaxIdx(top.logWealth)], nil
}

// enterClose takes the listed columns, the places among them of the halted ones, and each asset's first purchase.
func (p *pathStep) enterClose(now int, listed, halted []int32, bought []int) {
	p.now = now
	clear(p.halted)
	for _, i := range halted {
		p.halted[listed[i]] = true
	}
	for column, was := range p.invested {
		isListed := len(listed) > 0 && int(listed[0]) == column
		if isListed {
			listed = listed[1:]
		}
		is := isListed && now >= bought[column]
		p.invested[column], p.stay[column], p.leave[column] = is, 0, 0
		switch {
		case was && is:
			p.leave[column] = p.selling[column]
		case was:
			p.stay[column], p.leave[column] = p.selling[column], p.selling[column]
		case is:
			p.stay[column] = p.buying[column]
		}
	}
}

// enter lets each listed asset take over the richest path with one switch fewer.
func (l pathLevel) enter(fewer pathLevel, step *pathStep, listed []int32) {
	from, proceeds := 0, math.Inf(-1)
	for i, logWealth := range fewer.logWealth {
		if logWealth+step.leave[i] > proceeds && !step.halted[i] && fewer.legs[i].bought < step.now {
			from, proceeds = i, logWealth+step.leave[i]
		}
	}
	var before *leg
	for _, i := range listed {
		if proceeds+step.buying[i] > l.logWealth[i] && !step.halted[i] {
			if before == nil {
				before = new(fewer.legs[from])
			}
			l.logWealth[i], l.legs[i] = proceeds+step.buying[i], leg{int(i), step.now, before}
		}
	}
}
