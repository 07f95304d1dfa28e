package engine

import "math"

// A Binding says how often a limit was binding: in what share of the closes with an order.
type Binding struct {
	Limit string
	Share float64
}

// The names of the limits that are not in [Rules.Limits].
const (
	MaxWeightLimit   = "max-weight"
	BandLimit        = "band"
	MaxTurnoverLimit = "max-turnover"
)

// bindings counts the orders at which each limit held.
type bindings struct {
	universe                                   *Universe
	orders, atMaxWeight, inBand, atMaxTurnover float64
	atLimit                                    []float64
	columns                                    [][]int // of each limit
	capped                                     []bool  // by column: MaxWeight applies
	byColumn                                   []float64
}

// newBindings returns nil if the rules have no limits.
func newBindings(u *Universe) *bindings {
	r, assets := u.sim.rules, u.sim.market.Assets
	if !r.HasLimits() {
		return nil
	}
	b := &bindings{universe: u, atLimit: make([]float64, len(r.Limits)), columns: make([][]int, len(r.Limits)), byColumn: make([]float64, len(assets))}
	columns := columnsByName(assets)
	for k, limit := range r.Limits {
		for _, name := range limit.Assets {
			b.columns[k] = append(b.columns[k], columns[name])
		}
	}
	for column := range assets {
		b.capped = append(b.capped, r.MaxWeight > 0 && r.MaxWeight < 1 && !r.isCash(u.sim.market, column))
	}
	return b
}

// count takes what became of an order.
func (b *bindings) count(v verdict) {
	const near = 1e-9
	u, atMaxWeight := b.universe, false
	b.orders++
	for i, column := range u.epoch.columns {
		b.byColumn[column] = v.wanted[i]
		atMaxWeight = atMaxWeight || b.capped[column] && v.wanted[i] >= u.sim.rules.MaxWeight-near
	}
	for k, limit := range u.sim.rules.Limits {
		weight := 0.0
		for _, column := range b.columns[k] {
			weight += b.byColumn[column]
		}
		b.atLimit[k] += one(limit.Min > 0 && math.Abs(weight-limit.Min) <= near || limit.Max < 1 && math.Abs(weight-limit.Max) <= near)
	}
	for _, column := range u.epoch.columns {
		b.byColumn[column] = 0
	}
	b.atMaxWeight += one(atMaxWeight)
	b.inBand += one(v.withinBand)
	b.atMaxTurnover += one(v.capped)
}

func one(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func (b *bindings) shares() (all []Binding) {
	r := b.universe.sim.rules
	add := func(given bool, name string, count float64) {
		if given {
			all = append(all, Binding{name, count / b.orders})
		}
	}
	add(r.MaxWeight > 0, MaxWeightLimit, b.atMaxWeight)
	for k, limit := range r.Limits {
		add(true, limit.Name, b.atLimit[k])
	}
	add(r.Band > 0, BandLimit, b.inBand)
	add(r.MaxTurnover > 0, MaxTurnoverLimit, b.atMaxTurnover)
	return all
}
