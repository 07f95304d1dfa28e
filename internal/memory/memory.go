// Package memory says whether an allocation would fit, and makes tasks that do not fit together take turns. Go cannot
// recover from a failed allocation, so callers ask before each large one.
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
	s := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(s)
	return heap{float64(s[0].Value.Uint64()), float64(s[1].Value.Uint64()), float64(s[2].Value.Uint64())}
}

func (h heap) used() float64 { return h.mapped - h.free - h.released }

// A Need is a number of bytes to allocate. Scattered says that they are many small arrays, which fit the gaps in the heap.
type Need struct {
	Bytes     float64
	Scattered bool
}

// A room is how many more bytes the process may take, in large arrays and in small ones.
type room struct{ large, small float64 }

func (r room) of(n Need) float64 {
	if n.Scattered {
		return r.small
	}
	return r.large
}

// room allows for ulimit, which also counts the memory that Go has freed but keeps mapped. A large array must fit
// either in that freed memory or in the space not yet mapped. Small arrays can use both.
func (h heap) room() room {
	const program = 32 << 20 // its code, the kernel's tables for it, and small needs
	resident := max(total()-program-h.used(), 0)
	unmapped := max(leftUnderUlimit(), 0)
	freed := h.free + h.released
	return room{min(resident, max(unmapped, freed)), min(resident, unmapped+freed)}
}

// Ceiling returns the most that Go may hold, as [debug.SetMemoryLimit] counts.
func Ceiling() int64 {
	h := readHeap()
	return int64(min(h.used()+h.room().small, 1<<62))
}

// roomFor returns the room that is left. If the need does not fit, it first collects the garbage.
func roomFor(n Need) room {
	if r := readHeap().room(); n.Bytes <= r.of(n) {
		return r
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

// Check returns a [Shortage] if an array of so many bytes would not fit now.
func Check(bytes float64) error {
	if bytes <= Small {
		return nil
	}
	if room := roomFor(Need{Bytes: bytes}).large; bytes > room {
		return Shortage{bytes, room}
	}
	return nil
}
