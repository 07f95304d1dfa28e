// Package solvereport shows the best constant-rebalanced portfolio in hindsight.
package solvereport

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"

	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
)

// A Report is the best constant-rebalanced portfolio of some assets.
type Report struct {
	Assets []string
	engine.BCRP
	LogWealth float64
	// Descent is empty unless stochastic gradient descent was run too.
	Descent []DescentStep
}

// A DescentStep measures the mean of the first Steps iterates of the descent. Suboptimality is how far that portfolio
// falls short of the best, in mean log growth from one trade to the next, and Bound is the theorem's bound on that.
type DescentStep struct {
	Steps                           int
	Suboptimality, Bound, LogWealth float64
}

// MarshalJSON gives the assets, their weights, the log wealth and the gap, in the manner of summary.json.
func (r *Report) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Assets    []string       `json:"assets"`
		Weights   []float64      `json:"weights"`
		LogWealth metrics.Number `json:"log_wealth"`
		Gap       metrics.Number `json:"gap"`
	}{r.Assets, r.Weights, metrics.NumberOf(r.LogWealth), metrics.NumberOf(r.Gap)})
}

// Print writes the weights other than zero, largest first, and then the final wealth.
func (r *Report) Print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "asset\tweight")
	for _, i := range r.Held() {
		fmt.Fprintf(w, "%s\t%.12f\n", text.Printable(r.Assets[i]), r.Weights[i])
	}
	fmt.Fprintf(w, "\nwealth\t%s\nlog wealth\t%v\n", metrics.Exp(r.LogWealth).Append(nil), r.LogWealth)
	if r.Certified {
		fmt.Fprintf(w, "certified gap\t%.2g\n", r.Gap)
	} else {
		fmt.Fprintln(w, "best found\tthere is no certificate, since the problem is not concave on these data")
	}
	if err := w.Flush(); err != nil || r.Descent == nil {
		return err
	}
	lines := "\nAveraged SGD, in log growth from one trade to the next. The bound is 1.5 G D / sqrt(steps).\n"
	lines += fmt.Sprintf("%10s  %13s  %10s  %s\n", "steps", "suboptimality", "bound", "wealth")
	for _, d := range r.Descent {
		lines += fmt.Sprintf("%10d  %13.4e  %10.4e  %s\n", d.Steps, d.Suboptimality, d.Bound, metrics.Wealth.Text(metrics.Exp(d.LogWealth)))
	}
	_, err := io.WriteString(out, lines)
	return err
}
