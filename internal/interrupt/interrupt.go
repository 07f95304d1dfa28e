// Package interrupt makes a cancelled job return promptly, and keeps it from printing or writing anything afterwards.
package interrupt

import (
	"context"
	"io"
	"sync/atomic"
	"time"

	"example.com/backtest/internal/console"
	"example.com/backtest/reports/output"
)

// patience is how long a cancelled job has to stop by itself.
const patience = 200 * time.Millisecond

// Effects are all that a job can change outside itself: its two streams and its output folder.
type Effects struct {
	Stdout, Stderr *console.Gate
	folder         atomic.Pointer[output.Folder]
}

// NewEffects wraps a job's streams, either of which may be nil. The job must write only to the wrapped ones.
func NewEffects(stdout, stderr io.Writer) *Effects {
	return &Effects{Stdout: console.NewGate(stdout), Stderr: console.NewGate(stderr)}
}

// SetFolder names the output folder, whose unfinished files an interruption discards.
func (e *Effects) SetFolder(folder *output.Folder) { e.folder.Store(folder) }

// An interruption is the error of a job whose context has ended. It wraps the context's.
type interruption struct {
	cause   error
	written bool
}

func (i interruption) Unwrap() error { return i.cause }

func (i interruption) Error() string {
	if i.written {
		return "interrupted after the files were written"
	}
	return "interrupted; nothing was written"
}

// Await returns the result of some work, but does not wait for it long once the context has ended. So no solver,
// reader or strategy has to watch the context for a job to stop promptly. Work that is left behind has no
// more effects, and ends when it next looks at the context.
func Await[R any](ctx context.Context, e *Effects, work func() (*R, error)) (*R, error) {
	var (
		result *R
		err    error
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		result, err = work()
	}()
	select {
	case <-done:
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(patience):
			return nil, e.interrupt(ctx)
		}
	}
	if err != nil && ctx.Err() != nil {
		return nil, e.interrupt(ctx)
	}
	return result, err
}

func (e *Effects) interrupt(ctx context.Context) error {
	e.Stdout.Close()
	e.Stderr.Close()
	folder := e.folder.Load()
	folder.Discard()
	return interruption{ctx.Err(), folder.IsCommitted()}
}
