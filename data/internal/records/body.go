package records

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/cells"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/limits"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/internal/parallel"
)

// A body reads the rows of a table, from the first that holds values.
type body struct {
	*layout.Plan
	mark cells.Decimal

	// turn guards the rest, and the head's reader: goroutines read in turn and parse at once.
	turn   sync.Mutex
	store  store
	chunks []*chunk
	parsed int // records
	failed bool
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
		c.err = limits.CheckSize(b.parsed-1, len(b.Values))
	}
	const chunksPerCheck = 16
	if c.err == nil && len(b.chunks)%chunksPerCheck == 1 {
		c.err = limits.CheckMemory(b.bytesToFinish())
	}
	if b.failed = c.err != nil; !b.failed {
		p.begin(c, b.store.reserve(rows*len(b.Values)), rows)
	}
	return !b.failed
}

// bytesToFinish estimates the further memory that it takes to make a table of the rows.
func (b *body) bytesToFinish() int {
	perRecord := 24 // its line, date and asset, joined from the chunks
	if b.Date != nil && b.Asset == nil {
		perRecord += 56 // and its date as an instant and a time
	}
	cells := max(b.store.expected-b.store.reserved, 0)
	if b.store.segments > 1 {
		cells += b.store.reserved
	}
	return perRecord*b.parsed + 8*cells
}

// readText parses the blocks of a text on up to workers goroutines. lines bounds its length, or is 0.
func (b *body) readText(ctx context.Context, h *layout.Head, size int64, lines, workers int) {
	// A row takes at least a byte per column, which keeps blank lines from reserving memory.
	mostRows := func(lines, size int) int { return min(lines, size/len(b.Columns)+1) }
	if lines > 0 {
		b.store.expected = min(mostRows(lines, int(size))+int(size/source.BlockSize)+1, limits.MaxCells/max(len(b.Values), 1)) * len(b.Values)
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
			c, lines, err := first, 0, ctx.Err()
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
			b.failed, b.parsed = b.failed || p.err != nil, b.parsed+len(p.lines)
			b.turn.Unlock()
		}
	})
}

func (b *body) readSheet(ctx context.Context, h *layout.Head) {
	rows := max(source.BlockSize/8/len(b.Columns), 1)
	if h.Sheet.Rows > 0 && h.Sheet.Rows <= limits.MaxCells/len(b.Columns) {
		b.store.expected = (h.Sheet.Rows + rows) * len(b.Values)
	}
	p, left := b.newParser(), 0
	add := func(cells []format.Cell, line int, err error) bool {
		if err == nil && line > limits.MaxLines {
			err = source.ErrTooManyLines()
		}
		if left == 0 || err != nil {
			if err == nil {
				err = ctx.Err()
			}
			if left = rows; !b.nextChunk(p, rows, err) {
				return false
			}
		}
		before := len(p.lines)
		p.parseCells(cells, line)
		added := len(p.lines) - before
		left, b.parsed = left-added, b.parsed+added
		return p.err == nil
	}
	for _, row := range h.Rows[len(b.Above):] {
		if !add(row.Raw, row.Line, nil) {
			return
		}
	}
	for line := h.Lines + 1; ; line++ {
		cells, err := h.Sheet.Next()
		if errors.Is(err, io.EOF) || !add(cells, line, err) {
			return
		}
	}
}
