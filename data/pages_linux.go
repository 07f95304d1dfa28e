package data

import (
	"syscall"
	"unsafe"
)

// preferHugePages spares a large table most of its page faults, which cost as much as parsing it.
func preferHugePages(cells []float64) {
	const hugePage = 2 << 20
	memory := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(cells))), 8*len(cells))
	if len(memory) >= 2*hugePage {
		aligned := int(-uintptr(unsafe.Pointer(&memory[0])) % hugePage)
		_ = syscall.Madvise(memory[aligned:], syscall.MADV_HUGEPAGE) // only advice
	}
}
