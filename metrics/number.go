package metrics

import (
	"bytes"
	"math"
	"strconv"

	"example.com/backtest/internal/shortest"
)

// A Number is a float64 with an exponent of any size, since wealth may compound past 1e308. It is scaled only by
// powers of two, so within float64's range it equals the plain running product bit for bit. The exponential of
// a log wealth would not.
type Number struct {
	fraction float64
	exponent int64 // of two
}

// NumberOf returns x as a Number.
func NumberOf(x float64) Number { return Number{fraction: x} }

// Exp returns the Number whose natural logarithm is given.
func Exp(log float64) Number {
	if !(math.Abs(log) > 700) || math.IsInf(log, 0) {
		return NumberOf(math.Exp(log))
	}
	exponent := math.Floor(log / math.Ln2)
	return Number{math.Exp(math.FMA(-exponent, math.Ln2, log)), int64(exponent)}
}

// Compound returns the wealth that 1 grows to.
func Compound(growth []float64) Number {
	wealth := NumberOf(1)
	for _, g := range growth {
		wealth.Multiply(g)
	}
	return wealth
}

// Multiply multiplies the number by a factor.
func (n *Number) Multiply(factor float64) {
	if next := n.fraction * factor; next > 1e-200 && next < 1e200 {
		n.fraction = next
	} else {
		n.rescale(factor)
	}
}

func (n *Number) rescale(factor float64) {
	a, aExponent := math.Frexp(n.fraction)
	b, bExponent := math.Frexp(factor)
	*n = Number{a * b, n.exponent + int64(aExponent+bExponent)}
	if n.fraction == 0 {
		n.exponent = 0
	}
}

// Float returns the nearest float64, which is 0 or infinite beyond its range.
func (n Number) Float() float64 {
	if n.exponent == 0 {
		return n.fraction
	}
	return n.scaled()
}

//go:noinline
func (n Number) scaled() float64 {
	return math.Ldexp(n.fraction, int(min(max(n.exponent, -4096), 4096)))
}

// Fits reports whether [Number.Float] loses nothing.
func (n Number) Fits() bool {
	if n.exponent == 0 {
		return true
	}
	x := math.Abs(n.scaled())
	return x >= 0x1p-1022 && x <= math.MaxFloat64
}

// Log returns the natural logarithm.
func (n Number) Log() float64 {
	if n.exponent == 0 {
		return math.Log(n.fraction)
	}
	if n.Fits() {
		return math.Log(n.Float())
	}
	return math.Log(n.fraction) + float64(n.exponent)*math.Ln2
}

// Append appends the number in full precision: nothing for NaN, and inf or -inf for an infinity.
func (n Number) Append(dst []byte) []byte {
	switch x := n.Float(); {
	case n.exponent != 0 && !n.Fits():
		dst, power := n.appendDigits(dst, -1)
		dst = append(dst, 'e')
		if power > 0 {
			dst = append(dst, '+')
		}
		return strconv.AppendInt(dst, power, 10)
	case math.IsNaN(x):
		return dst
	case x == 0: // of either sign
		return append(dst, '0')
	case math.IsInf(x, 1):
		return append(dst, "inf"...)
	case math.IsInf(x, -1):
		return append(dst, "-inf"...)
	default:
		return shortest.Append(dst, x)
	}
}

// String returns what [Number.Append] appends.
func (n Number) String() string { return string(n.Append(nil)) }

// MarshalJSON writes null for NaN, and a string for what a float64 in JSON cannot hold.
func (n Number) MarshalJSON() ([]byte, error) {
	switch x := n.Float(); {
	case math.IsNaN(x):
		return []byte("null"), nil
	case math.IsInf(x, 0) || !n.Fits():
		return strconv.AppendQuote(nil, n.String()), nil
	default:
		return n.Append(nil), nil
	}
}

// appendDigits appends the part of a finite number's scientific notation before the e, and returns the
// part after it.
func (n Number) appendDigits(dst []byte, decimals int) (_ []byte, power int64) {
	// log10(2) in two parts, so that a large exponent costs the digits no accuracy.
	const high, low = 0x1.34413509f79ffp-2, math.Ln2/math.Ln10 - 0x1.34413509f79ffp-2
	exponent := float64(n.exponent)
	whole := math.Floor(exponent * high)
	rest := math.FMA(exponent, high, -whole) + exponent*low
	dst = strconv.AppendFloat(dst, n.fraction*math.Pow(10, rest), 'e', decimals, 64)
	e := bytes.LastIndexByte(dst, 'e')
	power, _ = strconv.ParseInt(string(dst[e+1:]), 10, 64) // AppendFloat wrote it
	return dst[:e], power + int64(whole)
}
