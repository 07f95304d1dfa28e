package reports

import (
	"io"
	"maps"
	"os"
	"slices"
	"sync"

	"example.com/backtest/engine"
)

// A streamedFile is a CSV file that is written while a run goes on. Strategies run side by side, so each
// writes to a scratch file of its own, and Finish joins them in order.
type streamedFile struct {
	folder   *Folder
	calendar calendar
	out      io.WriteCloser

	mu    sync.Mutex
	parts map[int]streamedPart
	err   error
}

type streamedPart struct {
	rows    *CSVWriter
	scratch *os.File
}

func newStreamedFile(f *Folder, name string, c calendar, headings []string) *streamedFile {
	w := &streamedFile{folder: f, calendar: c, parts: map[int]streamedPart{}}
	if w.out, w.err = f.Create(name); w.err == nil {
		header := NewCSVWriter(w.out)
		header.Text(headings...)
		header.EndRow()
		w.err = header.Flush()
	}
	return w
}

// watcher returns a watcher that writes one strategy's rows. Its first call returns any error so far.
func (w *streamedFile) watcher(index int, write func(*CSVWriter, engine.Holding) error) func(engine.Holding) error {
	rows, err := w.addPart(index)
	if err != nil {
		return func(engine.Holding) error { return err }
	}
	return func(h engine.Holding) error {
		err := write(rows, h)
		if rows.Err() != nil {
			return w.folder.unwritable(rows.Err())
		}
		return err
	}
}

func (w *streamedFile) addPart(index int) (*CSVWriter, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err != nil {
		return nil, w.err
	}
	var part streamedPart
	if part.scratch, w.err = w.folder.createScratch(); w.err != nil {
		return nil, w.err
	}
	part.rows = NewCSVWriter(part.scratch)
	w.parts[index] = part
	return part.rows, nil
}

// Finish completes the file, once the run has ended.
func (w *streamedFile) Finish() error {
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

func (p streamedPart) moveTo(out io.Writer) error {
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
