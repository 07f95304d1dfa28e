package layout

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"example.com/backtest/data/internal/cells"
)

// findVendor limits each vendor's codes to its own columns.
func (l *Layout) findVendor() {
	if slices.ContainsFunc(l.Above, func(r Row) bool { return strings.Contains(r.String(), "-99.99") }) {
		l.Kind, l.IsFrench = Percent, true // his titles name his code for a missing value
	}
	l.IsFrench = l.IsFrench || l.Name == Wide && l.Date != nil && l.Date.Name == "" && l.HeaderRow >= 0 && l.isWhole(l.Date.Index)
	l.IsCRSP = l.IsCRSP && l.Name != Wide && l.Options.Kind != Percent && len(l.Series) > 0 && l.Series[0].Value.isCRSPs()
}

func (p *Plan) hasCRSPNames() bool {
	has := func(f Field) bool { return slices.ContainsFunc(p.Columns, func(c Column) bool { return c.Field == f }) }
	return has(Field{AssetField, permanentRank}) || has(Field{ValueField, returnRank}) && has(Field{ValueField, CrspPriceRank}) ||
		slices.ContainsFunc(p.Columns, func(c Column) bool { return c.Field.Role == DelistingField })
}

// isCRSPs reports a name under which CRSP gives a price or a return.
func (c *Column) isCRSPs() bool {
	return c.Field.Role == ValueField && c.Field.Rank >= CrspPriceRank && c.Field.Rank <= exDividendRank
}

// IsCompustatReturn reports that the value is Compustat's return, which has no code for a missing one.
func (l *Layout) IsCompustatReturn() bool {
	return l.Series[0].Value.Field == Field{ValueField, percentRank}
}

// support adds to the plan the first free column of a field, and returns it or nil.
func (l *Layout) support(f Field) *Column {
	for _, c := range l.free() {
		if c.Field == f && (f.Role != CurrencyField || c.IsText()) {
			c.supports = f.Role
			return l.Take(c)
		}
	}
	return nil
}

// takeFactors adds to the plan the columns that a price depends on.
func (l *Layout) takeFactors(adjusted bool) {
	if l.Currency = l.support(Field{Role: CurrencyField}); !adjusted {
		l.Splits, l.Dividends = l.support(Field{FactorField, splitRank}), l.support(Field{FactorField, dividendRank})
		l.Unit = l.support(Field{FactorField, unitRank})
	}
}

// takeDelisting adds to the plan the column on delistings that best suits the value.
func (l *Layout) takeDelisting(value *Column) {
	ranks := []int{returnRank, exDividendRank, FlagRank} // for a price
	switch value.Field.Rank {
	case exDividendRank:
		ranks = []int{FlagRank, exDividendRank, returnRank}
	case returnRank:
		ranks = []int{FlagRank, returnRank, exDividendRank}
	}
	for _, rank := range ranks {
		if l.Delisting = l.support(Field{DelistingField, rank}); l.Delisting != nil {
			return
		}
	}
}

// CrspFirstPrice is CRSP's code C: the row has a price, but there was none before it to give a return.
const CrspFirstPrice = -66

// Code reads a cell of a value column that holds no number, if it has a meaning there.
func (p *Plan) Code(c *Column, cell []byte) (value float64, ok bool) {
	if value, ok = crspLetter(c, cell); ok && (p.IsCRSP || c.supports == DelistingField) {
		return value, true
	}
	return math.NaN(), len(p.Options.Missing) > 0 && saysMissing(p.Options.Missing, cells.Decoded(cell))
}

// IsCurrency reports a column that is read with [PackCurrency].
func (c *Column) IsCurrency() bool { return c.supports == CurrencyField }

// PackCurrency stores the first six bytes of a currency's code as a value.
func PackCurrency(code []byte) (packed float64) {
	if isCode := len(code) == 3 && code[1]-'A' < 26; !isCode && cells.IsMissing(code) {
		return math.NaN()
	}
	if code[0] >= 'a' { // usd is USD, but GBp is not GBP
		code = bytes.ToUpper(code)
	}
	for _, b := range code[:min(len(code), 6)] {
		packed = 256*packed + float64(b)
	}
	return packed
}

// UnpackCurrency undoes [PackCurrency].
func UnpackCurrency(packed float64) string {
	return cells.Decoded(bytes.TrimLeft(binary.BigEndian.AppendUint64(nil, uint64(packed)), "\x00"))
}

// crspLetter reads the letters that CRSP puts in place of a number. A flag of the CIZ format counts as
// a delisting return of 0, since the row's own return includes the true one.
func crspLetter(c *Column, text []byte) (value float64, ok bool) {
	code := strings.ToUpper(strings.TrimPrefix(string(text), "."))
	switch {
	case len(code) != 1 || !cells.IsLetter(code[0]):
		return 0, false
	case c.Field == Field{DelistingField, FlagRank} && code != "N":
		return 0, true
	case c.Field.Role == ValueField && c.Field.Rank >= returnRank && code == "C":
		return CrspFirstPrice, true
	}
	return math.NaN(), true
}
