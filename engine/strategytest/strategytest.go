// Package strategytest checks that a strategy keeps the engine's contract. Every built-in strategy
// passes it.
package strategytest

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

// Check runs the conformance suite on a strategy, each part as a subtest.
func Check(t *testing.T, entry engine.Entry) {
	t.Helper()
	for _, part := range []struct {
		name  string
		check func(engine.Entry) error
	}{
		{"awkward markets", survivesAwkwardMarkets},
		{"same seed", repeatsItself},
		{"cut", ignoresTheFuture},
		{"tampering", withstandsTampering},
		{"later listing", ignoresLaterListings},
		{"weights fed back", weightsGiveWealth},
	} {
		t.Run(part.name, func(t *testing.T) {
			if err := part.check(entry); err != nil {
				t.Error(err)
			}
		})
	}
}

// A trial is a market with rules.
type trial struct {
	name        string
	values      data.Values
	delistAfter int
	rules       engine.Rules
	tampered    bool
}

// A record is what a strategy did in a trial.
type record struct {
	market  *data.Market
	growth  []float64
	weights [][]float64
}

// play runs a trial, and checks what must hold in any.
func (tr trial) play(entry engine.Entry) (record, error) {
	m, err := data.NewMarket(tr.values, tr.delistAfter)
	if err != nil {
		return record{}, fmt.Errorf("%s: %w", tr.name, err)
	}
	for range m.Assets {
		if tr.rules.Impact > 0 {
			m.Volumes = append(m.Volumes, data.Series{Values: slices.Repeat([]float64{1e7}, m.Periods()+1)})
		}
	}
	m.PeriodsPerYear = 252 // whatever a cut leaves of the dates
	sim, err := engine.NewSimulator(m, tr.rules)
	if err != nil {
		return record{}, fmt.Errorf("%s: %w", tr.name, err)
	}
	if tr.tampered {
		entry = tampering(entry)
	}
	r, relatives := record{market: m}, slices.Clone(m.Relatives)
	outcome, err := sim.Play(context.Background(), entry, engine.Recording{Watch: func(h engine.Holding) error {
		r.weights = append(r.weights, slices.Clone(h.Weights))
		return cmp.Or(checkWeights(m, h), checkLimits(m, tr.rules, h))
	}})
	if err != nil {
		return r, fmt.Errorf("%s: %w", tr.name, err)
	}
	r.growth = outcome.Growth
	if math.IsNaN(outcome.LogWealth) || math.IsInf(outcome.LogWealth, 1) {
		return r, fmt.Errorf("%s: log wealth is %v", tr.name, outcome.LogWealth)
	}
	if !slices.Equal(relatives, m.Relatives) {
		return r, fmt.Errorf("%s: the strategy changed the relatives that it was shown", tr.name)
	}
	return r, nil
}

func checkWeights(m *data.Market, h engine.Holding) error {
	if sum, least, _ := vec.Range(h.Weights); !(least >= 0 && sum < 1+1e-9) { // the rest is cash
		return fmt.Errorf("close %d: weights %v are no portfolio", h.Close, h.Weights)
	}
	for _, a := range m.Absences {
		if a.Gone <= h.Close && h.Close < a.Until && h.Weights[a.Asset] != 0 {
			return fmt.Errorf("close %d: holds %s, which is not listed", h.Close, m.Assets[a.Asset])
		}
	}
	return nil
}

// checkLimits looks at the upper limits after a trade. A halted holding may keep its own, or its group's, past them.
func checkLimits(m *data.Market, rules engine.Rules, h engine.Holding) error {
	if !h.Traded || rules.MaxTurnover > 0 {
		return nil
	}
	limits := slices.Clone(rules.Limits)
	for _, name := range m.Assets {
		limits = append(limits, engine.Limit{Name: name, Assets: []string{name}, Max: cmp.Or(rules.MaxWeight, 1)})
	}
	for _, limit := range limits {
		weight, halted := 0.0, false
		for _, name := range limit.Assets {
			column := slices.Index(m.Assets, name)
			weight += h.Weights[column]
			halted = halted || slices.ContainsFunc(m.Absences, func(a data.Absence) bool {
				return a.Asset == column && a.From <= h.Close && h.Close < a.Gone
			})
		}
		if weight > limit.Max+1e-9 && !halted {
			return fmt.Errorf("close %d: %s has %v, past its limit", h.Close, limit.Name, weight)
		}
	}
	return nil
}

