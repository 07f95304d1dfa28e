//go:build !purego

package vec

import "golang.org/x/sys/cpu"

// widest asks for VBMI2, which no kernel uses, to leave out the first processors with AVX-512: they lower
// their clock for it.
func widest() int {
	switch x86 := &cpu.X86; {
	case !x86.HasAVX2 || !x86.HasFMA:
		return 1
	case x86.HasAVX512F && x86.HasAVX512DQ && x86.HasAVX512VBMI2:
		return 8
	}
	return 4
}
