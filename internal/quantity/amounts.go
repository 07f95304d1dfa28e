package quantity

import (
	"errors"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// ParseAmount reads an exact decimal that is not negative. Its size is limited, since arithmetic on 1e999999999 never ends.
func ParseAmount(typed string) (decimal.Decimal, error) {
	amount, err := decimal.NewFromString(strings.ReplaceAll(typed, "_", ""))
	if err != nil || amount.IsNegative() || len(typed) > 100 || amount.Exponent() > 30 || amount.Exponent() < -60 {
		return amount, errors.New("it must be a plain number that is not negative, such as 25000.50")
	}
	return amount, nil
}

// ParseSignedAmount is ParseAmount for an amount that may be negative.
func ParseSignedAmount(typed string) (decimal.Decimal, error) {
	unsigned, negative := strings.CutPrefix(typed, "-")
	amount, err := ParseAmount(unsigned)
	if err != nil {
		return amount, errors.New("it must be a plain number, such as 25000.50")
	}
	if negative {
		amount = amount.Neg()
	}
	return amount, nil
}

// ParseLot reads the size of a lot, which may be a fraction of a share.
func ParseLot(typed string) (decimal.Decimal, error) {
	lot, err := ParseAmount(typed)
	if err != nil || lot.IsZero() {
		return lot, errors.New("it must be a plain number above 0")
	}
	return lot, nil
}

// ParseAUM reads the assets under management.
func ParseAUM(typed string) (float64, error) {
	amount, err := ParseAmount(typed)
	if err != nil || amount.IsZero() {
		return 0, errors.New("it must be an amount above 0, such as 50000000 or 5e7")
	}
	return amount.InexactFloat64(), nil
}

// FormatAUM writes the assets under management, or nothing for 0.
func FormatAUM(aum float64) string {
	if aum == 0 {
		return ""
	}
	return strconv.FormatFloat(aum, 'f', -1, 64)
}
