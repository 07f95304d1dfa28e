// Package quantity reads and writes the rates, shares and amounts that users type in flags and in side files.
//
// An error says what the text must be. The caller adds where the text came from.
package quantity

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/backtest/engine"
)

// parseRate reads 10bp, 0.1% or 0.001. A number without a unit may be at most maxUnitless, because a larger
// one is probably a percentage or basis points whose unit was forgotten.
func parseRate(typed string, maxUnitless float64) (float64, error) {
	digits, shift := strings.ToLower(typed), int32(0)
	for _, unit := range []struct {
		name  string
		shift int32
	}{{"bps", -4}, {"bp", -4}, {"%", -2}} {
		if rest, found := strings.CutSuffix(digits, unit.name); found {
			digits, shift = strings.TrimSpace(rest), unit.shift
			break
		}
	}
	unsigned, negative := strings.CutPrefix(digits, "-")
	amount, err := ParseAmount(unsigned)
	if err != nil {
		return 0, errors.New("it must be a rate, such as 10bp, 0.1% or 0.001")
	}
	rate := amount.Shift(shift).InexactFloat64() // so that all three spellings give the same bits
	if shift == 0 && rate > maxUnitless {
		return 0, fmt.Errorf("without a unit it means %s%%; write %s%% or %[2]sbp, or %[1]s%% if that is meant", amount.Shift(2), digits)
	}
	if negative && rate > 0 {
		rate = -rate
	}
	return rate, nil
}

// FormatRate writes a rate with a unit, so that parsing the text gives the same bits.
func FormatRate(rate float64) string {
	switch size := math.Abs(rate); {
	case size == 0 || !(size <= math.MaxFloat64):
		return fmt.Sprint(rate)
	case size < 0.01:
		return decimal.NewFromFloat(rate).Shift(4).String() + "bp"
	}
	return decimal.NewFromFloat(rate).Shift(2).String() + "%"
}

// ParseFee reads a fee, as a share of the value traded.
func ParseFee(typed string) (float64, error) {
	fee, err := parseRate(typed, 0.02)
	if err == nil && (fee < 0 || fee > engine.MaxFee) {
		err = fmt.Errorf("a fee must be from 0 to %g%%", 100*engine.MaxFee)
	}
	return fee, err
}

// ParseShare reads a share of wealth, from 0 to 100%.
func ParseShare(typed string) (float64, error) {
	share, err := parseRate(typed, 1)
	if err == nil && !(share >= 0 && share <= 1) {
		err = errors.New("it must be from 0 to 100%")
	}
	return share, err
}

// ParsePositiveShare reads a share of wealth that is above 0.
func ParsePositiveShare(typed string) (float64, error) {
	share, err := ParseShare(typed)
	if err == nil && share == 0 {
		err = errors.New("it must be above 0")
	}
	return share, err
}

// FormatShare writes a share, or nothing for 0.
func FormatShare(share float64) string {
	if share == 0 {
		return ""
	}
	return FormatRate(share)
}

// ParseExposure reads the size of the long or the short side, which may be above 100%.
func ParseExposure(typed string) (float64, error) {
	size, err := parseRate(typed, 4)
	if err == nil && !(size >= 0 && size <= engine.MaxExposure) {
		err = fmt.Errorf("it must be from 0 to %d%%; give a short side as a positive size too", 100*engine.MaxExposure)
	}
	return size, err
}

// ParseYearlyCost reads a yearly rate that is paid, such as a borrow fee.
func ParseYearlyCost(typed string) (float64, error) {
	rate, err := parseRate(typed, 0.2)
	if err == nil && !(rate >= 0 && rate <= engine.MaxExposure) {
		err = errors.New("it must be a yearly rate that is not negative, such as 50bp or 2%")
	}
	return rate, err
}

// ParseRiskFreeRate reads a yearly rate that cash earns, which may be negative.
func ParseRiskFreeRate(typed string) (float64, error) {
	rate, err := parseRate(typed, 0.2)
	if err == nil && (rate <= -1 || rate > 100) {
		err = errors.New("a yearly rate must be above -100% and at most 10000%")
	}
	return rate, err
}

// IsFileNotRate reports whether a text is the path of a file. A text that has a digit, and only characters that
// occur in rates, counts as a rate even if it is mistyped.
func IsFileNotRate(typed string) bool {
	return strings.Trim(strings.ToLower(typed), "0123456789.,+-_ %ebps") != "" || !strings.ContainsAny(typed, "0123456789")
}
