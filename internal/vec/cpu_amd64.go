//go:build !purego

package vec

import "golang.org/x/sys/cpu"

// Accelerated reports whether the kernels run as assembly. It is read by that assembly.
var Accelerated = cpu.X86.HasAVX2 && cpu.X86.HasFMA
