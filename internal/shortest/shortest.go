// Package shortest writes a float64 with the fewest digits that read back as it. The text is that of strconv's format 'g',
// in about 60% of the time, which matters because a long run writes tens of millions of numbers.
package shortest

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// Append is strconv.AppendFloat(dst, x, 'g', -1, 64).
func Append(dst []byte, x float64) []byte {
	if size := math.Abs(x); !(size > 1e-300 && size < 1e300) {
		return strconv.AppendFloat(dst, x, 'g', -1, 64)
	}
	const room = 32
	dst = slices.Grow(dst, 1+room)
	if x < 0 {
		dst = append(dst, '-')
	}
	text := (*[room]byte)(dst[len(dst) : len(dst)+room])
	digits, power := decimalOf(math.Abs(x))

	var length int
	switch {
	case power < -4 || power >= 6: // 1.25e+07
		length = putWithPoint(text, digits, 1)
		length += putExponent(text[length:], power)
	case power < 0: // 0.00125
		copy(text[:], "0.000")
		length = 1 - power + putDigits(text[1-power:], digits)
	default: // 12.5
		length = putWithPoint(text, digits, power+1)
	}
	return dst[:len(dst)+length]
}

// putWithPoint writes 17 digits with a point after the first few, and returns the length without any needless end.
func putWithPoint(text *[32]byte, digits uint64, whole int) (length int) {
	count := putDigits(text[1:], digits)
	for i := range whole {
		text[i] = text[i+1]
	}
	text[whole] = '.'
	if count <= whole {
		return whole
	}
	return count + 1
}

// putDigits writes 17 digits, and returns how many come before the final zeros.
func putDigits(text []byte, digits uint64) (count int) {
	const zeros = 0x3030303030303030
	middle, last := eightDigits(digits/1e8%1e8), eightDigits(digits%1e8)
	text[0] = '0' + byte(digits/1e16)
	binary.LittleEndian.PutUint64(text[1:], middle|zeros)
	binary.LittleEndian.PutUint64(text[9:], last|zeros)
	if last == 0 {
		return 9 - bits.LeadingZeros64(middle)/8
	}
	return 17 - bits.LeadingZeros64(last)/8
}

// eightDigits returns the digits of n < 10^8, the first in the lowest byte. It splits n in two, then both halves at once,
// then all four quarters. The multiplications and shifts divide by 100 and by 10.
func eightDigits(n uint64) uint64 {
	halves := n/1e4 | n%1e4<<32
	hundreds := halves * 10486 >> 20 & 0x0000007f0000007f
	quarters := hundreds | (halves-100*hundreds)<<16
	tens := quarters * 103 >> 10 & 0x000f000f000f000f
	return tens | (quarters-10*tens)<<8
}

func putExponent(text []byte, power int) (length int) {
	text[0], text[1] = 'e', '+'
	if power < 0 {
		text[1], power = '-', -power
	}
	length = 4
	if power >= 100 {
		text[2], length = '0'+byte(power/100), 5
	}
	text[length-2], text[length-1] = '0'+byte(power/10%10), '0'+byte(power%10)
	return length
}
