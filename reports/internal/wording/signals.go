package wording

import (
	"fmt"
	"math"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/research/diagnostics"
)

// DescribeLeaks says which signals seem to have the future in them. It is empty if none does.
func DescribeLeaks(signals []*diagnostics.Signal) string {
	var sentences []string
	for _, s := range signals {
		if h := s.Leak(); h != nil {
			sentences = append(sentences, fmt.Sprintf("The signal %s very likely leaks the future: "+
				"its rank correlation with the return of %s is %.2f, and an honest signal seldom reaches 0.1.",
				text.Printable(s.Name), PeriodsAhead(h.Periods), h.IC))
		}
	}
	if sentences == nil {
		return ""
	}
	return strings.Join(sentences, " ") + " Check that each value was known on its date before you believe any result."
}

// PeriodsAhead names a horizon.
func PeriodsAhead(periods int) string {
	if periods == 1 {
		return "the next period"
	}
	return "the next " + text.Count(periods, "period")
}

// TStatistic rounds a t statistic.
func TStatistic(t float64) string {
	switch {
	case math.IsNaN(t):
		return "-"
	case t > 999:
		return ">999"
	case t < -999:
		return "<-999"
	}
	return fmt.Sprintf("%.2f", t)
}
