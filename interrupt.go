package backtest

import (
	"context"
	"sync/atomic"
	"time"

	"example.com/backtest/internal/console"
	"example.com/backtest/reports/output"
)

// patience is how long a cancelled job has to stop by itself.
const patience = 200 * time.Millisecond

// A job's effects are all that it can change outside itself.
type effects struct {
	stdout, stderr *console.Gate
	folder         atomic.Pointer[output.Folder]
}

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

// await returns the result of some work, but does not wait for it long once the context has ended. So no solver,
// reader or strategy has to watch the context for a job to stop promptly. Work that is left behind has no
// more effects, and ends when it next looks at the context.
func await[R any](ctx context.Context, e *effects, work func() (*R, error)) (*R, error) {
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

func (e *effects) interrupt(ctx context.Context) error {
	e.stdout.Close()
	e.stderr.Close()
	folder := e.folder.Load()
	folder.Discard()
	return interruption{ctx.Err(), folder.IsCommitted()}
}
