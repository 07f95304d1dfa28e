// Package vec holds the vector kernels that everything hot is made of.
//
// Each kernel is defined by its plain Go twin, whose name starts with plain. On amd64 and arm64 the exported
// name is generated assembly, which jumps to the twin when the processor lacks the instructions, or when a
// slice is too short, so that the twin's bounds checks panic. The build tag purego leaves the assembly out.
//
// The first slice sets the length. A destination may be the same slice as a source. Extremes skip NaN.
package vec

import (
	"cmp"
	"slices"
)

//go:generate go run ./gen

// Width is the lanes of the widest instructions in use: 8 for AVX-512, 4 for AVX2, 2 for NEON and 1 for
// plain Go. The assembly reads it.
var Width = widest()

// Ceiling caps the price ratios of MeanPrice and PeakPrice, so that their squares stay finite.
const Ceiling = 1e100

// Fill sets every element of dst to value.
func Fill(dst []float64, value float64) {
	const short = 64
	for i := range dst[:min(len(dst), short)] {
		dst[i] = value
	}
	for done := short; done < len(dst); {
		done += copy(dst[done:], dst[:min(done, 1024)])
	}
}

// Resize returns a slice of length n that reuses the storage of s if it can. The contents are
// arbitrary. Storage grows geometrically, so a buffer that creeps upward rarely allocates.
func Resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return make([]T, n, max(n, 2*cap(s)))
}

// Ascending returns the indices of some values, from the lowest value up. Ties keep their order.
func Ascending(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	return order
}
