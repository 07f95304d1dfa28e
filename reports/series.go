package reports

import (
	"context"
	"io"
	"runtime"
	"slices"
	"sync"

	"example.com/backtest/engine"
	"example.com/backtest/metrics"
)

func (r *Report) writeWealth(ctx context.Context, out io.Writer) error {
	return r.writeSeries(ctx, out, func(w *CSVWriter, wealth []metrics.Number) {
		for _, n := range wealth {
			w.Number(n)
		}
	})
}

func (r *Report) writeRegret(ctx context.Context, out io.Writer) error {
	return r.writeSeries(ctx, out, func(w *CSVWriter, wealth []metrics.Number) {
		best := wealth[len(wealth)-1].Log()
		for _, n := range wealth {
			w.Float(engine.Regret(best, n.Log()))
		}
	})
}

// writeSeries writes a row for each period, whose cells follow from each strategy's wealth at its end.
// Formatting takes nearly all the time, so stretches of rows are formatted side by side.
func (r *Report) writeSeries(ctx context.Context, out io.Writer, cells func(*CSVWriter, []metrics.Number)) error {
	header := NewCSVWriter(out)
	header.Text(r.calendar.heading())
	for _, row := range r.table.Rows {
		header.Text(row.Label)
	}
	header.EndRow()
	if err := header.Flush(); err != nil {
		return err
	}

	const cellsPerStretch, maxStretches = 4096, 16
	type stretch struct {
		CSVWriter
		sync.WaitGroup
	}
	ring := make([]stretch, min(runtime.GOMAXPROCS(0), maxStretches))
	wealth := slices.Repeat([]metrics.Number{metrics.NumberOf(1)}, len(r.result.Outcomes))
	length := cellsPerStretch/len(wealth) + 1
	// The last turn of the ring only collects.
	for i := 0; (i-len(ring))*length < r.periods; i++ {
		s := &ring[i%len(ring)]
		s.Wait()
		if _, err := out.Write(s.buffer); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		s.buffer = slices.Grow(s.buffer[:0], 24*cellsPerStretch)
		from, to, own := i*length, min((i+1)*length, r.periods), slices.Clone(wealth)
		s.Go(func() {
			w := s.CSVWriter // a copy, so that neighbours share no cache line
			for t := from; t < to; t++ {
				r.grow(own, t)
				w.period(r.calendar, r.opening+t+1)
				cells(&w, own)
				w.EndRow()
			}
			s.CSVWriter = w
		})
		for t := from; t < to; t++ {
			r.grow(wealth, t)
		}
	}
	return nil
}

// grow takes each strategy's wealth through a scored period, counted from 0.
func (r *Report) grow(wealth []metrics.Number, t int) {
	for i, outcome := range r.result.Outcomes {
		wealth[i].Multiply(outcome.Growth[t])
	}
}

func (r *Report) writeAnytimeRegret(_ context.Context, out io.Writer) error {
	w := NewCSVWriter(out)
	w.Text(r.calendar.heading(), "strategy", "regret", "bound")
	w.EndRow()
	for k, period := range r.result.Checkpoints {
		for _, outcome := range r.result.Outcomes {
			if outcome.Hindsight {
				continue
			}
			w.period(r.calendar, period)
			w.Text(outcome.Label)
			w.Float(outcome.Detail.AnytimeRegret[k])
			w.Float(outcome.Detail.AnytimeBound[k])
			w.EndRow()
		}
	}
	return w.Flush()
}
