package limits

import (
	"fmt"
	"math"
	"os"
	"syscall"
	"unsafe"
)

// preparePages spares a table most of its page faults, which cost as much as parsing it.
func preparePages(cells []float64) {
	const hugePage = 2 << 20
	memory := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(cells))), 8*len(cells))
	const populateWrite = 23 // MADV_POPULATE_WRITE
	// Both calls are only advice, which older kernels refuse.
	switch {
	case len(memory) >= 2*hugePage:
		aligned := int(-uintptr(unsafe.Pointer(&memory[0])) % hugePage)
		_ = syscall.Madvise(memory[aligned:], syscall.MADV_HUGEPAGE)
	case len(memory) >= hugePage/8:
		_ = syscall.Madvise(memory, populateWrite)
	}
}

// memoryLeft returns how many more bytes the process's limits and the machine's memory allow.
func memoryLeft() int64 {
	var mapped, resident, private, other int64 // in pages
	text, _ := os.ReadFile("/proc/self/statm")
	if _, err := fmt.Sscan(string(text), &mapped, &resident, &other, &other, &other, &private); err != nil {
		return math.MaxInt64
	}
	left, page := int64(math.MaxInt64), int64(os.Getpagesize())
	var machine syscall.Sysinfo_t
	if syscall.Sysinfo(&machine) == nil {
		left = (int64(machine.Totalram)+int64(machine.Totalswap))*int64(machine.Unit) - resident*page
	}
	for resource, used := range map[int]int64{syscall.RLIMIT_AS: mapped, syscall.RLIMIT_DATA: private} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil && limit.Cur < math.MaxInt64 {
			left = min(left, int64(limit.Cur)-used*page)
		}
	}
	return left
}
