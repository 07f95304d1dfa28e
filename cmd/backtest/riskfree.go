package main

import (
	"context"
	"errors"
	"os"
	"strings"

	"example.com/backtest/data"
)

// isRate tells a value of --risk-free that is a rate, or a slip for one, from the path of a file.
func isRate(typed string) bool {
	return strings.Trim(strings.ToLower(typed), "0123456789.,+-_ %ebps") == "" && strings.ContainsAny(typed, "0123456789")
}

// parseRiskFree reads a rate, or notes the path of a file of rates.
func (f *inputFlags) parseRiskFree(typed string) (float64, error) {
	if f.riskFreeFile = ""; !isRate(typed) {
		if _, err := os.Stat(typed); errors.Is(err, os.ErrNotExist) && typed != "-" {
			return 0, errors.New("it must be a rate, such as 2% or 0.02, or a file that exists")
		}
		f.riskFreeFile = typed
		return 0, nil
	}
	rate, err := parseRate(typed, 0.2)
	if err == nil && (rate <= -1 || rate > 100) {
		err = errors.New("a yearly rate must be above -100% and at most 10000%")
	}
	return rate, err
}

// loadRiskFree gives the market the returns of the file of rates, which joins the reading's inputs.
func (f *inputFlags) loadRiskFree(ctx context.Context, m *data.Market, reading *data.Reading) error {
	if f.riskFreeFile == "" {
		return nil
	}
	returns, own, err := data.LoadRiskFree(ctx, f.riskFreeFile, f.riskFreeUnit, m, f.options)
	if err != nil {
		return err
	}
	m.RiskFree = returns
	reading.Inputs, reading.Notes = append(reading.Inputs, own.Inputs...), append(reading.Notes, own.Notes...)
	return nil
}
