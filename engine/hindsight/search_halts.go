package hindsight

import (
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/engine/internal/account"
	"example.com/backtest/engine/internal/timeline"
	"example.com/backtest/internal/sparse"
	"example.com/backtest/internal/vec"
)

// A haltModel gives the log wealth of fixed weights w where only halts keep it from being concave, in
// time that follows the assets that have weight or are halted, not all that are listed. With h the shares
// of wealth that are stuck in halted assets, a period's growth is
//
//	(1 - Σh) (w·x over the tradable assets) / (their weight) + h·x
type haltModel struct {
	sim     *engine.Simulator
	periods []haltPeriod // the scored ones
	assets  map[int]haltAsset

	listed, gains []float64 // scratch, by period
}

type haltPeriod struct {
	listed, mean float64 // the count of assets, and their mean relative
	halts        []halt
}

type halt struct {
	column int32
	// earlier is the asset's place among the previous period's halts, or -1.
	earlier int
	// relative is this period's, and before the previous one's, or 0 if the asset could not be held in it.
	relative, before float64
}

// A haltAsset has, for each period, 1 and its relative if it is listed, and otherwise zeros.
type haltAsset struct{ listed, relatives []float64 }

const haltModelSupports = engine.LateOpening | engine.Interest | engine.Absences

// newHaltModel returns nil for a run that it does not support.
func newHaltModel(s *engine.Simulator) *haltModel {
	if !s.Uses().Within(haltModelSupports) {
		return nil
	}
	m := &haltModel{sim: s, periods: make([]haltPeriod, 0, s.Periods()), assets: map[int]haltAsset{}}
	m.listed, m.gains = make([]float64, s.Periods()), make([]float64, s.Periods())
	var (
		before   = new(timeline.Epoch) // that of the previous period
		previous []halt
	)
	for now, e := range s.Timeline().Periods(s.Rules().ScoreFrom) {
		row := e.Row(now)
		p := haltPeriod{listed: float64(e.Size), mean: vec.Sum(row) / float64(e.Size)}
		for _, i := range s.Timeline().Halted(now) {
			h := halt{column: e.Columns[i], earlier: -1, relative: row[i]}
			if k, found := slices.BinarySearchFunc(previous, h.column, byColumn); found {
				h.earlier, h.before = k, previous[k].relative
			} else if k, found := slices.BinarySearch(before.Columns, h.column); found {
				h.before = before.Row(now - 1)[k]
			}
			p.halts = append(p.halts, h)
		}
		m.periods = append(m.periods, p)
		before, previous = e, p.halts
	}
	return m
}

func byColumn(h halt, column int32) int { return int(h.column - column) }

func (m *haltModel) asset(column int) haltAsset {
	a, known := m.assets[column]
	if known {
		return a
	}
	a = haltAsset{make([]float64, len(m.periods)), make([]float64, len(m.periods))}
	opening, i, found := m.sim.Rules().ScoreFrom, 0, false
	for now, e := range m.sim.Timeline().Periods(opening) {
		i, found = sparse.SearchNear(e.Columns, int32(column), i)
		if found {
			a.listed[now-opening], a.relatives[now-opening] = 1, e.Row(now)[i]
		}
	}
	m.assets[column] = a
	return a
}

// logWealth reports false for weights that are better simulated: too many, or such that next to nothing is
// ever tradable or left.
func (m *haltModel) logWealth(weights []float64) (logWealth float64, ok bool) {
	const mostAssets, least = 300, 1e-4
	var held []int
	for column, weight := range weights {
		if weight > 0 {
			held = append(held, column)
		}
	}
	if m == nil || len(held) > mostAssets {
		return 0, false
	}
	listed, gains := m.listed, m.gains
	clear(listed)
	clear(gains)
	for _, column := range held {
		vec.AddScaled(listed, listed, m.asset(column).listed, weights[column], 0)
		vec.AddScaled(gains, gains, m.asset(column).relatives, weights[column], 0)
	}
	var (
		total                  = vec.Sum(weights)
		stuck, wasStuck        []float64
		spread, scale, perGain float64 // of the previous period: each asset's part of the absent weight, and its holdings over its weights
	)
	for t, p := range m.periods {
		absent := total - listed[t]
		if absent <= account.Negligible {
			absent = 0
		}
		tradable, gain, free, stuckGain := listed[t]+absent, gains[t]+absent*p.mean, 1.0, 0.0
		stuck, wasStuck = wasStuck[:0], stuck
		for _, h := range p.halts {
			share := scale * (weights[h.column] + spread)
			if h.earlier >= 0 {
				share = wasStuck[h.earlier]
			}
			share *= h.before * perGain
			weight := weights[h.column] + absent/p.listed
			tradable -= weight
			gain -= weight * h.relative
			free -= share
			stuckGain += share * h.relative
			stuck = append(stuck, share)
		}
		spread, scale = absent/p.listed, free/tradable
		gains[t] = scale*gain + stuckGain
		if !(tradable > least && free > least && gain > least) {
			return 0, false
		}
		perGain = 1 / gains[t]
	}
	return vec.LogProduct(gains), true
}
