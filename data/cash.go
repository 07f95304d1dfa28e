package data

import (
	"math"
	"slices"

	"example.com/backtest/option"
)

// CashAsset is the name of the asset that [Market.WithCash] adds.
const CashAsset = "CASH"

// WithCash returns the market with a last asset that starts at a price of 1 and earns the market's
// risk-free returns or, if it has none, a yearly rate.
func (m *Market) WithCash(yearlyRate float64) (*Market, error) {
	if slices.Contains(m.Assets, CashAsset) {
		return nil, option.Invalid("Cash", "{Cash}: the data already has an asset named %s; drop {Cash}, or add {Exclude} %[1]s", CashAsset)
	}
	relatives, err := m.CashRelatives(yearlyRate)
	if err != nil {
		return nil, err
	}
	with := *m
	with.Assets, with.hasCash = append(slices.Clip(m.Assets), CashAsset), true
	with.names = m.names.renewed()
	if m.Volumes != nil {
		with.Volumes = append(slices.Clip(m.Volumes), Series{})
	}
	if m.quotes != nil {
		with.quotes = append(slices.Clip(m.quotes), Series{})
	}
	if m.Groups != nil {
		with.Groups = append(slices.Clip(m.Groups), "")
	}
	with.Signals = slices.Clone(m.Signals)
	for i, signal := range m.Signals {
		with.Signals[i].Scores = append(slices.Clip(signal.Scores), Series{})
	}
	prices := append(make([]float64, 0, len(relatives)+1), 1)
	for i, relative := range relatives {
		prices = append(prices, prices[i]*relative)
	}
	with.addAsset(relatives, prices)
	return &with, nil
}

// CashRelatives returns the factor by which cash grows in each period: by the market's risk-free returns or, if it
// has none, at a yearly rate.
func (m *Market) CashRelatives(yearlyRate float64) ([]float64, error) {
	relatives := slices.Repeat([]float64{math.Pow(1+yearlyRate, 1/m.PeriodsPerYear)}, m.Periods())
	for i, rate := range m.RiskFreeReturns(yearlyRate) {
		relatives[i] = 1 + rate
	}
	if !(yearlyRate > -1 && slices.Min(relatives) > 0 && slices.Max(relatives) <= math.MaxFloat64) {
		return nil, option.Invalid("RiskFree", "{RiskFree}: %v is not a yearly rate that cash can earn", yearlyRate)
	}
	return relatives, nil
}

// IsCash reports whether an asset is the one that [Market.WithCash] added.
func (m *Market) IsCash(asset int) bool { return m.hasCash && asset == len(m.Assets)-1 }

// RiskFreeReturns returns RiskFree or, without it, what a yearly rate earns in the time that each
// period takes. It is nil where that is always (1 + rate)^(1/PeriodsPerYear) - 1.
func (m *Market) RiskFreeReturns(yearlyRate float64) []float64 {
	if m.RiskFree != nil || yearlyRate == 0 {
		return m.RiskFree
	}
	returns, force := m.periodYears(), math.Log1p(yearlyRate)
	for i, years := range returns {
		returns[i] = math.Expm1(force * years)
	}
	return returns
}