func survivesAwkwardMarkets(entry engine.Entry) error {
	for _, tr := range awkwardTrials() {
		if _, err := tr.play(entry); err != nil {
			return err
		}
	}
	return nil
}

// compare plays each realistic trial and a variation of it. It checks that they agree, to the bit, on
// the weights up to a close and on the growth before it.
func compare(entry engine.Entry, variation string, vary func(trial) (varied trial, lastClose int)) error {
	for _, tr := range realisticTrials() {
		whole, err := tr.play(entry)
		if err != nil {
			return err
		}
		varied, lastClose := vary(tr)
		other, err := varied.play(entry)
		if err != nil {
			return err
		}
		for now := tr.rules.ScoreFrom; now <= lastClose; now++ {
			i := now - tr.rules.ScoreFrom
			same := now == lastClose || whole.growth[i] == other.growth[i]
			for asset, name := range whole.market.Assets {
				weight := 0.0
				if at := slices.Index(other.market.Assets, name); at >= 0 {
					weight = other.weights[i][at]
				}
				same = same && weight == whole.weights[i][asset]
			}
			if !same {
				return fmt.Errorf("%s: %s changes close %d: weights %v become %v",
					tr.name, variation, now, whole.weights[i], other.weights[i])
			}
		}
	}
	return nil
}

func repeatsItself(entry engine.Entry) error {
	return compare(entry, "running again", func(tr trial) (trial, int) { return tr, periods - 1 })
}

// ignoresTheFuture ends the market one period after a close, and changes that period's prices.
func ignoresTheFuture(entry engine.Entry) error {
	for _, cut := range []int{11, 38, 71} {
		err := compare(entry, fmt.Sprint("changing the market after close ", cut), func(tr trial) (trial, int) {
			n := len(tr.values.Assets)
			tr.values.Cells, tr.values.Times = slices.Clone(tr.values.Cells[:(cut+2)*n]), tr.values.Times[:cut+2]
			for i := range n {
				tr.values.Cells[(cut+1)*n+i] *= 1 + 0.1*float64((i+cut)%n-2)
			}
			return tr, cut
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func ignoresLaterListings(entry engine.Entry) error {
	const listing = 66
	return compare(entry, "an asset that lists later", func(tr trial) (trial, int) {
		var cells []float64
		for row := range slices.Chunk(tr.values.Cells, len(tr.values.Assets)) {
			price := math.NaN()
			if now := len(cells) / (len(row) + 1); now >= listing {
				price = float64(now)
			}
			cells = append(append(cells, price), row...)
		}
		if tr.rules.Members != nil {
			tr.rules.Members = append(slices.Clip(tr.rules.Members), engine.Membership{Asset: "LATE", To: periods})
		}
		tr.values.Cells, tr.values.Assets = cells, append([]string{"LATE"}, tr.values.Assets...)
		return tr, listing - 1
	})
}

func weightsGiveWealth(entry engine.Entry) error {
	for _, tr := range realisticTrials() {
		tr.rules.Fee, tr.rules.Impact = 0, 0
		r, err := tr.play(entry)
		if err != nil {
			return err
		}
		for i, growth := range r.growth {
			invested := vec.Sum(r.weights[i])
			gain := vec.Dot(r.weights[i], r.market.Row(tr.rules.ScoreFrom+i+1)) + 1 - invested
			if math.Abs(gain-growth) > 1e-12 {
				return fmt.Errorf("%s: weights %v earn %v, but wealth grew by %v", tr.name, r.weights[i], gain, growth)
			}
		}
	}
	return nil
}
