package data

import (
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
