package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
	"github.com/spf13/pflag"

	"example.com/backtest/data"
	"example.com/backtest/engine"
)

// A parsed is a flag that is checked as it is set, and remembers how it was typed.
type parsed[T any] struct {
	value *T
	typed string
	parse func(string) (T, error)
}

func parsedFlag[T any](flags *pflag.FlagSet, value *T, name, standard string, parse func(string) (T, error), help string) {
	flags.Var(&parsed[T]{value, standard, parse}, name, help)
}

func (p *parsed[T]) Set(typed string) (err error) {
	p.typed = typed
	*p.value, err = p.parse(strings.TrimSpace(typed))
	if option, ok := errors.AsType[*data.OptionError](err); ok {
		return errors.New(option.Problem) // the flag is named already
	}
	return err
}

func (p *parsed[T]) String() string { return p.typed }
func (p *parsed[T]) Type() string   { return "string" }

func atLeast(least int) func(string) (int, error) {
	return func(typed string) (int, error) {
		n, err := strconv.Atoi(typed)
		if err != nil || n < least || n > math.MaxInt32 {
			return 0, fmt.Errorf("it must be a whole number from %d to %d", least, math.MaxInt32)
		}
		return n, nil
	}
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
	if err != nil || amount.IsNegative() || len(typed) > 60 || amount.Exponent() > 30 || amount.Exponent() < -30 {
		return amount, errors.New("it must be a plain number that is not negative, such as 25000.50")
	}
	return amount, nil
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
