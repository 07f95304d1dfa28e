package vec

import "math"

func plainSoftmax(dst, scores, y []float64, a, origin, rate float64) (sum float64) {
	scores = scores[:len(dst)]
	_, top := plainAddScaled(scores, scores, y, a, origin)
	sum = plainExp(dst, scores, top, rate)
	plainScale(dst, dst, 1/sum)
	return sum
}

// plainExp splits each power into k ln 2 + r, sums Taylor's series for exp(r), and adds k to the
// exponent. With no call in the loop, that is several times as fast as math.Exp.
func plainExp(dst, x []float64, top, rate float64) (sum float64) {
	const rounder = 3 << 51 // adding it leaves the nearest integer in the low bits
	const ln2High = 0x1.62e43p-1
	for i, v := range x[:len(dst)] {
		power := rate * (v - top)
		shifted := power*math.Log2E + rounder
		v = 0
		if shifted > rounder-1000 {
			k := shifted - rounder
			r := power - k*ln2High - k*(math.Ln2-ln2High)
			r2 := r * r
			odd := 1 + r2*(1.0/6+r2*(1.0/120+r2*(1.0/5040+r2*(1.0/362880+r2*(1.0/39916800)))))
			even := 1 + r2*(0.5+r2*(1.0/24+r2*(1.0/720+r2*(1.0/40320+r2*(1.0/3628800+r2*(1.0/479001600))))))
			v = math.Float64frombits(math.Float64bits(even+r*odd) + math.Float64bits(shifted)<<52)
		}
		dst[i] = v
		sum += v
	}
	return sum
}
