package reports

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"

	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
)

// A Solution is the best constant-rebalanced portfolio of some assets.
type Solution struct {
	Assets []string
	engine.BCRP
	LogWealth float64
	// Descent is empty unless stochastic gradient descent was run too.
	Descent []DescentStep
}

// A DescentStep is how near the mean of some steps came, in log growth from one trade to the next.
type DescentStep struct {
	Steps                           int
	Suboptimality, Bound, LogWealth float64
}

// MarshalJSON gives the assets, their weights, the log wealth and the gap, in the manner of summary.json.
func (s *Solution) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Assets    []string       `json:"assets"`
		Weights   []float64      `json:"weights"`
		LogWealth metrics.Number `json:"log_wealth"`
		Gap       metrics.Number `json:"gap"`
	}{s.Assets, s.Weights, metrics.NumberOf(s.LogWealth), metrics.NumberOf(s.Gap)})
}

// Print writes the weights above zero, largest first, and what they make.
func (s *Solution) Print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "asset\tweight")
	for _, i := range s.Held() {
		fmt.Fprintf(w, "%s\t%.12f\n", text.Printable(s.Assets[i]), s.Weights[i])
	}
	fmt.Fprintf(w, "\nwealth\t%s\nlog wealth\t%v\n", metrics.Exp(s.LogWealth).Append(nil), s.LogWealth)
	if s.Certified {
		fmt.Fprintf(w, "certified gap\t%.2g\n", s.Gap)
	} else {
		fmt.Fprintln(w, "best found\tthere is no certificate, since the problem is not concave on these data")
	}
	if err := w.Flush(); err != nil || s.Descent == nil {
		return err
	}
	lines := fmt.Sprintf("\nAveraged SGD, in log growth from one trade to the next. The bound is 1.5 G D / sqrt(steps).\n%10s  %13s  %10s  %s\n", "steps", "suboptimality", "bound", "wealth")
	for _, d := range s.Descent {
		lines += fmt.Sprintf("%10d  %13.4e  %10.4e  %s\n", d.Steps, d.Suboptimality, d.Bound, metrics.Wealth.Text(metrics.Exp(d.LogWealth)))
	}
	_, err := io.WriteString(out, lines)
	return err
}
