//go:build !linux

package memory

import "math"

func leftUnderUlimit() float64 { return math.Inf(1) }

// SpareAddressSpace is needed only on Linux.
func SpareAddressSpace() {}
