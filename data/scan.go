package data

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// This file reads text eight bytes at a time. Text ends with a line feed and has slack bytes of
// capacity after that, so a word may be loaded anywhere in it.
const slack = 48

const (
	lanes     = 0x0101010101010101 // times a byte, that byte in all eight places
	laneHighs = 0x80 * lanes
	zeros     = '0' * lanes
)

func word(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+8]) }

// stopAt returns the position in w of the first separator or control character up to CR, or 8.
func stopAt(w, separators uint64) int {
	return bits.TrailingZeros64((((w^separators)-lanes)|(w-('\r'+1)*lanes))&^w&laneHighs) >> 3
}

// nonDigits sets a high bit if any of the bytes, which have had '0' taken off, is over 9.
func nonDigits(x uint64) uint64 { return ((x + 0x76*lanes) | x) & laneHighs }

// eightDigits returns the number that the bytes spell, lowest byte first.
func eightDigits(x uint64) uint64 {
	x = (x * (1 + 10<<8) >> 8) & 0x00ff00ff00ff00ff
	x = (x * (1 + 100<<16) >> 16) & 0x0000ffff0000ffff
	return x * (1 + 10000<<32) >> 32
}

// maxDecimals is the last power of ten that float64 holds exactly.
const maxDecimals = 22

// A power is a power of ten in the forms that scanPlain needs.
type power struct {
	whole uint64 // wraps past 10^19
	exact float64
	// The power's inverse is a little over reciprocal times 2^-shift.
	reciprocal uint64
	shift      int
}

var powers = func() (table [32]power) {
	whole, fives := uint64(1), uint64(1)
	for k := range maxDecimals + 1 {
		length := bits.Len64(fives)
		reciprocal, _ := bits.Div64(1<<62-1, math.MaxUint64, fives<<(64-length))
		table[k] = power{whole, math.Pow10(k), reciprocal, 62 + length + k}
		whole, fives = 10*whole, 5*fives
	}
	return table
}()

// divide returns digits over the power, correctly rounded, or NaN in the rare case too close to call.
// It is Eisel and Lemire's method with one multiplication.
func (p *power) divide(digits uint64) float64 {
	spare := bits.LeadingZeros64(digits)
	high, _ := bits.Mul64(digits<<(spare&63), p.reciprocal)
	rounded := float64(int64(high))
	if rounded != float64(int64(high+2)) {
		return math.NaN()
	}
	return rounded * math.Float64frombits(uint64(1023+64-p.shift-spare)<<52)
}

// scanPlain fills dst from the cells at text[at:] for as long as they are empty or plain decimals
// such as -12.5, with exactly strconv's result. It returns how many it took, and where the next cell
// starts. rowEnded means that the next cell is on a new line.
func scanPlain(dst []float64, text []byte, at int, separator, point byte) (taken, next int, rowEnded bool) {
	text = text[:len(text)+slack]
	separators := uint64(separator) * lanes
	for i := range dst {
		cell := (*[slack]byte)(text[at : at+slack])
		// Finding the end waits for nothing else, so the processor can work on several cells at once.
		length := 1 + stopAt(word(cell[:], 1), separators)
		if length == 9 {
			if length += stopAt(word(cell[:], 9), separators); length == 17 {
				length += stopAt(word(cell[:], 17), separators)
			}
		}
		value := math.NaN()
		if first := cell[0]; first == separator || first == '\n' || first == '\r' {
			if length = 0; separator == ' ' {
				return i, at, false
			}
		} else {
			sign := 0
			if first == '-' {
				sign = 1
			}
			x := word(cell[:], sign) ^ zeros
			whole := bits.TrailingZeros64(nonDigits(x)) >> 3
			if whole == 0 {
				return i, at, false
			}
			digits := eightDigits(x << ((64 - 8*whole) & 63))
			decimals := length - sign - whole - 1
			if decimals > 0 {
				if cell[sign+whole] != point {
					return i, at, false
				}
				from, ragged := sign+whole+1, (decimals-1)&7+1
				x = (word(cell[:], from) ^ zeros) << ((64 - 8*ragged) & 63)
				wrong, fraction := nonDigits(x), eightDigits(x)
				if decimals > 8 {
					x = word(cell[:], from+ragged) ^ zeros
					wrong, fraction = wrong|nonDigits(x), fraction*1e8+eightDigits(x)
					if decimals > 16 {
						if decimals > maxDecimals || fraction >= 1e11 {
							return i, at, false
						}
						x = word(cell[:], from+ragged+8) ^ zeros
						wrong, fraction = wrong|nonDigits(x), fraction*1e8+eightDigits(x)
					}
					if whole+decimals > 19 && digits != 0 {
						return i, at, false
					}
				}
				if wrong != 0 {
					return i, at, false
				}
				p := &powers[decimals&31]
				if digits = digits*p.whole + fraction; digits < 1<<53 {
					value = float64(int64(digits)) / p.exact
				} else if value = p.divide(digits); math.IsNaN(value) {
					return i, at, false
				}
			} else if value = float64(int64(digits)); decimals == 0 {
				return i, at, false
			}
			value = math.Float64frombits(math.Float64bits(value) | uint64(sign)<<63)
		}
		dst[i] = value
		if end := cell[length&31]; end != separator {
			switch {
			case end == '\n':
				return i + 1, at + length + 1, true
			case end == '\r' && cell[length&31+1] == '\n':
				return i + 1, at + length + 2, true
			}
			return i, at, false
		}
		at += length + 1
	}
	return len(dst), at, false
}
