// Package team shares a few microseconds of work among idle cores, over and over.
package team

import (
	"runtime"
	"sync/atomic"
	"time"
)

// idleTimeout is how long a worker waits for more work before it quits. Workers wait by spinning,
// because waking a sleeping thread takes as long as a period's whole work.
const idleTimeout = 200 * time.Microsecond

// A Team runs one batch of tasks at a time. The zero value is ready to use.
type Team struct {
	// Worked, unless it is nil, grows by the nanoseconds that the other goroutines spend on tasks.
	Worked *atomic.Int64

	task       func(int)
	unclaimed  atomic.Int64
	unfinished atomic.Int64
	workers    atomic.Int64
	worker     func() // the method value t.serve, kept so that starting a worker again does not allocate it
}

// Do runs task(0) to task(count-1), highest first, on the caller and up to spare other goroutines.
func (t *Team) Do(count, spare int, task func(int)) {
	t.task = task
	t.unfinished.Store(int64(count))
	t.unclaimed.Store(int64(count))
	for t.workers.Load() < int64(min(spare, count-1)) {
		if t.worker == nil {
			t.worker = t.serve
		}
		t.workers.Add(1)
		go t.worker()
	}
	t.work()
	for spins := 1; t.unfinished.Load() > 0; spins++ {
		if spins%4096 == 0 {
			runtime.Gosched()
		}
	}
	t.task = nil
}

// work runs tasks until none is left, and reports whether it ran any.
func (t *Team) work() (worked bool) {
	for {
		next := t.unclaimed.Load()
		if next == 0 {
			return worked
		}
		if t.unclaimed.CompareAndSwap(next, next-1) {
			t.task(int(next - 1))
			t.unfinished.Add(-1)
			worked = true
		}
	}
}

func (t *Team) serve() {
	defer t.workers.Add(-1)
	last := time.Now()
	for now := last; now.Sub(last) < idleTimeout; now = time.Now() {
		if t.work() {
			last = time.Now()
			if t.Worked != nil {
				t.Worked.Add(int64(last.Sub(now)))
			}
		}
	}
}
