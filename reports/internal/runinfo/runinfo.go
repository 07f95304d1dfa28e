// Package runinfo tells what the reports of a run and of a sweep have in common: the data, their calendar, the terms
// of trading, the limits that were binding, and run.json.
package runinfo

import (
	"fmt"
	"path/filepath"
	"strings"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports"
	"example.com/backtest/reports/internal/provenance"
	"example.com/backtest/reports/page"
)

// A Run is what a run or a sweep was played on, and how. Only Result is required.
type Run struct {
	Result     *engine.Result
	Reading    *data.Reading
	RiskFree   float64
	Provenance reports.Provenance
	Strategies []reports.StrategyInfo
	// OpensFor is the label of the strategy whose first target the accounts waited for, if they did.
	OpensFor string
	// Caveats are sentences that qualify the whole report.
	Caveats []string
}

// An Info is a Run with its scored periods and their names.
type Info struct {
	Run
	Calendar
	Basis metrics.Basis
	// Opening is the close at which the accounts open. Periods counts the scored periods, which follow it.
	Opening, Periods int
}

// New describes a run.
func New(run Run) *Info {
	m, opening := run.Result.Market, run.Result.Rules.ScoreFrom
	return &Info{
		Run: run, Calendar: CalendarOf(m), Basis: metrics.NewBasis(m, opening, run.RiskFree),
		Opening: opening, Periods: m.Periods() - opening,
	}
}

// Frame returns a page's frame with its title, data, terms and foot. The kind, such as Sweep, starts the title.
func (r *Info) Frame(kind string, columns []metrics.Metric) page.Frame {
	f := provenance.Frame(r.Provenance, columns)
	f.Title = r.title(kind)
	f.Data = r.DescribeData()
	f.Terms = r.termsAndCircumstances()
	var inputs []data.Input
	if r.Reading != nil {
		inputs = r.Reading.Inputs
		for _, line := range r.Reading.Lines() {
			f.Reading = append(f.Reading, text.Printable(line))
		}
	}
	provenance.AddInputs(&f, inputs, r.Strategies)
	return f
}

// Introduction returns the sentences above the terminal's table.
func (r *Info) Introduction() string { return r.DescribeData() + " " + r.termsAndCircumstances() }

func (r *Info) title(kind string) string {
	if r.Reading == nil || len(r.Reading.Inputs) == 0 {
		return kind
	}
	inputs := r.Reading.Inputs
	title := kind + " of " + text.Printable(filepath.Base(inputs[0].Name))
	if len(inputs) > 1 {
		title += " and " + text.Count(len(inputs)-1, "other file")
	}
	return title
}

// Source returns the caption that identifies a figure outside its page.
func (r *Info) Source(kind string) string {
	return r.title(kind) + ": " + r.DescribeData() + " " + r.DescribeTerms()
}

// DescribeData says how many assets and periods were scored, and when.
func (r *Info) DescribeData() string {
	m := r.Result.Market
	sentence := text.Count(len(m.Assets), "asset") + " over " + text.Count(r.Periods, "period")
	if m.Times != nil {
		sentence += ", from " + r.Span()
	}
	if r.Opening > 0 {
		sentence += ", after " + text.Count(r.Opening, "period") + " of learning"
	}
	return sentence + "."
}

// Span gives the dates between which the accounts were open, or else the numbers of the scored periods.
func (r *Info) Span() string {
	m, first := r.Result.Market, r.Opening
	if m.Times == nil {
		return "periods " + r.CloseName(first+1) + " to " + r.CloseName(m.Periods())
	}
	if m.Times[first].IsZero() {
		first++
	}
	return r.CloseName(first) + " to " + r.CloseName(m.Periods())
}

// Circumstances returns what the run did that its command does not show.
func (r *Info) Circumstances() (sentences []string) {
	if label := r.OpensFor; label != "" {
		sentences = append(sentences, fmt.Sprintf("All accounts open at %s, where %s first has a target.",
			r.Result.Market.CloseName(r.Opening), text.Printable(label)))
	}
	if h := r.Result.Halts; h.Closes > 0 {
		sentences = append(sentences, describeHalts(h))
	}
	for _, s := range r.Strategies {
		if s.UnnamedExperts != nil {
			experts := strings.Join(s.UnnamedExperts, ", ")
			sentences = append(sentences, text.Printable(fmt.Sprintf("The experts of %s are %s.", s.Label, experts)))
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
