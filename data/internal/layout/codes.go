package layout

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"

	"example.com/backtest/data/internal/cells"
)

// Unreadable stands for a cell of the money traded that holds no amount. That stops only a run that needs it.
var Unreadable = math.Inf(1)

// Code reads a cell of a value column that holds no number, if it has a meaning there.
func (p *Plan) Code(c *Column, cell []byte, numbers *cells.NumberParser) (value float64, ok bool) {
	letter := strings.ToUpper(strings.TrimPrefix(string(cell), "."))
	switch {
	case saysMissing(p.Options.Missing, cells.Decoded(cell)):
		return math.NaN(), true
	case c.Purpose == ForTrading:
		return shortVolume(cell, numbers), true
	case c.Field == DelistingCodeField && letter == "GDR": // CIZ's word for the legacy code
		return 500, true
	case c.Field == DelistingCodeField || c.Purpose == ForQuotes:
		return math.NaN(), true
	case len(letter) != 1 || !cells.IsLetter(letter[0]) || !p.Vendor.HasStatusCodes:
		return 0, false
	case c.Field == DelistingFlagField && letter != "N": // the row's own return includes that of the delisting
		return 0, true
	case c.Field.isReturn() && letter == "C":
		return FirstPriceCode, true
	}
	return math.NaN(), true
}

// shortVolume reads a volume such as 1.2M.
func shortVolume(text []byte, numbers *cells.NumberParser) float64 {
	last := len(text) - 1
	thousands := 1 + bytes.IndexByte([]byte("KMBT"), text[last]&^('a'-'A'))
	n, err := numbers.Parse(cells.Trim(text[:last]))
	if thousands == 0 || err != nil {
		return Unreadable
	}
	return n.Value * math.Pow(1000, float64(thousands))
}

// IsCurrency reports a column that is read with [PackCurrency].
func (c *Column) IsCurrency() bool { return c.Field == CurrencyField && c.Purpose == ForAdjusting }

// PackCurrency stores the first six bytes of a currency's code as a value.
func PackCurrency(code []byte) (packed float64) {
	isCode := len(code) == 3 && code[1]-'A' < 26
	if !isCode && cells.IsMissing(code) {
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
