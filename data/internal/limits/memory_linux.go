package limits

import (
	"fmt"
	"math"
	"os"
	"syscall"
	"unsafe"
)

// preparePages asks for huge pages, since page faults cost a third of the time to read a table.
func preparePages(cells []float64) {
	const hugePage = 2 << 20
	if memory := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(cells))), 8*len(cells)); len(memory) >= 2*hugePage {
		aligned := int(-uintptr(unsafe.Pointer(&memory[0])) % hugePage)
		_ = syscall.Madvise(memory[aligned:], syscall.MADV_HUGEPAGE) // only advice
	}
}

// memoryLeft returns how many more bytes of the total the process may take, given its ulimit.
func memoryLeft(total int64) int64 {
	var mapped, resident, private, other int64 // in pages
	text, _ := os.ReadFile("/proc/self/statm")
	if _, err := fmt.Sscan(string(text), &mapped, &resident, &other, &other, &other, &private); err != nil {
		return total
	}
	page := int64(os.Getpagesize())
	left := total - resident*page
	for resource, used := range map[int]int64{syscall.RLIMIT_AS: mapped, syscall.RLIMIT_DATA: private} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil && limit.Cur < math.MaxInt64 {
			left = min(left, int64(limit.Cur)-used*page)
		}
	}
	return left
}
