package vec

import "math"

// plainProject finds the threshold whose excess sums to 1 by Newton's method from below (Michelot
// 1986), which needs no sort. Each round takes the threshold's rise off the elements themselves.
func plainProject(dst, x, y []float64, a, origin float64) {
	const rounding = 4e-15
	x, y = x[:len(dst)], y[:len(dst)]
	var sumX, sumY float64
	for i, v := range y {
		sumX += x[i]
		sumY += v - origin
	}
	threshold := (sumX - 1 + a*sumY) / float64(len(dst))

	var excess, top float64
	var count uint64
	for i, v := range y {
		v, kept := positivePart(x[i] + a*(v-origin) - threshold)
		dst[i], excess, count = v, excess+v, count+kept
		if v > top {
			top = v
		}
	}
	from, rise, before := 0.0, (excess-1)/float64(count), count
	if top > 1 { // no element can end above 1, and measuring from the top keeps huge ones' digits
		from, rise, before = top, -1, math.MaxUint64
	}
	for excess > 1+rounding {
		excess, count = 0, 0
		for i, v := range dst {
			v, kept := positivePart(v - from - rise)
			dst[i], excess, count = v, excess+v, count+kept
		}
		if count >= before {
			break
		}
		from, rise, before = 0, (excess-1)/float64(count), count
	}
	if excess > 1+rounding || excess < 1-rounding {
		plainScale(dst, dst, 1/excess)
	}
}

// positivePart returns max(v, 0), and 1 if that is positive. Bit masks stand in for a branch that the
// processor could not predict.
func positivePart(v float64) (float64, uint64) {
	bits := math.Float64bits(v)
	bits &^= uint64(int64(bits) >> 63)
	return math.Float64frombits(bits), -bits >> 63
}
