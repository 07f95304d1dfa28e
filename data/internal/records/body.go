package records

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/cells"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/internal/parallel"
)

// A body reads the rows of a table, from the first that holds values.
type body struct {
	*layout.Plan
	mark cells.Decimal

	// turn guards the fields below it and the head's reader. Goroutines take turns to read, and parse concurrently.
	turn sync.Mutex
	// expected is the number of records to come, or 0 if that is not known.
	expected int
	stores
	reserved int // records
	chunks   []*chunk
	parsed   int // records
	failed   bool
}

// stores hold the fields of the chunks' records.
type stores struct {
	values        store[float64]
	dates, assets store[int32]
	stamps        store[dates.Stamp]
}

func (b *body) newParser() *parser {
	return &parser{Plan: b.Plan, numbers: cells.NumberParser{Mark: b.mark}}
}

// nextChunk gives the parser room for the next rows, and reports whether there is any.
func (b *body) nextChunk(p *parser, rows int, err error) bool {
	c := &chunk{err: err}
	b.chunks = append(b.chunks, c)
	// This bounds the work on an endless file. The exact check comes once the market is built.
	if err == nil && b.Asset == nil {
		c.err = capacity.CheckSize(b.parsed-1, len(b.Values))
	} else if err == nil {
		c.err = capacity.CheckSize(len(p.stampKeys.Keys)-1, 1)
	}
	const chunksPerCheck = 16
	if c.err == nil && len(b.chunks)%chunksPerCheck == 1 {
		c.err = capacity.CheckMemory(b.bytesToFinish())
	}
	b.failed = c.err != nil
	if b.failed {
		return false
	}
	p.chunk, c.parser = c, p
	c.values, b.reserved = b.values.reserve(rows*len(b.Values), b.expected*len(b.Values)), b.reserved+rows
	if b.Asset != nil {
		c.dates, c.assets = b.dates.reserve(rows, b.expected), b.assets.reserve(rows, b.expected)
	} else if b.Date != nil {
		c.stamps = b.stamps.reserve(rows, b.expected)
	}
	return true
}

// bytesToFinish estimates the further memory that it takes to make a table of the rows.
func (b *body) bytesToFinish() int {
	// later is the bytes per record still to be allocated: in a long table, one value in the grid.
	records, later := max(b.expected-b.reserved, 0), 8
	if b.values.segments > 1 {
		records += b.reserved
	}
	if b.Date != nil && b.Asset == nil {
		later = 56 // its date as an instant and a time
	}
	const keys = 12 // a record's date and asset
	return later*b.parsed + (keys+8*len(b.Values))*records
}

// readText parses the blocks of a text on up to workers goroutines. lines bounds its length, or is 0.
func (b *body) readText(ctx context.Context, h *layout.Head, size int64, lines, workers int) {
	// A row takes at least a byte per column, which keeps blank lines from reserving memory.
	mostRows := func(lines, size int) int { return min(lines, size/len(b.Columns)+1) }
	if lines > 0 {
		b.expected = min(mostRows(lines, int(size))+int(size/source.BlockSize)+1, capacity.MaxValues/max(len(b.Values), 1))
	}
	first := h.First
	first.At, first.Line = b.Sample[0].Offset, b.Sample[0].Line
	if h.Blocks.Ended {
		workers = 1
	}
	parallel.Each(workers, func(int) {
		p, buffer := b.newParser(), source.BlockBuffers.Get().(*[]byte)
		defer source.BlockBuffers.Put(buffer)
		for {
			b.turn.Lock()
			c := first
			lines := 0
			err := ctx.Err()
			if len(b.chunks) == 0 {
				lines = bytes.Count(c.Text[c.At:], []byte{'\n'})
			} else if err == nil && !b.failed {
				c, lines, err = h.Blocks.Next(buffer, 1)
				c.Separator = first.Separator
			}
			more := !b.failed && (lines > 0 || err != nil) && b.nextChunk(p, mostRows(lines, len(c.Text)), err)
			b.turn.Unlock()
			if !more {
				return
			}
			p.parseText(c)
			b.turn.Lock()
			b.failed, b.parsed = b.failed || p.err != nil, b.parsed+p.lines.count
			b.turn.Unlock()
		}
	})
}

func (b *body) readSheet(ctx context.Context, h *layout.Head) {
	rows := max(source.BlockSize/8/len(b.Columns), 1)
	if h.Sheet.Rows > 0 && h.Sheet.Rows <= capacity.MaxValues/len(b.Columns) {
		b.expected = h.Sheet.Rows + rows
	}
	p, next := b.newParser(), h.RowsFrom(len(b.Above))
	for p.chunk == nil || p.err == nil {
		cells, line, err := next()
		if errors.Is(err, io.EOF) {
			return
		} else if err == nil && line > capacity.MaxLines {
			err = source.ErrTooManyLines()
		}
		needsChunk := p.chunk == nil || p.lines.count == rows || err != nil
		if needsChunk && !b.nextChunk(p, rows, cmp.Or(err, ctx.Err())) {
			return
		}
		before := p.lines.count
		p.parseCells(cells, line)
		b.parsed += p.lines.count - before
	}
}
