package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/cells"
	"example.com/backtest/internal/parallel"
)

// BlockSize keeps a block in the processor's cache between reading, hashing and parsing it.
const BlockSize = 128 << 10

// unpackedBlockSize is the block size for compressed text, which takes longer to unpack than to parse. The cores take
// turns to unpack, and each turn has the fixed cost of waking a core.
const unpackedBlockSize = 1 << 20

// BlockBuffers holds a *[]byte for each block that is being read.
var BlockBuffers = sync.Pool{New: func() any { return new([]byte) }}

// A BlockReader cuts text into blocks of whole rows.
type BlockReader struct {
	source   *Source
	rest     []byte // read, but not yet a whole row
	lines    int    // in the blocks so far
	size     int64
	macLines bool // lines end with a lone CR
	Ended    bool
	// Unended is the last line, once it is read, if it had no line end.
	Unended []byte
}

// Blocks returns a reader of the text.
func (s *Source) Blocks() *BlockReader { return &BlockReader{source: s} }

// Next reads a block into the buffer, and returns a cursor on it and its number of lines, which is
// 0 at the end of the text.
func (b *BlockReader) Next(buffer *[]byte, leastLines int) (c cells.Cursor, lines int, err error) {
	text := (*buffer)[:0]
	text = append(text, b.rest...)
	cut := 0
	for lines < leastLines && !b.Ended {
		if text, err = b.extend(text); err != nil {
			return c, 0, err
		}
		cut = b.lastRowEnd(text)
		lines = bytes.Count(text[:cut], []byte{'\n'})
		if len(text)-cut > capacity.MaxLineBytes || lines > 0 && bytes.IndexByte(text, '\n') > capacity.MaxLineBytes {
			return c, 0, fmt.Errorf("has a line longer than the limit of %d MiB", capacity.MaxLineBytes>>20)
		}
	}
	*buffer, b.rest = text, append(b.rest[:0], text[cut:]...)
	c = cells.Cursor{Text: text[:cut], Line: b.lines + 1}
	b.lines += lines
	if b.lines > capacity.MaxLines {
		return c, 0, ErrTooManyLines()
	}
	return c, lines, nil
}

// Lines counts the lines in the blocks so far.
func (b *BlockReader) Lines() int { return b.lines }

// ErrTooManyLines refuses a file past the limit.
func ErrTooManyLines() error { return fmt.Errorf("more than the limit of %d lines", capacity.MaxLines) }

// extend appends more of the text, and at its end a line feed if that is missing.
func (b *BlockReader) extend(text []byte) ([]byte, error) {
	start := len(text)
	more := max(BlockSize-start, start)
	if b.source.Plain == nil {
		more = max(more, int(min(b.size, unpackedBlockSize)))
	}
	text = slices.Grow(text, more+1+cells.Slack)
	n, err := fill(b.source.Text, text[start:start+more])
	b.Ended = errors.Is(err, io.EOF)
	if err != nil && !b.Ended {
		return nil, err
	}
	text = text[:start+n]
	b.size += int64(n)
	if b.size > capacity.MaxInputBytes {
		return nil, errTooManyBytes()
	}
	if b.lines == 0 && !b.macLines {
		sample := text[start:min(len(text), start+BlockSize)]
		b.macLines = bytes.Count(sample, []byte{'\r'}) > 2*bytes.Count(sample, []byte{'\n'})+1
	}
	for i := start; b.macLines && i < len(text); i++ {
		if text[i] == '\r' {
			text[i] = '\n'
		}
	}
	if b.Ended {
		text = bytes.TrimSuffix(text, []byte{0x1a}) // how DOS ends a file
		if len(text) > 0 && text[len(text)-1] != '\n' {
			b.Unended = bytes.Clone(text[bytes.LastIndexByte(text, '\n')+1:])
			text = append(text, '\n')
		}
	}
	return text, nil
}

// lastRowEnd returns the position after the last line feed that is outside quotes. A stray quote
// makes every later line seem quoted, so it looks back only a little way.
func (b *BlockReader) lastRowEnd(text []byte) int {
	last := bytes.LastIndexByte(text, '\n') + 1
	if b.Ended {
		return last
	}
	quotes := bytes.Count(text[:last], []byte{'"'})
	end := last
	for tries := 0; quotes%2 == 1 && tries < 100; tries++ {
		start := bytes.LastIndexByte(text[:end-1], '\n') + 1
		quotes, end = quotes-bytes.Count(text[start:end], []byte{'"'}), start
	}
	if quotes%2 == 1 || end == 0 {
		return last
	}
	return end
}

// CountLines returns an upper bound on the number of lines in a file. This quick extra pass lets the table be
// allocated once, at its final size.
func CountLines(file *io.SectionReader, workers int) int {
	var lines, offset atomic.Int64
	parallel.Each(min(workers, max(int(file.Size()/(8*BlockSize)), 1)), func(int) {
		buffer := BlockBuffers.Get().(*[]byte)
		defer BlockBuffers.Put(buffer)
		*buffer = slices.Grow((*buffer)[:0], BlockSize+1+cells.Slack)
		for block := (*buffer)[:BlockSize]; lines.Load() <= capacity.MaxLines; {
			n, err := file.ReadAt(block, offset.Add(BlockSize)-BlockSize)
			lines.Add(int64(bytes.Count(block[:n], []byte{'\n'})))
			if err != nil { // the real read reports it
				return
			}
		}
	})
	return int(lines.Load()) + 1
}
