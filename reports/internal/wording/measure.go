package wording

import (
	"strings"

	"example.com/backtest/research"
)

// MeasureName returns a ranking's measure as it stands in a sentence.
func MeasureName(k research.Ranking) string {
	switch title := k.Metric().Title; title {
	case "Sharpe", "Sortino", "Calmar":
		return title + " ratio"
	case "Deflated Sharpe":
		return "deflated Sharpe ratio"
	case "CAGR":
		return title
	default:
		return strings.ToLower(title)
	}
}
