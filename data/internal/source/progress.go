package source

import (
	"io"
	"sync/atomic"
)

// A tally adds what is written to it to a count of bytes.
type tally struct{ bytes *atomic.Int64 }

func (t tally) Write(b []byte) (int, error) {
	t.bytes.Add(int64(len(b)))
	return len(b), nil
}

// A talliedFile counts the bytes that are read from it.
type talliedFile struct {
	io.ReaderAt
	tally
}

func (f talliedFile) ReadAt(b []byte, offset int64) (int, error) {
	f.bytes.Add(int64(len(b)))
	return f.ReaderAt.ReadAt(b, offset)
}
