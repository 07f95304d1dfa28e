package memory

import (
	"context"
	"math"
	"runtime/debug"
	"sync"
)

// budget belongs to the whole process, so that jobs that run at the same time share it too.
var budget struct {
	sync.Mutex
	room     room // when nothing was last reserved
	reserved float64
	garbage  float64       // released since then, and perhaps not collected
	released chan struct{} // closed at the next release
}

type holder struct{}

// CheckAlone refuses a need that would not fit even once all that is reserved has been released.
func CheckAlone(n Need) error {
	if n.Bytes <= Small {
		return nil
	}
	budget.Lock()
	defer budget.Unlock()
	if room := roomFor(Need{n.Bytes - budget.reserved, n.Scattered}).of(n) + budget.reserved; n.Bytes > room {
		return Shortage{n.Bytes, room}
	}
	return nil
}

// Reserve waits until a need fits beside the others that are reserved, or refuses it if it does not fit alone.
// The need must cover everything allocated under the returned context, since Reserve does nothing under that context.
// All of that memory must be garbage when release is called.
func Reserve(ctx context.Context, n Need) (_ context.Context, release func(), err error) {
	if n.Bytes <= Small || ctx.Value(holder{}) != nil {
		return ctx, func() {}, nil
	}
	bytes := math.Ceil(n.Bytes) // so that the sums are exact
	for {
		released, err := tryReserve(Need{bytes, n.Scattered})
		if err != nil {
			return nil, nil, err
		}
		if released == nil {
			return context.WithValue(ctx, holder{}, true), func() { giveBack(bytes) }, nil
		}
		select {
		case <-released:
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
	}
}

// tryReserve reserves a need and returns nil. If others hold too much, it returns a channel that the next release closes.
func tryReserve(n Need) (released <-chan struct{}, err error) {
	budget.Lock()
	defer budget.Unlock()
	if budget.reserved == 0 {
		// Garbage of more than a quarter of the room is collected first. Otherwise it would keep other tasks waiting.
		budget.room = roomFor(Need{max(n.Bytes, 4*budget.garbage), n.Scattered})
		budget.garbage = 0
	}
	switch room := budget.room.of(n); {
	case budget.reserved == 0 && n.Bytes > room:
		return nil, Shortage{n.Bytes, room}
	case budget.reserved+n.Bytes > room:
		if budget.released == nil {
			budget.released = make(chan struct{})
		}
		return budget.released, nil
	case budget.reserved+budget.garbage+n.Bytes > room:
		debug.FreeOSMemory()
		budget.garbage = 0
	}
	budget.reserved += n.Bytes
	return nil, nil
}

func giveBack(bytes float64) {
	budget.Lock()
	defer budget.Unlock()
	budget.reserved -= bytes
	budget.garbage += bytes
	if budget.released != nil {
		close(budget.released)
		budget.released = nil
	}
}
