package hindsight

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/engine/internal/timeline"
)

// Asset buys one asset, when accounts open or else when it lists, and holds it.
func Asset(name string) engine.Entry {
	return engine.Entry{Label: name, Play: func(ctx context.Context, s *engine.Simulator, rec engine.Recording) (*engine.Outcome, error) {
		column := slices.Index(s.Market().Assets, name)
		if column < 0 {
			return nil, fmt.Errorf("the data have no asset named %q", name)
		}
		return holdAsset(ctx, s, name, column, rec)
	}}
}

func holdAsset(ctx context.Context, s *engine.Simulator, label string, column int, rec engine.Recording) (*engine.Outcome, error) {
	return holdInTurn(ctx, s, label, purchases{purchaseCloses(s)[column]: column}, rec)
}

// holdInTurn puts all the wealth in one asset after another. It sells one that is delisted or leaves the members,
// waits in cash, and buys it again if it comes back. Hindsight knows no delay and no limits.
func holdInTurn(ctx context.Context, s *engine.Simulator, label string, path purchases, rec engine.Recording) (*engine.Outcome, error) {
	columns := slices.Compact(slices.Sorted(maps.Values(path)))
	alone := s.Only(columns...).WithCostsOnly()
	holder := &holder{path: withAbsences(s, path), columns: columns}
	return alone.Play(ctx, engine.Entry{Label: label, New: func(*engine.Universe) (engine.Strategy, error) { return holder, nil }}, rec)
}

// withAbsences adds to a path the sales and the purchases that its assets' absences call for.
func withAbsences(s *engine.Simulator, path purchases) purchases {
	all, closes := maps.Clone(path), append(slices.Sorted(maps.Keys(path)), timeline.Never)
	for _, a := range s.Absences() {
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
func purchaseCloses(s *engine.Simulator) []int {
	closes := slices.Repeat([]int{s.Rules().ScoreFrom}, len(s.Market().Assets))
	for _, a := range s.Absences() {
		if at := &closes[a.Asset]; a.From <= *at && *at < a.Until {
			*at = a.Until
			for a.Gone == a.Until && *at < s.Market().Periods() && !s.TradesAt(*at) {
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

func (*holder) Traits() engine.Traits { return engine.Traits{HoldsCash: true} }

func (*holder) Observe(*engine.Period) {}

func (h *holder) Target(c *engine.Close) ([]float64, error) {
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
