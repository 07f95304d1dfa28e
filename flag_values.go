package backtest

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"example.com/backtest/engine"
)

func parseTimeout(typed string) (time.Duration, error) {
	timeout, err := time.ParseDuration(typed)
	if err != nil || timeout <= 0 {
		return 0, errors.New("it must be a time above zero, such as 30s")
	}
	return timeout, nil
}

func parsePeriodsPerYear(typed string) (float64, error) {
	periods, err := strconv.ParseFloat(typed, 64)
	if err != nil || !(periods >= 1e-3 && periods <= 1e12) {
		return 0, errors.New("it must be a number from 0.001 to 1e12, such as 252")
	}
	return periods, nil
}

// parseAmount reads an exact decimal. Its size is limited, since arithmetic on 1e999999999 never ends.
func parseAmount(typed string) (decimal.Decimal, error) {
	amount, err := decimal.NewFromString(strings.ReplaceAll(typed, "_", ""))
	if err != nil || amount.IsNegative() || len(typed) > 100 || amount.Exponent() > 30 || amount.Exponent() < -60 {
		return amount, errors.New("it must be a plain number that is not negative, such as 25000.50")
	}
	return amount, nil
}

// parseSignedAmount is parseAmount for an amount that may be negative.
func parseSignedAmount(typed string) (decimal.Decimal, error) {
	unsigned, negative := strings.CutPrefix(typed, "-")
	amount, err := parseAmount(unsigned)
	if err != nil {
		return amount, errors.New("it must be a plain number, such as 25000.50")
	}
	if negative {
		amount = amount.Neg()
	}
	return amount, nil
}

func parseLot(typed string) (decimal.Decimal, error) {
	lot, err := parseAmount(typed)
	if err != nil || lot.IsZero() {
		return lot, errors.New("it must be a plain number above 0")
	}
	return lot, nil
}

// formatRate writes a rate with a unit, so that parseRate gives the same bits.
func formatRate(rate float64) string {
	switch size := math.Abs(rate); {
	case size == 0 || !(size <= math.MaxFloat64):
		return fmt.Sprint(rate)
	case size < 0.01:
		return decimal.NewFromFloat(rate).Shift(4).String() + "bp"
	}
	return decimal.NewFromFloat(rate).Shift(2).String() + "%"
}

// parseRate reads 10bp, 0.1% or 0.001. Without a unit it refuses more than bare, which is likely to be
// a percentage or basis points that lack theirs.
func parseRate(typed string, bare float64) (float64, error) {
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
	amount, err := parseAmount(unsigned)
	if err != nil {
		return 0, errors.New("it must be a rate, such as 10bp, 0.1% or 0.001")
	}
	rate := amount.Shift(shift).InexactFloat64() // so that all three spellings give the same bits
	if shift == 0 && rate > bare {
		return 0, fmt.Errorf("without a unit it means %s%%; write %s%% or %[2]sbp, or %[1]s%% if that is meant", amount.Shift(2), digits)
	}
	if negative && rate > 0 {
		rate = -rate
	}
	return rate, nil
}

func parseFee(typed string) (float64, error) {
	fee, err := parseRate(typed, 0.02)
	if err == nil && (fee < 0 || fee > engine.MaxFee) {
		err = fmt.Errorf("a fee must be from 0 to %g%%", 100*engine.MaxFee)
	}
	return fee, err
}

func parseShare(typed string) (float64, error) {
	share, err := parseRate(typed, 1)
	if err == nil && !(share >= 0 && share <= 1) {
		err = errors.New("it must be from 0 to 100%")
	}
	return share, err
}

func parsePositiveShare(typed string) (float64, error) {
	share, err := parseShare(typed)
	if err == nil && share == 0 {
		err = errors.New("it must be above 0")
	}
	return share, err
}

func formatShare(share float64) string {
	if share == 0 {
		return ""
	}
	return formatRate(share)
}

func parseImpact(typed string) (float64, error) {
	coefficient, err := strconv.ParseFloat(typed, 64)
	if err != nil || !(coefficient >= 0 && coefficient <= engine.MaxImpact) {
		return 0, fmt.Errorf("it must be a number from 0 to %d, such as 1", engine.MaxImpact)
	}
	return coefficient, nil
}

func parseAUM(typed string) (float64, error) {
	amount, err := parseAmount(typed)
	if err != nil || amount.IsZero() {
		return 0, errors.New("it must be an amount above 0, such as 50000000 or 5e7")
	}
	return amount.InexactFloat64(), nil
}

func formatAUM(aum float64) string {
	if aum == 0 {
		return ""
	}
	return strconv.FormatFloat(aum, 'f', -1, 64)
}

// isFileNotRate tells the path of a file from a rate, or a slip for one.
func isFileNotRate(typed string) bool {
	return strings.Trim(strings.ToLower(typed), "0123456789.,+-_ %ebps") != "" || !strings.ContainsAny(typed, "0123456789")
}

func parseRiskFree(typed string) (RiskFree, error) {
	if typed != "" && isFileNotRate(typed) {
		return RiskFree{File: typed}, nil
	}
	rate, err := parseRate(typed, 0.2)
	if err == nil && (rate <= -1 || rate > 100) {
		err = errors.New("a yearly rate must be above -100% and at most 10000%")
	}
	return RiskFree{Rate: rate}, err
}

// String returns the value as its flag takes it.
func (r RiskFree) String() string {
	if r.File != "" {
		return r.File
	}
	return formatRate(r.Rate)
}
