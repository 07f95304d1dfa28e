package parquet

import (
	"math"
	"testing"
)

// The values are the examples of IEEE 754's binary16.
func TestHalfPrecision(t *testing.T) {
	for bits, want := range map[uint16]float64{
		0x3c00: 1, 0x3c01: 1 + 1.0/1024, 0xc000: -2, 0x7bff: 65504, 0x0001: 1.0 / (1 << 24), 0x0400: 1.0 / (1 << 14), 0x7c00: math.Inf(1),
	} {
		if got := halfToFloat(bits); got != want {
			t.Errorf("%#x is %v, want %v", bits, got, want)
		}
	}
	if !math.IsNaN(halfToFloat(0x7e00)) {
		t.Error("a NaN is a number")
	}
}
