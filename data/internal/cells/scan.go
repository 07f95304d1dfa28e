package cells

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
)

// Slack is the capacity that text has after its last line feed, so that a word of eight bytes may
// be loaded anywhere in it.
const Slack = 16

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

// maxDecimals is the exponent of the largest power of ten that float64 holds exactly.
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

// ScanPlain fills dst from the cells at text[at:] for as long as they are empty or plain decimals
// such as -12.5, perhaps padded or quoted, with exactly strconv's result. It returns how many it took,
// and where the next cell starts. rowEnded means that the next cell is on a new line.
func ScanPlain(dst []float64, text []byte, at int, separator, point byte) (taken, next int, rowEnded bool) {
	text = text[:len(text)+Slack]
	for i, short := 0, true; i < len(dst); i++ {
		if short && i < len(dst)-1 && text[at+1] == point && point != separator {
			var more int
			more, at = scanRelatives(dst[i:len(dst)-1], text, at, separator, point)
			i += more
		}
		cell, quoted := at, false
		if text[at] <= '"' {
			for text[at] == ' ' {
				at++
			}
			quoted = text[at] == '"'
			if quoted {
				at++
			}
		}
		// The sign is found without a branch, since the signs of returns are random and a branch would be
		// mispredicted.
		sign := (uint64(text[at]^'-') - 1) & (1 << 63)
		at += int(sign >> 63)
		// The whole part goes by bytes: its length is easy to predict, so the processor runs ahead.
		start, digits, decimals := at, uint64(0), 0
		for ; IsDigit(text[at]); at++ {
			digits = 10*digits + uint64(text[at]-'0')
		}
		if text[at] == point && at > start && (point != separator || quoted) {
			at++
			x := word(text, at) ^ zeros
			for ; nonDigits(x) == 0; x = word(text, at+decimals) ^ zeros {
				digits, decimals = digits*1e8+eightDigits(x), decimals+8
			}
			rest := bits.TrailingZeros64(nonDigits(x)) >> 3
			digits = digits*powers[rest].whole + eightDigits(x<<8<<((56-8*rest)&63))
			decimals += rest
			at += decimals
		}
		var value float64
		switch length := at - start; {
		case length == 0:
			value = math.NaN()
			if separator == ' ' || sign != 0 {
				return i, cell, false
			}
		case length <= 15:
			value, short = float64(int64(digits))/powers[decimals&31].exact, decimals < 8
		case length <= 20 && decimals > 0 && digits >= 1<<53:
			value, short = powers[decimals&31].divide(digits), false
		default:
			value = longDecimal(text[start:at], digits, decimals)
		}
		if at > start && math.IsNaN(value) {
			return i, cell, false
		}
		dst[i] = math.Float64frombits(math.Float64bits(value) | sign)
		if quoted {
			if text[at] != '"' {
				return i, cell, false
			}
			at++
		}
		if end := text[at]; end != separator {
			switch {
			case end == '\n':
				return i + 1, at + 1, true
			case end == '\r' && text[at+1] == '\n':
				return i + 1, at + 2, true
			}
			return i, cell, false
		}
		at++
	}
	return len(dst), at, false
}

// scanRelatives is ScanPlain for the commonest cell, such as 1.01234, whose digits fit in one word.
func scanRelatives(dst []float64, text []byte, at int, separator, point byte) (taken, next int) {
	for i := range dst {
		cell := (*[Slack]byte)(text[at : at+Slack])
		x := (word(cell[:], 1)&^0xff | uint64(cell[0])) ^ zeros
		stops := nonDigits(x)
		length := bits.TrailingZeros64(stops)>>3 + 1
		if cell[1] != point || length < 3 || cell[length&15] != separator {
			return i, at
		}
		dst[i] = float64(int64(eightDigits(x&((stops&-stops)>>7-1)))) / 1e7
		at += length + 1
	}
	return len(dst), at
}

// longDecimal returns the value of a number that may not fit in 53 bits, or NaN to leave it to strconv.
func longDecimal(text []byte, digits uint64, decimals int) float64 {
	const fit = 19 // digits, in 64 bits
	switch {
	case decimals > maxDecimals, decimals == 0, len(text) > fit+1 && len(bytes.TrimLeft(text, "0.,")) > fit:
		return math.NaN()
	case digits < 1<<53:
		return float64(int64(digits)) / powers[decimals].exact
	}
	return powers[decimals].divide(digits)
}
