package data

import (
	"math"
	"regexp"
	"slices"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/sidelist"
	"example.com/backtest/data/internal/table"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// A rateUnit says what the numbers in a file of risk-free rates are.
type rateUnit struct {
	meaning string
	// whole is the number that stands for 100%.
	whole       float64
	isPerPeriod bool
}

var rateUnits = map[string]rateUnit{
	"percent":         {"percent a year", 100, false},
	"fraction":        {"a fraction a year", 1, false},
	"bp":              {"basis points a year", 1e4, false},
	"period-percent":  {"percent a period", 100, true},
	"period-fraction": {"a fraction a period", 1, true},
}

// quotedRate matches the names under which FRED, Yahoo and the US Treasury publish rates, all in percent a year.
var quotedRate = regexp.MustCompile(
	`^(d?tb\d+(ms|wk|yr)?|d?gs\d+(mo?)?|wtb\d+ms|dff|effr|fedfunds|sofr|ecbdfr|iudsoia|\^?irx|\d+(\.5)? (mo|month|yr))$`)

// inferRateUnit returns the unit of a column of rates, if exactly one unit gives a credible rate. perYear is the
// number of values in a year.
func inferRateUnit(t *table.Table, name string, values []float64, perYear float64) (string, error) {
	const highRate = 25 // percent a year
	largest := max(slices.Max(values), -slices.Min(values))
	unit, percent := sidelist.UnitOf(name+" "+t.Column), largest
	if unit == "bp" {
		percent /= 100
	}
	isRF := layout.Fold(name) == "rf"
	isYearly := quotedRate.MatchString(layout.Fold(name)) ||
		layout.HasWord(name, "annual", "annualized", "annualised", "yearly", "pa", "yield")
	listsChanges := perYear != math.Round(perYear) && percent > 1 // on no usual calendar
	fitsPeriods := percent*perYear < highRate || layout.HasWord(name, "daily", "weekly", "monthly", "return")
	mayBePerPeriod := fitsPeriods && !isYearly && !listsChanges && (perYear > 3 || isRF)
	switch {
	case largest == 0:
		return "percent", nil
	case isRF && (t.Vendor == layout.French || kindOfFactors(t) == Percent):
		return "period-percent", nil
	case isRF && kindOfFactors(t) == Returns:
		return "period-fraction", nil
	case mayBePerPeriod:
	case unit == "bp":
		return "bp", nil
	case unit == "%" || t.HasPercents || quotedRate.MatchString(layout.Fold(name)) || largest > 1.1 && largest < highRate:
		return "percent", nil
	}
	return "", option.Errorf("cannot tell the unit of %s, which reaches %v; give {Unit} percent (5 for 5%% a year), "+
		"fraction (0.05), bp (500), or period-percent or period-fraction for a return per row",
		text.Quote(name), largest)
}
