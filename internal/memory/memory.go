// Package memory says whether a need fits, and makes those that do not fit together take turns. Go cannot
// recover from a failed allocation, so this comes before each large one.
package memory

import (
	"fmt"
	"math"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Small is the most bytes that are taken without asking.
const Small = 8 << 20

// total returns the bytes that the container, or else the machine, has. Tests replace it.
var total = sync.OnceValue(func() float64 {
	least := math.Inf(1)
	for _, provider := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
		if limit, err := provider(); err == nil {
			least = min(least, float64(limit))
		}
	}
	return least
})

// A heap is the bytes that Go has mapped, and the parts of them that it can use again.
type heap struct{ mapped, free, released float64 }

func readHeap() heap {
	s := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(s)
	return heap{float64(s[0].Value.Uint64()), float64(s[1].Value.Uint64()), float64(s[2].Value.Uint64())}
}

func (h heap) used() float64 { return h.mapped - h.free - h.released }

// room returns how many more bytes the process may take.
func (h heap) room() float64 {
	const program = 32 << 20 // its code, the kernel's tables for it, and small needs
	return max(min(total()-program-h.used(), h.roomUnderUlimit()), 0)
}

// Ceiling returns the most that Go may hold, as [debug.SetMemoryLimit] counts.
func Ceiling() int64 {
	h := readHeap()
	return int64(min(h.used()+h.room(), 1<<62))
}

// roomFor returns the room, after collecting garbage if the bytes would not fit without that.
func roomFor(bytes float64) float64 {
	if room := readHeap().room(); bytes <= room {
		return room
	}
	debug.FreeOSMemory()
	return readHeap().room()
}

// A Shortage is the error of a need that does not fit. Its text follows the name of what has the need.
type Shortage struct{ Need, Room float64 }

func (s Shortage) Error() string {
	return fmt.Sprintf("needs %s of memory, and %s is left", format(s.Need), format(s.Room))
}

func format(bytes float64) string {
	if bytes < 1e10 {
		return fmt.Sprintf("%.0f MB", bytes/1e6)
	}
	return fmt.Sprintf("%.0f GB", bytes/1e9)
}

// Check refuses to take so many more bytes now.
func Check(bytes float64) error {
	if bytes <= Small {
		return nil
	}
	if room := roomFor(bytes); bytes > room {
		return Shortage{bytes, room}
	}
	return nil
}
