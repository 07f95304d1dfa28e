package reports

import (
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/table"
)

// A runInfo is what the reports of a run and of a sweep both tell: the data, the rules and the command.
type runInfo struct {
	run    Run
	result *engine.Result
	basis  metrics.Basis
	calendar
	// The scored periods are those after the opening close.
	opening, periods int
	// caveats qualify the whole report.
	caveats []string
}

func newRunInfo(run Run) runInfo {
	m, opening := run.Result.Market, run.Result.Rules.ScoreFrom
	return runInfo{run, run.Result, metrics.NewBasis(m, opening, run.RiskFree), calendarOf(m), opening, m.Periods() - opening, nil}
}

func (r *runInfo) title(kind string) string {
	if r.run.Reading == nil || len(r.run.Reading.Inputs) == 0 {
		return kind
	}
	inputs := r.run.Reading.Inputs
	title := kind + " of " + text.Printable(filepath.Base(inputs[0].Name))
	if len(inputs) > 1 {
		title += " and " + text.Count(len(inputs)-1, "other file")
	}
	return title
}

// source is what a figure says of itself once it has left its page.
func (r *runInfo) source(kind string) string {
	return r.title(kind) + ": " + r.describeData() + " " + r.describeTerms()
}

func (r *runInfo) describeData() string {
	m := r.result.Market
	sentence := text.Count(len(m.Assets), "asset") + " over " + text.Count(r.periods, "period")
	if m.Times != nil {
		first := r.opening
		if m.Times[first].IsZero() {
			first++
		}
		sentence += fmt.Sprintf(", from %s to %s", r.closeName(first), r.closeName(m.Periods()))
	}
	if r.opening > 0 {
		sentence += ", after " + text.Count(r.opening, "period") + " of learning"
	}
	return sentence + "."
}

// circumstances returns what the run did that its command does not show.
func (r *runInfo) circumstances() (sentences []string) {
	if label := r.run.OpensFor; label != "" {
		sentences = append(sentences, fmt.Sprintf("All accounts open at %s, where %s first has a target.", r.result.Market.CloseName(r.opening), text.Printable(label)))
	}
	if h := r.result.Halts; h.Closes > 0 {
		sentences = append(sentences, describeHalts(h))
	}
	for _, s := range r.run.Strategies {
		if s.UnnamedExperts != nil {
			sentences = append(sentences, text.Printable(fmt.Sprintf("The experts of %s are %s.", s.Label, strings.Join(s.UnnamedExperts, ", "))))
		}
	}
	return sentences
}

func describeHalts(h engine.Halts) string {
	sentence := fmt.Sprintf("Halts kept %s from trading at %s", text.Count(h.Assets, "asset"), text.Count(h.Closes, "close"))
	if h.NoVolume > 0 {
		sentence += fmt.Sprintf(", %s for want of volume", text.Count(h.NoVolume, "asset"))
	}
	if h.Frozen > 0 {
		sentence += fmt.Sprintf("; at %d of those closes nothing could be traded", h.Frozen)
	}
	return sentence + "."
}

// describeSetting is describeTerms with the circumstances.
func (r *runInfo) describeSetting() string {
	return strings.Join(append([]string{r.describeTerms()}, r.circumstances()...), " ")
}

func (r *runInfo) describeTerms() string {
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
		schedule = "trading every " + strings.TrimPrefix(text.Count(periods, "period"), "1 ")
	}
	delay := "no delay"
	if rules.Delay > 0 {
		delay = "a delay of " + text.Count(rules.Delay, "period")
	}
	terms := []string{fees, schedule, delay}
	if r.result.Market.RiskFree != nil {
		terms = append(terms, "risk-free rates from a file")
	} else if r.run.RiskFree != 0 {
		terms = append(terms, "a risk-free rate of "+shortDecimal(100*r.run.RiskFree)+"% a year")
	}
	return strings.Join(append([]string{strings.Join(terms, ", ") + "."}, describeMandate(rules)...), " ")
}

// Style says what the terminal can show.
type Style struct{ Color bool }

func (r *runInfo) print(w io.Writer, style Style, figures, headline string, evidence []string) error {
	return printReport(w, style, r.describeData()+" "+r.describeSetting(), figures, headline, evidence)
}

func printReport(w io.Writer, style Style, lead, figures, headline string, evidence []string) error {
	wrap := func(line string) string { return table.Wrap(line, " ", table.Width) }
	lines := []string{wrap(lead), "", figures, "", table.Paint(style.Color, table.Bold, wrap(headline))}
	for _, sentence := range evidence {
		lines = append(lines, wrap(sentence))
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}
