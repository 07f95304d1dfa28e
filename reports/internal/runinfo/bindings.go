package runinfo

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/engine/record"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/table"
)

// DescribeBindings says how often an outcome's limits were binding, the most often first.
func DescribeBindings(o *engine.Outcome) []string {
	if o == nil || len(o.Detail.Bindings) == 0 || !(o.Detail.Bindings[0].Share >= 0) {
		return nil
	}
	bindings := slices.Clone(o.Detail.Bindings)
	slices.SortStableFunc(bindings, func(a, b record.Binding) int { return cmp.Compare(b.Share, a.Share) })
	var parts []string
	for _, b := range bindings[:min(len(bindings), MostLimitsNamed)] {
		parts = append(parts, text.Name(b.Limit)+" "+wording.Figure(metrics.Percent, b.Share))
	}
	if more := len(bindings) - MostLimitsNamed; more > 0 {
		parts = append(parts, "and "+text.Count(more, "other")+" no more often")
	}
	return []string{fmt.Sprintf("How often each limit was binding, as a share of the orders of %s: %s.",
		text.Printable(o.Label), strings.Join(parts, ", "))}
}

// WriteBindings writes binding.csv.
func WriteBindings(out io.Writer, outcomes ...*engine.Outcome) error {
	w := table.NewCSV(out, "strategy", "limit", "share")
	for _, o := range outcomes {
		for _, b := range o.Detail.Bindings {
			w.Text(o.Label, b.Limit)
			w.Float(b.Share)
			w.EndRow()
		}
	}
	return w.Flush()
}
