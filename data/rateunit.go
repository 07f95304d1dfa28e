package data

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/table"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// A RateUnit says what the numbers in a file of risk-free rates are.
type RateUnit int

// The units, each with how it writes a rate of about 6% a year in monthly rows.
const (
	AutoRateUnit   RateUnit = iota // inferred from the file
	YearlyPercent                  // 6
	YearlyFraction                 // 0.06
	PeriodPercent                  // 0.5
	PeriodFraction                 // 0.005
)

var (
	rateUnitNames    = []string{"auto", "percent", "fraction", "period-percent", "period-fraction"}
	rateUnitMeanings = []string{"", "percent a year", "a fraction a year", "percent a period", "a fraction a period"}
)

// quotedRate matches the names under which FRED and Yahoo publish short rates, all in percent a year.
var quotedRate = regexp.MustCompile(`^(d?tb\d+(ms|wk|yr)?|d?gs\d+(mo?)?|wtb\d+ms|dff|effr|fedfunds|sofr|ecbdfr|iudsoia|\^?irx)$`)

// inferRateUnit settles the unit of a table's column of rates, which has so many values a year.
func inferRateUnit(t *table.Table, name string, values []float64, perYear float64) (RateUnit, error) {
	const highRate = 0.25 // a year
	largest := max(slices.Max(values), -slices.Min(values))
	marked := t.HasPercents || layout.HasWord(name, "%", "percent", "pct") || quotedRate.MatchString(layout.Fold(name))
	mayBePerPeriod := layout.Fold(name) == "rf" && largest/100*perYear < highRate
	// French leaves the column of dates without a name, and others keep his factors' names.
	isFrench := layout.Fold(name) == "rf" && (len(t.Assets) == 1 && strings.EqualFold(strings.Trim(t.Header, " ,;\t"), name) ||
		slices.ContainsFunc(t.Assets, func(factor string) bool { return layout.Letters(factor) == "mktrf" }))
	switch {
	case largest == 0:
		return YearlyPercent, nil
	case isFrench && mayBePerPeriod && (marked || len(t.Assets) == 1 || largest*perYear > highRate ||
		slices.ContainsFunc(t.Cells, func(factor float64) bool { return math.Abs(factor) > 1 })):
		return PeriodPercent, nil
	case isFrench && mayBePerPeriod && len(values) >= 24: // in percent, some factor would have moved by 1
		return PeriodFraction, nil
	case !mayBePerPeriod && (marked || largest > 1):
		return YearlyPercent, nil
	}
	return 0, option.Errorf("cannot tell the unit of %s, which reaches %v; give {Unit} percent (5 for 5%% a year), fraction (0.05), or period-percent or period-fraction for a return per row",
		text.Quote(name), largest)
}
