package reports

import (
	"io"
	"maps"
	"os"
	"slices"
	"sync"

	"example.com/backtest/data"
	"example.com/backtest/engine"
)

// A WeightsFile writes weights.csv while a run goes on. Strategies run side by side, so each writes to a
// scratch file of its own, and [WeightsFile.Finish] joins them in order.
type WeightsFile struct {
	folder   *Folder
	calendar calendar
	out      io.WriteCloser

	mu    sync.Mutex
	parts map[int]weightsPart
	err   error
}

type weightsPart struct {
	rows    *CSVWriter
	scratch *os.File
}

// NewWeightsFile starts weights.csv. If it cannot, the first call of any watcher returns the error.
func NewWeightsFile(f *Folder, m *data.Market) *WeightsFile {
	w := &WeightsFile{folder: f, calendar: calendarOf(m), parts: map[int]weightsPart{}}
	if w.out, w.err = f.Create("weights.csv"); w.err == nil {
		header := NewCSVWriter(w.out)
		header.Text("strategy", w.calendar.heading(), "from_close")
		header.Text(m.Assets...)
		header.EndRow()
		w.err = header.Flush()
	}
	return w
}

// Watch is for [engine.Options].
func (w *WeightsFile) Watch(index int, label string) func(engine.Holding) error {
	rows, err := w.addPart(index)
	if err != nil {
		return func(engine.Holding) error { return err }
	}
	return func(h engine.Holding) error {
		rows.Text(label)
		rows.period(w.calendar, h.Close+1)
		rows.Int(h.Close)
		for _, weight := range h.Weights {
			rows.Float(weight)
		}
		rows.EndRow()
		if err := rows.Err(); err != nil {
			return w.folder.unwritable(err)
		}
		return nil
	}
}

func (w *WeightsFile) addPart(index int) (*CSVWriter, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err != nil {
		return nil, w.err
	}
	var part weightsPart
	if part.scratch, w.err = w.folder.createScratch(); w.err != nil {
		return nil, w.err
	}
	part.rows = NewCSVWriter(part.scratch)
	w.parts[index] = part
	return part.rows, nil
}

// Finish completes the file, once the run has ended.
func (w *WeightsFile) Finish() error {
	if w.err != nil {
		return w.err
	}
	for _, index := range slices.Sorted(maps.Keys(w.parts)) {
		if err := w.parts[index].moveTo(w.out); err != nil {
			return w.folder.unwritable(err)
		}
	}
	return w.out.Close()
}

func (p weightsPart) moveTo(out io.Writer) error {
	if err := p.rows.Flush(); err != nil {
		return err
	}
	if _, err := p.scratch.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if _, err := io.Copy(out, p.scratch); err != nil {
		return err
	}
	return p.scratch.Truncate(0) // to give the disk back before the next part is copied
}
