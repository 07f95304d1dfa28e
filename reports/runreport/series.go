package runreport

import (
	"context"
	"io"
	"slices"
	"sync"

	"example.com/backtest/engine"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/table"
)

func (r *Report) writeWealth(ctx context.Context, out io.Writer) error {
	return r.writeSeries(ctx, out, func(w *table.CSV, wealth []metrics.Number) {
		for _, n := range wealth {
			w.Number(n)
		}
	})
}

func (r *Report) writeRegret(ctx context.Context, out io.Writer) error {
	return r.writeSeries(ctx, out, func(w *table.CSV, wealth []metrics.Number) {
		logs := make([]float64, 0, 32) // taken first, so that the processor can overlap them
		for _, n := range wealth {
			logs = append(logs, n.Log())
		}
		for _, own := range logs {
			w.Float(engine.Regret(logs[len(logs)-1], own))
		}
	})
}

// writeSeries writes a row for each period, whose cells follow from each strategy's wealth at its end.
// Formatting takes nearly all the time, so each core formats a chunk of rows, and these are written in order.
func (r *Report) writeSeries(ctx context.Context, out io.Writer, cells func(*table.CSV, []metrics.Number)) error {
	headings := []string{r.info.Heading}
	for _, row := range r.summary.Rows {
		headings = append(headings, row.Label)
	}
	if err := table.NewCSV(out, headings...).Flush(); err != nil {
		return err
	}
	const cellsPerChunk = 4096
	length := cellsPerChunk/len(r.result.Outcomes) + 1
	chunks := make([]table.CSV, parallel.Workers())
	var (
		mu     sync.Mutex                                                                     // guards the three below
		next   int                                                                            // the first period of the next chunk
		wealth = slices.Repeat([]metrics.Number{metrics.NumberOf(1)}, len(r.result.Outcomes)) // before that period
		last   = new(sync.WaitGroup)                                                          // done when the latest chunk is written
	)
	return parallel.For(ctx, (r.info.Periods+length-1)/length, func(_ context.Context, worker, _ int) error {
		mu.Lock()
		from, to := next, min(next+length, r.info.Periods)
		own := slices.Clone(wealth)
		for ; next < to; next++ {
			r.grow(wealth, next)
		}
		before := last
		last = new(sync.WaitGroup)
		last.Add(1)
		defer last.Done()
		mu.Unlock()

		w := chunks[worker] // a copy, so that neighbours share no cache line
		w.Grow(24 * cellsPerChunk)
		for t := from; t < to; t++ {
			r.grow(own, t)
			w.Verbatim(r.info.CloseName(r.info.Opening + t + 1))
			cells(&w, own)
			w.EndRow()
		}
		before.Wait()
		chunks[worker] = w
		return chunks[worker].MoveTo(out)
	})
}

// grow takes each strategy's wealth through a scored period, counted from 0.
func (r *Report) grow(wealth []metrics.Number, t int) {
	for i, outcome := range r.result.Outcomes {
		wealth[i].Multiply(outcome.Growth[t])
	}
}

func (r *Report) writeAnytimeRegret(_ context.Context, out io.Writer) error {
	w := table.NewCSV(out, r.info.Heading, "strategy", "regret", "bound")
	for k, period := range r.result.Checkpoints {
		for _, outcome := range r.result.Outcomes {
			if outcome.Hindsight {
				continue
			}
			w.Verbatim(r.info.CloseName(period))
			w.Text(outcome.Label)
			w.Float(outcome.Detail.AnytimeRegret[k])
			w.Float(outcome.Detail.AnytimeBound[k])
			w.EndRow()
		}
	}
	return w.Flush()
}
