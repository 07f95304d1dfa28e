package table

import (
	"math"
	"slices"

	"example.com/backtest/option"
)

// IsFrenchCode reports Kenneth French's codes for a missing return in percent.
func IsFrenchCode(value float64) bool { return value == -99.99 || value == -999 }

// BlankFrenchCodes empties the cells of a table in percent that hold those codes, if the table is his
// or they cannot be losses: no asset loses 999%, or 99.99% twice. Otherwise -99.99 must end its asset.
func (t *Table) BlankFrenchCodes() error {
	if t.isCompustat || !slices.ContainsFunc(t.Cells, IsFrenchCode) {
		return nil
	}
	areCodes, lostAt := t.isFrench, map[int]int{}
	var doubt error
	for row := range t.Rows() {
		for place, value := range t.Stored(row) {
			asset := t.AssetAt(row, place)
			earlier, hasLost := lostAt[asset]
			switch {
			case value == -999, IsFrenchCode(value) && hasLost:
				areCodes = true
			case IsFrenchCode(value):
				lostAt[asset] = row
			case hasLost && doubt == nil && !math.IsNaN(value):
				doubt = option.Errorf("%s: -99.99 can be a loss or a code; give {Missing} -99.99, or write a true loss as -99.9901", t.Place(earlier, asset))
			}
		}
	}
	if !areCodes {
		return doubt
	}
	for i, value := range t.Cells {
		if IsFrenchCode(value) {
			t.Cells[i] = math.NaN()
		}
	}
	return nil
}
