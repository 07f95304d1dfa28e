package metrics

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

var powersOfFive = [...]uint64{
	11: 48828125, 244140625, 1220703125, 6103515625, 30517578125, 152587890625, 762939453125,
	3814697265625, 19073486328125, 95367431640625, 476837158203125,
}

// appendShortest gives what strconv.AppendFloat(dst, x, 'g', -1, 64) does, several times faster for the
// sizes that are written without an exponent. Such numbers are most of the work of writing a report.
func appendShortest(dst []byte, x float64) []byte {
	size := math.Abs(x)
	if !(size >= 1e-4 && size < 1e6) {
		return strconv.AppendFloat(dst, x, 'g', -1, 64)
	}
	digits, decimals := shortestDigits(size)
	var text [24]byte
	binary.LittleEndian.PutUint64(text[0:], eightDigits(digits/1e16))
	binary.LittleEndian.PutUint64(text[8:], eightDigits(digits/1e8%1e8))
	binary.LittleEndian.PutUint64(text[16:], eightDigits(digits%1e8))

	point := len(text) - decimals
	start, end := min(6, point-1), len(text)
	for start < point-1 && text[start] == '0' {
		start++
	}
	for end > point && text[end-1] == '0' {
		end--
	}
	if x < 0 {
		dst = append(dst, '-')
	}
	if dst = append(dst, text[start:point]...); end > point {
		dst = append(append(dst, '.'), text[point:end]...)
	}
	return dst
}

// shortestDigits returns the roundest whole number that, over 10^decimals, reads back as x. It scales x
// exactly to 17 or 18 digits, where neighbouring floats are from 2 to 23 apart.
func shortestDigits(x float64) (digits uint64, decimals int) {
	raw := math.Float64bits(x)
	exponent := int(raw>>52) - 1023
	decimals = 16 - exponent*1233>>12 // 1233/4096 is log10(2)

	// The scaled x is whole + fraction/2^shift, and its neighbours are spacing/2^shift away.
	spacing, shift := powersOfFive[decimals], uint(52-exponent-decimals)&63
	high, low := bits.Mul64(raw&(1<<52-1)|1<<52, spacing)
	whole, fraction := high<<(64-shift)|low>>shift, low&(1<<shift-1)
	nearest := func(steps, step uint64) (multiple, distance uint64) {
		below := (whole-steps*step)<<shift | fraction
		above := step<<shift - below
		if below+steps&1 > above { // a tie goes to the even one
			steps++
		}
		return steps * step, min(below, above)
	}
	digits, _ = nearest(whole, 1)
	if tens, distance := nearest(whole/10, 10); 2*distance < spacing {
		digits = tens
	}
	if hundreds, distance := nearest(whole/100, 100); 2*distance < spacing {
		digits = hundreds
	}
	return digits, decimals
}

// eightDigits returns the digits of n < 1e8 as bytes, lowest byte first. It splits n into fours, pairs and
// single digits, dividing all the parts at once by multiplying.
func eightDigits(n uint64) uint64 {
	fours := n/1e4 | n%1e4<<32
	hundreds := fours * 10486 >> 20 & 0x0000007f_0000007f
	pairs := hundreds | (fours-100*hundreds)<<16
	tens := pairs * 103 >> 10 & 0x000f_000f_000f_000f
	return tens | (pairs-10*tens)<<8 | 0x30303030_30303030
}
