package reports

import (
	"example.com/backtest/data"
	"example.com/backtest/engine"
)

// A WeightsFile writes weights.csv while a run goes on.
type WeightsFile struct{ *streamedFile }

// NewWeightsFile starts weights.csv. If it cannot, the first call of any watcher returns the error.
func NewWeightsFile(f *Folder, m *data.Market) *WeightsFile {
	c := calendarOf(m)
	return &WeightsFile{newStreamedFile(f, "weights.csv", c, append([]string{"strategy", c.heading(), "from_close"}, m.Assets...))}
}

// Watch is for [engine.Options].
func (w *WeightsFile) Watch(index int, label string) func(engine.Holding) error {
	return w.watcher(index, func(rows *CSVWriter, h engine.Holding) error {
		rows.Text(label)
		rows.period(w.calendar, h.Close+1)
		rows.Int(h.Close)
		for _, weight := range h.Weights {
			rows.Float(weight)
		}
		rows.EndRow()
		return nil
	})
}
