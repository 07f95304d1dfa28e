package memory

import (
	"context"
	"math"
	"runtime/debug"
	"sync"
)

// budget is the process's, so that jobs side by side share it too.
var budget struct {
	sync.Mutex
	size     float64 // the room when nothing was last reserved
	reserved float64
	garbage  float64       // released since then, and perhaps not collected
	released chan struct{} // closed at the next release
}

type holder struct{}

// CheckAlone refuses a need that would not fit even once all that is reserved has been released.
func CheckAlone(bytes float64) error {
	if bytes <= Small {
		return nil
	}
	budget.Lock()
	defer budget.Unlock()
	if room := roomFor(bytes-budget.reserved) + budget.reserved; bytes > room {
		return Shortage{bytes, room}
	}
	return nil
}

// Reserve waits until so many bytes fit beside the others that are reserved, or refuses them if they never will.
// They must include all that is reserved under the context that it returns, and be garbage by their release.
func Reserve(ctx context.Context, bytes float64) (_ context.Context, release func(), err error) {
	if bytes <= Small || ctx.Value(holder{}) != nil {
		return ctx, func() {}, nil
	}
	whole := math.Ceil(bytes) // so that the sums are exact
	for {
		released, err := tryReserve(whole)
		if err != nil {
			return nil, nil, err
		}
		if released == nil {
			return context.WithValue(ctx, holder{}, true), func() { giveBack(whole) }, nil
		}
		select {
		case <-released:
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
	}
}

// tryReserve returns nil, or else what to wait for.
func tryReserve(bytes float64) (released <-chan struct{}, err error) {
	budget.Lock()
	defer budget.Unlock()
	if budget.reserved == 0 {
		// Garbage that is a large part of the room is collected, or it would keep others waiting.
		budget.size, budget.garbage = roomFor(max(bytes, 4*budget.garbage)), 0
		if bytes > budget.size {
			return nil, Shortage{bytes, budget.size}
		}
	}
	if budget.reserved+bytes > budget.size {
		if budget.released == nil {
			budget.released = make(chan struct{})
		}
		return budget.released, nil
	}
	if budget.reserved+budget.garbage+bytes > budget.size {
		debug.FreeOSMemory()
		budget.garbage = 0
	}
	budget.reserved += bytes
	return nil, nil
}

func giveBack(bytes float64) {
	budget.Lock()
	defer budget.Unlock()
	budget.reserved, budget.garbage = budget.reserved-bytes, budget.garbage+bytes
	if budget.released != nil {
		close(budget.released)
		budget.released = nil
	}
}
