package layout

import (
	"math"
	"strings"

	"example.com/backtest/data/internal/cells"
)

// takeFactors adds to the plan the factors by which CRSP and Compustat adjust a raw price.
func (l *Layout) takeFactors() {
	for _, c := range l.free() {
		if c.Field == (Field{FactorField, splitRank}) && l.Splits == nil {
			l.Splits = l.Take(c)
		} else if c.Field == (Field{FactorField, dividendRank}) && l.Dividends == nil {
			l.Dividends = l.Take(c)
		}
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
		for _, c := range l.free() {
			if c.Field == (Field{DelistingField, rank}) {
				l.Delisting = l.Take(c)
				return
			}
		}
	}
}

// CrspFirstPrice is CRSP's code C: the row has a price, but there was none before it to give a return.
const CrspFirstPrice = -66

// CrspLetter reads the letters that CRSP puts in place of a number. A flag of the CIZ format counts as
// a delisting return of 0, since the row's own return includes the true one.
func CrspLetter(c *Column, text []byte) (value float64, ok bool) {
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
