package console

import (
	"cmp"
	"io"
	"os"
	"sync"
	"sync/atomic"
)

// A Gate passes writes on, one at a time, until it is closed.
type Gate struct {
	mu              sync.Mutex
	w               io.Writer
	closed, midLine atomic.Bool
}

// NewGate returns an open gate to a writer, which may be nil.
func NewGate(w io.Writer) *Gate { return &Gate{w: cmp.Or(w, io.Discard)} }

func (g *Gate) Write(p []byte) (int, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed.Load() {
		return 0, os.ErrClosed
	}
	if len(p) > 0 {
		g.midLine.Store(p[len(p)-1] != '\n')
	}
	return g.w.Write(p)
}

// Close makes later writes fail, and erases any progress from a terminal. It does not wait for a write that is blocked.
func (g *Gate) Close() {
	g.closed.Store(true)
	if g.midLine.Load() && isTerminal(g.w) {
		_, _ = io.WriteString(g.w, clearLine)
	}
}
