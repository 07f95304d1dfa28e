// Package exact is decimal arithmetic that allocates nothing while the digits fit 63 bits. Package decimal takes over
// beyond that, so every result equals that package's.
package exact

import (
	"math"
	"math/bits"

	"github.com/shopspring/decimal"
)

// A Number is units / 10^places, unless it is long. The zero value is 0.
type Number struct {
	units  int64
	places int
	long   *decimal.Decimal
}

// mostPlaces is the largest power of ten that fits an int64.
const mostPlaces = 18

var powersOfTen = func() (powers [mostPlaces + 1]int64) {
	for i := range powers {
		powers[i] = int64(math.Pow10(i))
	}
	return powers
}()

// Of returns a decimal as a Number.
func Of(d decimal.Decimal) Number {
	if d.NumDigits() <= mostPlaces {
		units, exponent := d.CoefficientInt64(), int(d.Exponent())
		if exponent <= 0 && exponent >= -mostPlaces {
			return Number{units: units, places: -exponent}
		}
		if exponent > 0 && exponent <= mostPlaces {
			if whole, fits := multiply(units, powersOfTen[exponent]); fits {
				return Number{units: whole}
			}
		}
	}
	long := d
	return Number{long: &long}
}

// OfFloat returns the shortest decimal that rounds to a finite x.
func OfFloat(x float64) Number {
	if math.Abs(x) < 1<<53 && x == math.Trunc(x) {
		return Number{units: int64(x)}
	}
	// No two decimals of 15 digits round to the same float, so one that rounds to x is the shortest.
	if units := math.RoundToEven(x * 1e6); math.Abs(units) < 1e15 && units/1e6 == x {
		return Number{units: int64(units), places: 6}
	}
	return Of(decimal.NewFromFloat(x))
}

// Decimal returns the number as a decimal.
func (n Number) Decimal() decimal.Decimal {
	if n.long != nil {
		return *n.long
	}
	return decimal.New(n.units, -int32(n.places))
}

// Float returns the nearest float64.
func (n Number) Float() float64 {
	if n.long == nil && magnitude(n.units) <= 1<<53 { // both operands are exact, so the quotient is correctly rounded
		return float64(n.units) / float64(powersOfTen[n.places])
	}
	return n.Decimal().InexactFloat64()
}

// Sign returns -1, 0 or 1.
func (n Number) Sign() int {
	if n.long != nil {
		return n.long.Sign()
	}
	return int(min(max(n.units, -1), 1))
}

// Neg returns -n.
func (n Number) Neg() Number {
	if n.long != nil {
		return Of(n.long.Neg())
	}
	return Number{units: -n.units, places: n.places}
}

// Abs returns |n|.
func (n Number) Abs() Number {
	if n.long != nil {
		return Of(n.long.Abs())
	}
	return Number{units: max(n.units, -n.units), places: n.places}
}

// Add returns n + m.
func (n Number) Add(m Number) Number {
	if n.places < m.places {
		n, m = m, n
	}
	aligned, fits := multiply(m.units, powersOfTen[n.places-m.places])
	if fits && n.long == nil && m.long == nil && magnitude(n.units)+magnitude(aligned) <= math.MaxInt64 {
		return Number{units: n.units + aligned, places: n.places}
	}
	return Of(n.Decimal().Add(m.Decimal()))
}

// Sub returns n - m.
func (n Number) Sub(m Number) Number { return n.Add(m.Neg()) }

// Less reports whether n < m.
func (n Number) Less(m Number) bool { return n.Sub(m).Sign() < 0 }

// Mul returns n × m.
func (n Number) Mul(m Number) Number {
	units, fits := multiply(n.units, m.units)
	if fits && n.long == nil && m.long == nil && n.places+m.places <= mostPlaces {
		return Number{units: units, places: n.places + m.places}
	}
	return Of(n.Decimal().Mul(m.Decimal()))
}

// MulCeil returns n × m, rounded up to some decimal places. The product may take 128 bits, as it does for a price of 17 digits.
func (n Number) MulCeil(m Number, places int) Number {
	dropped := n.places + m.places - places
	if dropped <= 0 && n.long == nil && m.long == nil {
		return n.Mul(m)
	}
	high, low := bits.Mul64(magnitude(n.units), magnitude(m.units))
	if n.long != nil || m.long != nil || dropped > mostPlaces || high >= uint64(powersOfTen[dropped])/4 {
		return Of(n.Decimal().Mul(m.Decimal()).RoundCeil(int32(places)))
	}
	quotient, rest := bits.Div64(high, low, uint64(powersOfTen[dropped]))
	if n.units^m.units < 0 {
		return Number{units: -int64(quotient), places: places}
	}
	return Number{units: int64(quotient + min(rest, 1)), places: places}
}

func magnitude(x int64) uint64 { return uint64(max(x, -x)) }

func multiply(a, b int64) (product int64, fits bool) {
	high, low := bits.Mul64(magnitude(a), magnitude(b))
	return a * b, high == 0 && low <= math.MaxInt64
}
