package reports

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/metrics"
)

// A background is what the reports of a run and of a sweep both tell: the data, the rules and the command.
type background struct {
	run      Run
	result   *engine.Result
	basis    metrics.Basis
	calendar calendar
	// The scored periods are those after the opening close.
	opening, periods int
}

func newBackground(run Run) background {
	m, opening := run.Result.Market, run.Result.Rules.ScoreFrom
	return background{run, run.Result, metrics.NewBasis(m, opening, run.RiskFree), calendarOf(m), opening, m.Periods() - opening}
}

func (r *background) title(kind string) string {
	if r.run.Reading == nil || len(r.run.Reading.Inputs) == 0 {
		return kind
	}
	inputs := r.run.Reading.Inputs
	title := kind + " of " + Printable(filepath.Base(inputs[0].Name))
	if len(inputs) > 1 {
		title += " and " + count(len(inputs)-1, "other file")
	}
	return title
}

func (r *background) describeData() string {
	m := r.result.Market
	text := count(len(m.Assets), "asset") + " over " + count(r.periods, "period")
	if m.Times != nil {
		first := r.opening
		if m.Times[first].IsZero() {
			first++
		}
		text += fmt.Sprintf(", from %s to %s", r.calendar.name(first), r.calendar.name(m.Periods()))
	}
	if r.opening > 0 {
		text += ", after " + count(r.opening, "period") + " of learning"
	}
	return text + "."
}

func (r *background) describeTerms() string {
	rules := r.result.Rules
	fees := "No fees"
	switch {
	case rules.HasFees() && len(rules.AssetFees) > 0:
		fees = "Fees set by asset"
	case rules.HasFees():
		fees = "A fee of " + basisPoints(rules.Fee) + " bp on each buy and sell"
	}
	schedule := "trading " + rules.Schedule.String()
	if periods, err := strconv.Atoi(rules.Schedule.String()); err == nil {
		schedule = "trading every " + strings.TrimPrefix(count(periods, "period"), "1 ")
	}
	delay := "no delay"
	if rules.Delay > 0 {
		delay = "a delay of " + count(rules.Delay, "period")
	}
	terms := []string{fees, schedule, delay}
	if r.result.Market.RiskFree != nil {
		terms = append(terms, "risk-free rates from a file")
	} else if r.run.RiskFree != 0 {
		terms = append(terms, "a risk-free rate of "+shortDecimal(100*r.run.RiskFree)+"% a year")
	}
	return strings.Join(terms, ", ") + "."
}
