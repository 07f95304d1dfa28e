package lab

import "math"

// A Rate is a curve's exponent in words.
type Rate int

// The rates, from the slowest. Unknown is that of a curve without an exponent.
const (
	Unknown Rate = iota
	Falling
	Flat
	Logarithmic
	UnderRoot
	Root
	OverRoot
	Linear
	OverLinear
)

// LogExponent returns the exponent that log T has between the first and the last horizon, or NaN.
func (e *Experiment) LogExponent() float64 {
	first, last := float64(e.Horizons[0]), float64(e.Horizons[len(e.Horizons)-1])
	if first == 1 || last == first {
		return math.NaN()
	}
	return math.Log(math.Log(last)/math.Log(first)) / math.Log(last/first)
}

// RateOf names a curve's growth. An exponent within 0.1 of 1/2 or of 1 counts as that rate, and one within 0.05 of
// 0 as no growth.
func (e *Experiment) RateOf(c Curve) Rate {
	switch x := c.Exponent; {
	case math.IsNaN(x):
		return Unknown
	case x > 1.1:
		return OverLinear
	case x >= 0.9:
		return Linear
	case x > 0.6:
		return OverRoot
	case x >= 0.4:
		return Root
	case x > 0.05 && x <= e.LogExponent()+0.05: // a + b log T has a lower exponent than log T
		return Logarithmic
	case x > 0.05:
		return UnderRoot
	case x >= -0.05:
		return Flat
	}
	return Falling
}
