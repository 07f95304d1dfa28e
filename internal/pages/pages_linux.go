package pages

import (
	"syscall"
	"unsafe"
)

func advise(memory []byte) {
	const hugePage = 2 << 20
	if len(memory) >= 2*hugePage {
		aligned := int(-uintptr(unsafe.Pointer(&memory[0])) % hugePage)
		_ = syscall.Madvise(memory[aligned:], syscall.MADV_HUGEPAGE) // only advice
	}
}
