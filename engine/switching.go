package engine

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/backtest/internal/vec"
)

// BestSwitching is [BestStock] that may change its asset up to that many times, at closes at which the
// schedule trades and both assets can be traded. It is the richest such path after fees, and is chosen
// without regard to market impact.
func BestSwitching(switches int) Entry {
	entry := hindsight(BestSwitchingLabel, func(ctx context.Context, s *Simulator, rec Recording) (*Outcome, error) {
		last, err := s.bestPath(ctx, min(switches, s.Periods()))
		if err != nil {
			return nil, err
		}
		path := purchases{}
		for l := last; l != nil; l = l.before {
			path[l.bought] = l.column
		}
		return s.holdInTurn(ctx, BestSwitchingLabel, path, rec)
	})
	entry.Needs = func(z Size) Needs { // a [pathLevel] for each switch
		paths := min(float64(switches), z.Periods) * z.Assets
		return Needs{Bytes: 32 * paths, PerPeriod: 4 * paths, Remedy: "lower {Switches}"}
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

// bestPath returns the last leg, by dynamic programming. A switch from i to j keeps (1 - fee i) / (1 + fee j).
func (s *Simulator) bestPath(ctx context.Context, switches int) (*leg, error) {
	n, periods := len(s.market.Assets), s.market.Periods()
	buying, selling, moves, halted := make([]float64, n), make([]float64, n), make([]float64, n), make([]bool, n)
	first := pathLevel{make([]float64, n), make([]leg, n)}
	for i, bought := range s.purchaseCloses() {
		buying[i], selling[i], first.legs[i] = -math.Log1p(s.fees[i]), math.Log1p(-s.fees[i]), leg{i, bought, nil}
		if first.logWealth[i] = buying[i]; bought >= periods {
			first.logWealth[i] = math.Inf(-1)
		}
	}
	levels := []pathLevel{first}
	for now, e := range s.timeline.periods(s.rules.ScoreFrom) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if s.trades[now] && now > s.rules.ScoreFrom {
			if top := levels[len(levels)-1]; len(levels) <= switches {
				levels = append(levels, pathLevel{slices.Clone(top.logWealth), slices.Clone(top.legs)})
			}
			clear(halted)
			for _, i := range s.timeline.halted(now) {
				halted[e.columns[i]] = true
			}
			for k := len(levels) - 1; k > 0; k-- {
				levels[k].enter(levels[k-1], now, e.columns, halted, buying, selling)
			}
		}
		clear(moves)
		for i, relative := range e.row(now) {
			if column := e.columns[i]; now >= first.legs[column].bought {
				moves[column] = vec.Log(relative)
			}
		}
		for _, level := range levels {
			for i, move := range moves {
				level.logWealth[i] += move
			}
		}
	}
	top := levels[len(levels)-1]
	return &top.legs[floats.MaxIdx(top.logWealth)], nil
}

// enter lets each listed asset take over the richest path with one switch fewer, at a close.
func (l pathLevel) enter(fewer pathLevel, now int, listed []int32, halted []bool, buying, selling []float64) {
	from, proceeds := 0, math.Inf(-1)
	for i, logWealth := range fewer.logWealth {
		if logWealth+selling[i] > proceeds && !halted[i] && fewer.legs[i].bought < now {
			from, proceeds = i, logWealth+selling[i]
		}
	}
	var before *leg
	for _, i := range listed {
		if proceeds+buying[i] > l.logWealth[i] && !halted[i] {
			if before == nil {
				before = new(fewer.legs[from])
			}
			l.logWealth[i], l.legs[i] = proceeds+buying[i], leg{int(i), now, before}
		}
	}
}
