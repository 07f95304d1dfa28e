package runreport

import (
	"context"
	"fmt"
	"io"
	"math"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/page"
	"example.com/backtest/reports/table"
	"example.com/backtest/research/diagnostics"
)

func (r *Report) writeSignals(_ context.Context, out io.Writer) error {
	w := table.NewCSV(out, "signal", "horizon", "ic", "ic_t_statistic",
		"quantile_1", "quantile_2", "quantile_3", "quantile_4", "quantile_5", "autocorrelation", "coverage")
	for _, s := range r.run.Signals {
		for _, h := range s.Horizons {
			w.Text(s.Name)
			for _, figure := range signalFigures(s, h) {
				w.Float(figure)
			}
			w.EndRow()
		}
	}
	return w.Flush()
}

func signalFigures(s *diagnostics.Signal, h diagnostics.Horizon) []float64 {
	figures := append([]float64{float64(h.Periods), h.IC, h.TStatistic}, h.Quantiles[:]...)
	return append(figures, s.Autocorrelation, s.Coverage)
}

func (r *Report) signalTable() page.Table {
	const excess = "The mean return ahead of this fifth of the assets by score, less the mean of all."
	p := page.Table{Subject: "Signal", Columns: []page.Column{
		{Title: "Periods\nahead", Definition: "The length of the return that the scores are set against."},
		{Title: "IC", Definition: "The information coefficient: the mean rank correlation between the scores and the returns ahead."},
		{Title: "t\nstatistic", Definition: "The IC over its standard error. Beyond 1.96 in size, it is unlikely to be noise."},
		{Title: "Lowest\nfifth", Definition: excess},
		{Title: "Second\nfifth", Definition: excess},
		{Title: "Middle\nfifth", Definition: excess},
		{Title: "Fourth\nfifth", Definition: excess},
		{Title: "Highest\nfifth", Definition: excess},
		{Title: "Auto-\ncorrelation", Definition: "The mean rank correlation with the last decision's scores."},
		{Title: "Coverage", Definition: "The mean share of the listed assets that have a score."},
	}}
	for _, s := range r.run.Signals {
		for _, h := range s.Horizons {
			cells := []page.Cell{page.Formatted("%.0f", float64(h.Periods)), page.Formatted("%.3f", h.IC), tCell(h.TStatistic)}
			for _, excess := range h.Quantiles {
				cells = append(cells, page.Formatted("%.2f%%", 100*excess))
			}
			cells = append(cells, page.Formatted("%.2f", s.Autocorrelation), page.CellOf(metrics.Percent, metrics.NumberOf(s.Coverage)))
			p.AddPlain(s.Name, cells)
		}
	}
	return p
}

func tCell(t float64) page.Cell {
	cell := page.Formatted("%g", t)
	cell.Text = wording.TStatistic(t)
	return cell
}

// describeSignals says of each signal whether it foretold returns over about the time for which the run holds them.
func (r *Report) describeSignals() (sentences []string) {
	const most = 5
	hasLeak := wording.DescribeLeaks(r.run.Signals) != ""
	for i, s := range r.run.Signals {
		if i == most {
			return append(sentences, "signals.csv has the other signals.")
		}
		h := s.Horizons[s.Held()]
		if s.Leak() != nil || hasLeak && !s.IsGiven || math.IsNaN(h.IC) { // a signal that is built on a leak has it too
			continue
		}
		var judgement string
		switch t := h.TStatistic; {
		case math.IsNaN(t):
			judgement = "has too few decisions to be tested on"
		case t > 1.96:
			judgement = "foretold"
		case t < -1.96:
			judgement = "pointed the wrong way for"
		default:
			judgement = "showed no clear link with"
		}
		sentence := fmt.Sprintf("The signal %s %s the returns of %s: its information coefficient (IC) is %.3f",
			text.Printable(s.Name), judgement, wording.PeriodsAhead(h.Periods), h.IC)
		if !math.IsNaN(h.TStatistic) {
			sentence += ", with a t statistic of " + wording.TStatistic(h.TStatistic)
		}
		sentences = append(sentences, sentence+".")
	}
	return sentences
}
