// Package lists has the operations on slices that several stages share.
package lists

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/internal/text"
)

// FirstRepeat returns the position of the first name that has come before, or 0.
func FirstRepeat(names []string) int {
	var seen Interner[string]
	for i, name := range names {
		if int(seen.Number(name)) < i {
			return i
		}
	}
	return 0
}

// Pick returns the items at the given positions.
func Pick[T any, P int | int32](items []T, positions []P) []T {
	picked := make([]T, len(positions))
	for i, position := range positions {
		picked[i] = items[position]
	}
	return picked
}

// Renumber replaces each number n by to[n].
func Renumber(numbers, to []int32) {
	for i, n := range numbers {
		numbers[i] = to[n]
	}
}

// Sequence returns 0, 1, ..., n-1.
func Sequence(n int) []int { return Count[int](n) }

// Count is [Sequence] in any size of integer.
func Count[T int | int32](n int) []T {
	numbers := make([]T, n)
	for i := range numbers {
		numbers[i] = T(i)
	}
	return numbers
}

// CountPresent counts the values that are not NaN.
func CountPresent(values []float64) (count int) {
	for _, value := range values {
		if !math.IsNaN(value) {
			count++
		}
	}
	return count
}

// Spread orders 0..n-1 so that its first few members are evenly spaced.
func Spread(k, n, few int) int {
	stride := max(n/few, 1)
	if picks := n / stride; k < picks*stride {
		return k%picks*stride + k/picks
	}
	return k
}

// ParseChoice returns the position of name among names, of which the first is the default.
func ParseChoice[T ~int](name string, names []string) (T, error) {
	i := slices.Index(names, strings.ToLower(name))
	if i < 0 && name != "" {
		return 0, fmt.Errorf("%s is not one of %s", text.Quote(name), strings.Join(names, ", "))
	}
	return T(max(i, 0)), nil
}
