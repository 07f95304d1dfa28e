package data

import (
	"math"
	"slices"
)

// CashAsset is the name of the asset that [Market.WithCash] adds.
const CashAsset = "CASH"

// WithCash returns the market with a last asset that starts at a price of 1 and earns a yearly rate.
func (m *Market) WithCash(yearlyRate float64) (*Market, error) {
	if slices.Contains(m.Assets, CashAsset) {
		return nil, optionErrorf("--cash", "the data already has an asset named %s; drop --cash, or add --exclude %[1]s", CashAsset)
	}
	relative := math.Pow(1+yearlyRate, 1/m.PeriodsPerYear)
	if !(yearlyRate > -1 && relative > 0 && relative <= math.MaxFloat64) {
		return nil, optionErrorf("--risk-free", "%v is not a yearly rate that cash can earn", yearlyRate)
	}
	with := *m
	with.Assets = append(slices.Clip(m.Assets), CashAsset)
	with.Relatives = addColumn(m.Relatives, len(m.Assets), func(int) float64 { return relative })
	if m.Prices != nil {
		with.Prices = addColumn(m.Prices, len(m.Assets), func(row int) float64 { return math.Pow(relative, float64(row)) })
	}
	return &with, nil
}

func addColumn(cells []float64, width int, value func(row int) float64) []float64 {
	rows := len(cells) / width
	wider := newCells(rows * (width + 1))[:0]
	for row := range rows {
		wider = append(append(wider, cells[row*width:][:width]...), value(row))
	}
	return wider
}
