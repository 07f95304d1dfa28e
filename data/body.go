package data

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
)

// A body reads the rows of a table, from the first that holds values.
type body struct {
	*plan
	mark Decimal

	// turn guards the rest, and the head's reader: goroutines read in turn and parse at once.
	turn   sync.Mutex
	store  store
	chunks []*chunk
	parsed int // records
	failed bool
}

func (b *body) newParser() *parser { return &parser{plan: b.plan, numbers: numberParser{mark: b.mark}} }

// nextChunk gives the parser room for the next rows, and reports whether there is any.
func (b *body) nextChunk(p *parser, rows int, err error) bool {
	c := &chunk{err: err}
	b.chunks = append(b.chunks, c)
	// This bounds the work on an endless file. The exact check comes once the market is built.
	if err == nil && b.asset == nil {
		c.err = checkSize(b.parsed-1, len(b.values))
	}
	const chunksPerCheck = 16
	if c.err == nil && len(b.chunks)%chunksPerCheck == 1 {
		c.err = checkMemory(b.bytesToFinish())
	}
	if b.failed = c.err != nil; !b.failed {
		p.begin(c, b.store.reserve(rows*len(b.values)), rows)
	}
	return !b.failed
}

// bytesToFinish estimates the further memory that it takes to make a table of the rows.
func (b *body) bytesToFinish() int {
	perRecord := 24 // its line, date and asset, joined from the chunks
	if b.date != nil && b.asset == nil {
		perRecord += 56 // and its date as an instant and a time
	}
	cells := max(b.store.expected-b.store.reserved, 0)
	if b.store.segments > 1 {
		cells += b.store.reserved
	}
	return perRecord*b.parsed + 8*cells
}

// readText parses the blocks of a text on up to jobs goroutines. lines bounds its length, or is 0.
func (b *body) readText(ctx context.Context, h *head, size int64, lines, jobs int) {
	// A row takes at least a byte per column, which keeps blank lines from reserving memory.
	mostRows := func(lines, size int) int { return min(lines, size/len(b.columns)+1) }
	if lines > 0 {
		b.store.expected = min(mostRows(lines, int(size))+int(size/blockSize)+1, MaxCells/max(len(b.values), 1)) * len(b.values)
	}
	first := h.first
	first.at, first.line = b.sample[0].offset, b.sample[0].line
	if h.blocks.ended {
		jobs = 1
	}
	together(jobs, func() {
		p, buffer := b.newParser(), blockBuffers.Get().(*[]byte)
		defer blockBuffers.Put(buffer)
		for {
			b.turn.Lock()
			c, lines, err := first, 0, ctx.Err()
			if len(b.chunks) == 0 {
				lines = bytes.Count(c.text[c.at:], []byte{'\n'})
			} else if err == nil && !b.failed {
				c, lines, err = h.blocks.next(buffer, 1)
				c.separator = first.separator
			}
			more := !b.failed && (lines > 0 || err != nil) && b.nextChunk(p, mostRows(lines, len(c.text)), err)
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

func (b *body) readSheet(ctx context.Context, h *head) {
	rows := max(blockSize/8/len(b.columns), 1)
	if h.sheet.Rows > 0 && h.sheet.Rows <= MaxCells/len(b.columns) {
		b.store.expected = (h.sheet.Rows + rows) * len(b.values)
	}
	p, left := b.newParser(), 0
	add := func(cells []Cell, line int, err error) bool {
		if err == nil && line > MaxLines {
			err = errTooManyLines()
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
	for _, row := range h.rows[len(b.above):] {
		if !add(row.raw, row.line, nil) {
			return
		}
	}
	for line := h.lines + 1; ; line++ {
		cells, err := h.sheet.Next()
		if errors.Is(err, io.EOF) || !add(cells, line, err) {
			return
		}
	}
}
