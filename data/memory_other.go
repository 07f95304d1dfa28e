//go:build !linux

package data

import "math"

func memoryLeft() int64 { return math.MaxInt64 }

func preparePages([]float64) {}
