package oco

import (
	"math"

	"example.com/backtest/simplex"
)

// Limited is the part of the simplex that is within some limits, which must not be nil.
type Limited struct{ *simplex.Limits }

// Within returns the portfolios of some assets that are within limits, which may be nil.
func Within(limits *simplex.Limits, assets int) Set {
	if limits == nil {
		return Simplex(assets)
	}
	return Limited{limits}
}

// Dim implements [Set].
func (l Limited) Dim() int { return len(l.Min) }

// Diameter implements [Set]. It is the simplex's.
func (Limited) Diameter() float64 { return math.Sqrt2 }

// Step implements [Set].
func (l Limited) Step(dst, x, direction []float64, size float64) {
	l.Limits.Step(dst, x, direction, size, direction[0])
}
