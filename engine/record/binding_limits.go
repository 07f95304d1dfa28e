package record

import (
	"math"

	"example.com/backtest/engine/internal/account"
)

// A Binding says how often a limit was binding: in what share of the closes with an order.
type Binding struct {
	Limit string
	Share float64
}

// The names of the limits that are not those of an asset or a group.
const (
	MaxWeightLimit   = "max-weight"
	BandLimit        = "band"
	MaxTurnoverLimit = "max-turnover"
)

// Limits are a run's limits on weights, as the user gave them.
type Limits struct {
	// MaxWeight is 0 if there is none.
	MaxWeight float64
	Named     []NamedLimit
}

// A NamedLimit bounds the sum of the weights of some market columns.
type NamedLimit struct {
	Name     string
	Columns  []int
	Min, Max float64
}

// bindings counts the orders, and those at which each limit was binding.
type bindings struct {
	Limits
	terms  *account.Terms
	isCash []bool

	orders, atMaxWeight, inBand, atMaxTurnover float64
	atNamed                                    []float64
	byColumn                                   []float64
}

func newBindings(s Setup) *bindings {
	return &bindings{
		Limits: *s.Limits, terms: &s.Main.Terms, isCash: s.IsCash,
		atNamed: make([]float64, len(s.Limits.Named)), byColumn: make([]float64, len(s.IsCash)),
	}
}

// count takes the order of the latest close, once the account has planned it.
func (b *bindings) count(r *account.Router) {
	const near = 1e-9
	wanted := r.Wanted(&r.Order)
	if wanted == nil {
		return
	}
	columns, atMaxWeight := r.Cursor.Epoch.Columns, false
	for i, column := range columns {
		b.byColumn[column] = wanted[i]
		if b.MaxWeight > 0 && b.MaxWeight < 1 && !b.isCash[column] && math.Abs(wanted[i]) >= b.MaxWeight-near {
			atMaxWeight = true
		}
	}
	for k, limit := range b.Named {
		var long, short float64
		for _, column := range limit.Columns {
			long += max(b.byColumn[column], 0)
			short -= min(b.byColumn[column], 0)
		}
		atMin := limit.Min > 0 && math.Abs(long-limit.Min) <= near
		atMax := limit.Max < 1 && (math.Abs(long-limit.Max) <= near || short > 0 && math.Abs(short-limit.Max) <= near)
		b.atNamed[k] += one(atMin || atMax)
	}
	for _, column := range columns {
		b.byColumn[column] = 0
	}
	b.orders++
	b.atMaxWeight += one(atMaxWeight)
	b.inBand += one(r.Verdict.WithinBand)
	b.atMaxTurnover += one(r.Verdict.Capped)
}

func one(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func (b *bindings) shares() (all []Binding) {
	add := func(given bool, name string, count float64) {
		if given {
			all = append(all, Binding{name, count / b.orders})
		}
	}
	add(b.MaxWeight > 0, MaxWeightLimit, b.atMaxWeight)
	for k, limit := range b.Named {
		add(true, limit.Name, b.atNamed[k])
	}
	add(b.terms.Band > 0, BandLimit, b.inBand)
	add(b.terms.MaxTurnover > 0, MaxTurnoverLimit, b.atMaxTurnover)
	return all
}
