package shortest

import (
	"math"
	"math/big"
	"math/bits"
	"sync/atomic"
)

// decimalOf returns the shortest decimal that rounds to a positive normal x, as 17 digits and the power of ten of the first.
//
// It follows Giulietti, "The Schubfach way to render doubles" (2020). Scaled by the right power of ten, the interval that
// rounds to x holds at least one integer and at most one multiple of ten. That multiple is the answer, or else the integer
// nearest to x. The processor cannot predict these choices, so they are made by arithmetic.
func decimalOf(x float64) (digits uint64, power int) {
	const hidden = 1 << 52
	raw := math.Float64bits(x)
	c, q := raw%hidden+hidden, int(raw/hidden)-1075 // x = c × 2^q
	below, k := 4*c-2, q*1262611>>22                // k = floor(log10(2^q))
	if c == hidden {                                // the float below is nearer than the one above
		below, k = 4*c-1, (q*1262611-524031)>>22 // floor(log10(3/4 × 2^q))
	}
	scale, shift := powerOfTen(-k), uint(q+floorLog2OfPowerOfTen(-k)+1)%64

	// These are in quarters of 10^k. The interval of an odd c leaves out its ends.
	least, middle, most := scale.times(below<<shift)+c%2, scale.times(4*c<<shift), scale.times((4*c+2)<<shift)-c%2
	units, tens := middle/4, middle/40
	roundsUp := isLess(4*units+2, middle+units%2) | isLess(4*units, least)
	digits = units + roundsUp&isLess(4*units+3, most)
	tenBelow, tenAbove := isLess(least, 40*tens+1), isLess(40*tens+39, most)
	digits += (10*(tens+tenAbove) - digits) * (tenBelow | tenAbove)

	short := isLess(digits, 1e16)
	return digits * (1 + 9*short), k + 16 - int(short)
}

// isLess returns 1 if a < b and otherwise 0, for numbers below 2^63.
func isLess(a, b uint64) uint64 { return (a - b) >> 63 }

func floorLog2OfPowerOfTen(n int) int { return n * 1741647 >> 19 }

// A significand is the first 128 bits of a power of ten, rounded up.
type significand struct{ high, low uint64 }

// times returns the first 64 bits of a product, with the last set if the product goes on.
func (s *significand) times(n uint64) uint64 {
	carried, _ := bits.Mul64(s.low, n)
	high, low := bits.Mul64(s.high, n)
	low, carry := bits.Add64(low, carried, 0)
	return (high + carry) | min(low>>1, 1)
}

// significands holds those that have been needed, from 10^-mostPower on.
var significands [2*mostPower + 1]atomic.Pointer[significand]

const mostPower = 324

func powerOfTen(n int) *significand {
	if s := significands[n+mostPower].Load(); s != nil {
		return s
	}
	return newPowerOfTen(n)
}

func newPowerOfTen(n int) *significand {
	scaled := func(tens, twos int) *big.Int {
		power := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(tens, 0))), nil)
		return power.Lsh(power, uint(max(twos, 0)))
	}
	twos := 127 - floorLog2OfPowerOfTen(n)
	whole, rest := new(big.Int).QuoRem(scaled(n, twos), scaled(-n, -twos), new(big.Int))
	whole.Add(whole, big.NewInt(int64(rest.Sign())))
	high, low := new(big.Int).QuoRem(whole, scaled(0, 64), new(big.Int))
	s := &significand{high.Uint64(), low.Uint64()}
	significands[n+mostPower].Store(s)
	return s
}
