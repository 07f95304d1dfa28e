package runreport

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"sync"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/ledger"
	"example.com/backtest/reports/internal/orders"
	"example.com/backtest/reports/internal/runinfo"
	"example.com/backtest/reports/output"
	"example.com/backtest/reports/table"
)

// The files that are written while a run goes on.
const (
	WeightsFile = "weights.csv"
	TradesFile  = "trades.csv"
)

// A Stream is a CSV file that is written while a run goes on. Strategies run side by side, so each writes
// to a scratch file of its own, and Finish joins them in order.
type Stream struct {
	folder *output.Folder
	out    io.WriteCloser
	// rows returns what writes a strategy's rows.
	rows func(w *table.CSV, label string) func(engine.Holding) error

	mu    sync.Mutex
	parts map[int]streamPart
	notes []string
}

type streamPart struct {
	*table.CSV
	scratch *os.File
}

// StreamWeights starts weights.csv.
func StreamWeights(f *output.Folder, m *data.Market) (*Stream, error) {
	c := runinfo.CalendarOf(m)
	s := &Stream{rows: func(w *table.CSV, label string) func(engine.Holding) error {
		return func(h engine.Holding) error {
			w.Text(label)
			w.Verbatim(c.CloseName(h.Close + 1))
			w.Verbatim(strconv.Itoa(m.FirstClose + h.Close))
			for _, weight := range h.Weights {
				w.Float(weight)
			}
			w.EndRow()
			return nil
		}
	}}
	return s, s.start(f, WeightsFile, append([]string{"strategy", c.Heading, "from_close"}, m.Assets...))
}

// StreamTrades starts trades.csv: the weights of all but the hindsight benchmarks, traded in whole lots.
func StreamTrades(f *output.Folder, m *data.Market, terms ledger.Terms) (*Stream, error) {
	opened, err := ledger.Open(m, terms)
	if err != nil {
		return nil, err
	}
	c := runinfo.CalendarOf(m)
	when := "date"
	if m.Times == nil {
		when = "close"
	}
	names := make([]string, 0, len(m.Assets)+1) // as cells, from the interest on
	for asset := ledger.Interest; asset < len(m.Assets); asset++ {
		names = append(names, table.CSVText(ledger.Order{Asset: asset}.Name(m)))
	}
	s := &Stream{}
	s.rows = func(w *table.CSV, label string) func(engine.Holding) error {
		account, _ := ledger.Open(m, terms) // the same call succeeded above
		// No one could have placed the orders of a hindsight benchmark.
		hindsight := label == engine.BCRPLabel || label == engine.BestStockLabel || label == engine.BestSwitchingLabel
		return func(h engine.Holding) error {
			// A ruined run holds nothing from then on, so the ledger closes its positions without waiting for a trade.
			closesOut := account.HasLeveredPositions() && engine.ExposureOf(h.Weights) == engine.Exposure{}
			if hindsight || !h.Traded && !closesOut {
				return nil
			}
			wasRuined := account.Ruined()
			placed, err := account.Book(h.Close, h.Weights)
			if account.Ruined() && !wasRuined {
				s.note(fmt.Sprintf("Note: in %s the account of %s is worth nothing at %s, so it closes its positions and stops trading",
					TradesFile, text.Printable(label), m.CloseName(h.Close)))
			}
			start := table.CSVText(label) + "," + c.CloseName(h.Close)
			for i := range placed {
				o := &placed[i]
				w.Verbatim(start)
				w.Verbatim(names[o.Asset-ledger.Interest])
				orders.EndRow(w, account, o, o.Shares, o.Price)
			}
			return err
		}
	}
	return s, s.start(f, TradesFile, orders.Headings(opened, "strategy", when, "asset", "shares", "price"))
}

func (s *Stream) start(f *output.Folder, name string, headings []string) error {
	out, err := f.Create(name)
	if err != nil {
		return err
	}
	s.folder = f
	s.out = out
	s.parts = map[int]streamPart{}
	return table.NewCSV(s.out, headings...).Flush()
}

// Watch is the function of that name in [hindsight.Options]. It returns what writes the rows of one strategy.
func (s *Stream) Watch(index int, label string) func(engine.Holding) error {
	scratch, err := s.folder.Scratch()
	if err != nil {
		return func(engine.Holding) error { return err }
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	w := table.NewCSV(scratch)
	s.parts[index] = streamPart{w, scratch}
	write := s.rows(w, label)
	return func(h engine.Holding) error {
		err := write(h)
		if w.Err() != nil {
			return s.folder.Unwritable(w.Err())
		}
		return err
	}
}

func (s *Stream) note(line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notes = append(s.notes, line)
}

// Notes returns what the user should know of the file, once the run has ended.
func (s *Stream) Notes() []string { return slices.Sorted(slices.Values(s.notes)) }

// Finish completes the file, once the run has ended.
func (s *Stream) Finish() error {
	for _, index := range slices.Sorted(maps.Keys(s.parts)) {
		part := s.parts[index]
		flushErr := part.Flush()
		_, err := io.Copy(s.out, io.NewSectionReader(part.scratch, 0, math.MaxInt64))
		// Truncating gives the disk back before the next part is copied.
		if err := cmp.Or(flushErr, err, part.scratch.Truncate(0)); err != nil {
			return s.folder.Unwritable(err)
		}
	}
	return s.out.Close()
}
