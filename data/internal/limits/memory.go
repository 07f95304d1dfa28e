package limits

import (
	"fmt"
	"math"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// totalMemory returns the bytes that the container, or else the machine, has.
var totalMemory = sync.OnceValue(func() int64 {
	total := uint64(math.MaxInt64)
	for _, provider := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
		if limit, err := provider(); err == nil {
			total = min(total, limit)
		}
	}
	return int64(total)
})

// CheckMemory refuses to take so many more bytes if the system would not grant them. Go cannot
// recover from a failed allocation, so this comes before each large one.
func CheckMemory(bytes int) error {
	const (
		small = 16 << 20
		spare = 192 << 20 // Go reserves its heap 64 MiB at a time, and collects garbage late
	)
	if bytes < small || int64(bytes)+spare <= memoryLeft(totalMemory()) {
		return nil
	}
	return fmt.Errorf("too large for the memory available: at least %d MiB more is needed", bytes>>20)
}

// CheckTable refuses a new table that is past the limits or the memory.
func CheckTable(rows, assets int) error {
	if err := CheckSize(rows-1, assets); err != nil {
		return err
	}
	return CheckMemory(8 * rows * assets)
}
