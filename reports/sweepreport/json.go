package sweepreport

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"example.com/backtest/metrics"
	"example.com/backtest/reports/internal/provenance"
	"example.com/backtest/research"
)

// summaryHead is summary.json without its last key, "strategies", which holds a settingRecord for each setting.
type summaryHead struct {
	provenance.Envelope
	RankBy     string                    `json:"rank_by"`
	Winner     int                       `json:"winner"`
	Tested     string                    `json:"tested"`
	Validation map[string]metrics.Number `json:"validation"`
}

type settingRecord struct {
	Label   string                    `json:"label"`
	Metrics map[string]metrics.Number `json:"metrics"`
	Failure string                    `json:"failure,omitempty"`
}

func (r *Report) summaryHead() summaryHead {
	head := summaryHead{
		Envelope: provenance.BareEnvelope(), RankBy: r.sweep.Result.RankBy.String(), Winner: r.sweep.Result.Winner,
		Tested: "log_returns", Validation: map[string]metrics.Number{},
	}
	if r.sweep.Experiment.EarlierFormat == 1 {
		head.Tested = "mean_returns"
	}
	for _, s := range r.statistics() {
		head.Validation[s.name] = s.value
	}
	return head
}

// writeSummaryJSON writes the settings one at a time, a line for each, since there may be millions.
func (r *Report) writeSummaryJSON(ctx context.Context, out io.Writer) error {
	head, err := json.Marshal(r.summaryHead())
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(out, 64<<10)
	fmt.Fprintf(w, "%s\n,\"strategies\":[", bytes.TrimSuffix(head, []byte("}")))
	encoder := json.NewEncoder(w)
	columns := research.Columns()
	record := settingRecord{Metrics: map[string]metrics.Number{}}
	for setting := range r.sweep.Result.Scores {
		if setting > 0 {
			fmt.Fprint(w, ",")
		}
		record.Label, record.Failure = r.sweep.Label(setting), r.sweep.Result.Failure(setting)
		figures := r.sweep.Result.Figures(setting)
		for _, column := range columns {
			record.Metrics[column.Name] = column.Of(&figures)
		}
		if err := cmp.Or(encoder.Encode(record), ctx.Err()); err != nil {
			return err
		}
	}
	fmt.Fprintln(w, "]}")
	return w.Flush()
}
