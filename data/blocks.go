package data

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
)

// blockSize keeps a block in the processor's cache between reading, hashing and parsing it.
const blockSize = 128 << 10

var blockBuffers = sync.Pool{New: func() any { return new([]byte) }}

// A blockReader cuts text into blocks of whole rows.
type blockReader struct {
	r        io.Reader
	rest     []byte // read, but not yet a whole row
	lines    int    // in the blocks so far
	size     int64
	macLines bool // lines end with a lone CR
	ended    bool
}

// next reads a block into the buffer, and returns a cursor on it and its number of lines, which is
// 0 at the end of the text.
func (b *blockReader) next(buffer *[]byte, leastLines int) (c cursor, lines int, err error) {
	text := (*buffer)[:0]
	text = append(text, b.rest...)
	cut := 0
	for lines < leastLines && !b.ended {
		if text, err = b.extend(text); err != nil {
			return c, 0, err
		}
		cut = b.lastRowEnd(text)
		lines = bytes.Count(text[:cut], []byte{'\n'})
		if len(text)-cut > MaxLineBytes || lines > 0 && bytes.IndexByte(text, '\n') > MaxLineBytes {
			return c, 0, fmt.Errorf("has a line longer than the limit of %d MiB", MaxLineBytes>>20)
		}
	}
	*buffer, b.rest = text, append(b.rest[:0], text[cut:]...)
	c = cursor{text: text[:cut], line: b.lines + 1}
	if b.lines += lines; b.lines > MaxLines {
		return c, 0, errTooManyLines()
	}
	return c, lines, nil
}

func errTooManyLines() error { return fmt.Errorf("more than the limit of %d lines", MaxLines) }

// extend appends more of the text, and at its end a line feed if that is missing.
func (b *blockReader) extend(text []byte) ([]byte, error) {
	start := len(text)
	more := max(blockSize-start, start)
	text = slices.Grow(text, more+1+slack)
	n, err := fill(b.r, text[start:start+more])
	if b.ended = errors.Is(err, io.EOF); err != nil && !b.ended {
		return nil, err
	}
	text = text[:start+n]
	if b.size += int64(n); b.size > MaxInputBytes {
		return nil, errTooManyBytes()
	}
	if b.lines == 0 && !b.macLines {
		sample := text[start:min(len(text), start+blockSize)]
		b.macLines = bytes.Count(sample, []byte{'\r'}) > 2*bytes.Count(sample, []byte{'\n'})+1
	}
	for i := start; b.macLines && i < len(text); i++ {
		if text[i] == '\r' {
			text[i] = '\n'
		}
	}
	if b.ended {
		text = bytes.TrimSuffix(text, []byte{0x1a}) // how DOS ends a file
		if len(text) > 0 && text[len(text)-1] != '\n' {
			text = append(text, '\n')
		}
	}
	return text, nil
}

// lastRowEnd returns the position after the last line feed that is outside quotes. A stray quote
// makes every later line seem quoted, so it looks back only a little way.
func (b *blockReader) lastRowEnd(text []byte) int {
	last := bytes.LastIndexByte(text, '\n') + 1
	if b.ended {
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

// countLines returns at least the number of lines in a file. The quick extra pass lets the table be
// made once, at its final size.
func countLines(file *io.SectionReader, jobs int) int {
	var lines, offset atomic.Int64
	together(min(jobs, int(file.Size()/(8*blockSize))), func() {
		buffer := blockBuffers.Get().(*[]byte)
		defer blockBuffers.Put(buffer)
		*buffer = slices.Grow((*buffer)[:0], blockSize+1+slack)
		for block := (*buffer)[:blockSize]; lines.Load() <= MaxLines; {
			n, err := file.ReadAt(block, offset.Add(blockSize)-blockSize)
			lines.Add(int64(bytes.Count(block[:n], []byte{'\n'})))
			if err != nil { // the real read reports it
				return
			}
		}
	})
	return int(lines.Load()) + 1
}

// together runs work on the caller's goroutine and on jobs-1 others, and waits for all.
func together(jobs int, work func()) {
	var others sync.WaitGroup
	for range jobs - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}
