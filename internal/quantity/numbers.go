package quantity

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.com/backtest/engine"
)

// ParseCount reads a whole number from 1 to most, which may be written as 1e4.
func ParseCount(typed string, most int) (int, error) {
	x, err := strconv.ParseFloat(strings.TrimSpace(typed), 64)
	if err != nil || !(x >= 1 && x <= float64(most)) || x != float64(int(x)) {
		return 0, fmt.Errorf("it must be a whole number from 1 to %d", most)
	}
	return int(x), nil
}

// ParsePeriodsPerYear reads the number of periods in a year.
func ParsePeriodsPerYear(typed string) (float64, error) {
	periods, err := strconv.ParseFloat(typed, 64)
	if err != nil || !(periods >= 1e-3 && periods <= 1e12) {
		return 0, errors.New("it must be a number from 0.001 to 1e12, such as 252")
	}
	return periods, nil
}

// ParseImpact reads the coefficient of market impact.
func ParseImpact(typed string) (float64, error) {
	coefficient, err := strconv.ParseFloat(typed, 64)
	if err != nil || !(coefficient >= 0 && coefficient <= engine.MaxImpact) {
		return 0, fmt.Errorf("it must be a number from 0 to %d, such as 1", engine.MaxImpact)
	}
	return coefficient, nil
}

// ParseTimeout reads a duration above zero.
func ParseTimeout(typed string) (time.Duration, error) {
	timeout, err := time.ParseDuration(typed)
	if err != nil || timeout <= 0 {
		return 0, errors.New("it must be a time above zero, such as 30s")
	}
	return timeout, nil
}
