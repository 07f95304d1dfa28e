package vec

import "math"

func plainDot(x, y []float64) (dot float64) {
	y = y[:len(x)]
	var a, b, c, d float64 // separate sums hide the latency of addition
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		a += x[0] * y[0]
		b += x[1] * y[1]
		c += x[2] * y[2]
		d += x[3] * y[3]
	}
	for i, v := range x {
		a += v * y[i]
	}
	return (a + b) + (c + d)
}

func plainMoments(x, y []float64, origin float64) (dot, sum, squares float64) {
	y = y[:len(x)]
	for i, v := range y {
		dot += x[i] * v
		v -= origin
		sum += v
		squares += v * v
	}
	return dot, sum, squares
}

func plainPowers(x []float64, origin float64) (squares, cubes, fourths float64) {
	for _, v := range x {
		v -= origin
		square := v * v
		squares += square
		cubes += square * v
		fourths += square * square
	}
	return squares, cubes, fourths
}

func plainDispersion(x []float64, a, origin, hurdle, rounding float64) (sum, squares, downside float64) {
	for _, v := range x {
		if math.Abs(v-1) < rounding {
			v = 1
		}
		deviation, shortfall := a*(v-origin), min(v-hurdle, 0)
		sum += deviation
		squares += deviation * deviation
		downside += shortfall * shortfall
	}
	return sum, squares, downside
}

func plainRange(x []float64) (sum, least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	for _, v := range x {
		sum += v
		if v < least {
			least = v
		}
		if v > most {
			most = v
		}
	}
	return sum, least, most
}

func plainScale(dst, x []float64, a float64) {
	x = x[:len(dst)]
	for i, v := range x {
		dst[i] = a * v
	}
}

func plainAddScaled(dst, x, y []float64, a, origin float64) (sum, most float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	most = math.Inf(-1)
	for i := range dst {
		v := x[i] + a*(y[i]-origin)
		dst[i] = v
		sum += v
		if v > most {
			most = v
		}
	}
	return sum, most
}

func plainAddPair(dst, x, y []float64, a, b float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := range dst {
		dst[i] += a*x[i] + b*y[i]
	}
}

func plainProduct(dst, x, y []float64, a float64) (sum float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := range dst {
		v := a * x[i] * y[i]
		dst[i] = v
		sum += v
	}
	return sum
}

func plainExcess(dst, x, y []float64) (sum float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := range dst {
		v := x[i]*y[i] - 1
		dst[i] = v
		sum += v
	}
	return sum
}

func plainQuotient(dst, x, y []float64, floor float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := range dst {
		divisor := y[i]
		if !(divisor > floor) {
			divisor = floor
		}
		dst[i] = x[i] / divisor
	}
}

func plainSignedRatio(dst, x, y []float64, a, b float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := range dst {
		s := x[i] + a
		ratio := s * math.Abs(s) / (y[i] + b + 1e-300)
		if !(ratio > -math.MaxFloat64) {
			ratio = -math.MaxFloat64
		}
		dst[i] = ratio
	}
}

func plainShrink(dst, x []float64, threshold float64) (sum float64) {
	x = x[:len(dst)]
	for i, v := range x {
		v -= min(max(v, -threshold), threshold)
		dst[i] = v
		sum += v
	}
	return sum
}

func plainTrim(dst, x []float64, least float64) {
	for i, v := range x[:len(dst)] {
		if math.Abs(v) < least {
			v = 0
		}
		dst[i] = v
	}
}

func plainSides(x []float64) (long, short float64) {
	for _, v := range x { // without a branch, which would be mispredicted half the time
		size := math.Abs(v)
		long += size + v
		short += size - v
	}
	return long, short
}

func plainScaleBySign(dst, x []float64, a, b float64) {
	for i, v := range x[:len(dst)] {
		positive := (v + math.Abs(v)) / 2
		dst[i] = a*positive + b*(v-positive)
	}
}

func plainClipScaled(dst, x, lower, upper []float64, low, high float64) (fixed, free float64) {
	x, lower, upper = x[:len(dst)], lower[:len(dst)], upper[:len(dst)]
	for i, v := range x {
		dst[i] = clip(low*v, lower[i], upper[i])
		if clip(high*v, lower[i], upper[i]) > dst[i] {
			free += v
		} else {
			fixed += dst[i]
		}
	}
	return fixed, free
}

// clip gives a bound in place of NaN.
func clip(v, lower, upper float64) float64 {
	if !(v > lower) {
		v = lower
	}
	if !(v < upper) {
		v = upper
	}
	return v
}

func plainClip(dst, x, lower, upper []float64, level float64) (sum, free float64) {
	x, lower, upper = x[:len(dst)], lower[:len(dst)], upper[:len(dst)]
	for i, v := range x {
		v -= level
		if v > lower[i] && v < upper[i] {
			free++
		}
		dst[i] = clip(v, lower[i], upper[i])
		sum += dst[i]
	}
	return sum, free
}

func plainSoftStep(dst, x, y []float64, a, origin, level, band float64) (sum, free float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i, v := range x {
		z, moves := a*(y[i]-origin)-level, 0.0
		if z > 0 {
			v, moves = v+z, 1
		} else if z+band < 0 {
			v, moves = v+(z+band), 1
		}
		if !(v > 0) {
			v, moves = 0, 0
		}
		dst[i] = v
		sum, free = sum+v, free+moves
	}
	return sum, free
}

func plainOutside(x, lower, upper []float64) (most float64) {
	lower, upper, most = lower[:len(x)], upper[:len(x)], math.Inf(-1)
	for i, v := range x {
		if lower[i]-v > most {
			most = lower[i] - v
		}
		if v-upper[i] > most {
			most = v - upper[i]
		}
	}
	return most
}

func plainDeviate(dst, squares, x, mean []float64) {
	squares, x, mean = squares[:len(dst)], x[:len(dst)], mean[:len(dst)]
	for i := range dst {
		v := x[i] - mean[i]
		dst[i] = v
		squares[i] += v * v
	}
}

func plainRebalance(held, target, relatives []float64, a, b float64) (total, moved float64) {
	target, relatives = target[:len(held)], relatives[:len(held)]
	for i, w := range target {
		w *= a
		moved += math.Abs(w - b*held[i])
		w *= relatives[i]
		held[i] = w
		total += w
	}
	return total, moved
}

func plainRebalanceAndCheck(held, target, relatives []float64, b float64) (total, moved, sum, least float64) {
	total, moved = plainRebalance(held, target, relatives, 1, b)
	sum, least, _ = plainRange(target[:len(held)])
	return total, moved, sum, least
}

func plainFeeLine(target, held, rates []float64, size float64) (slope, offset float64) {
	held, rates = held[:len(target)], rates[:len(target)]
	for i, w := range target {
		rate := math.Copysign(rates[i], size*w-held[i])
		slope += rate * w
		offset += rate * held[i]
	}
	return slope, offset
}

func plainImpactLine(target, held, rates []float64, size float64) (value, slope float64) {
	held, rates = held[:len(target)], rates[:len(target)]
	for i, w := range target {
		change := size*w - held[i]
		rate := rates[i] * math.Copysign(math.Sqrt(math.Abs(change)), change)
		value += rate * change
		slope += rate * w
	}
	return value, slope
}

func plainTally(held, exposure, profit, relatives []float64, a float64) (squares float64) {
	exposure, profit, relatives = exposure[:len(held)], profit[:len(held)], relatives[:len(held)]
	for i, w := range held {
		exposure[i] += w
		profit[i] += a * w * (relatives[i] - 1)
		squares += w * w
	}
	return squares
}

func plainClaims(row, scale, bonus, mean []float64, least, ownScale, ownBonus, ownMean float64) (sum float64) {
	scale, bonus, mean = scale[:len(row)], bonus[:len(row)], mean[:len(row)]
	for i, v := range row {
		v *= scale[i] * ownScale
		claim := 0.0
		if v > least && mean[i] <= ownMean {
			claim = v + ownBonus + bonus[i]
		}
		row[i] = claim
		sum += claim
	}
	return sum
}

func plainMeanPrice(dst, rows []float64, a float64) {
	for i := range dst {
		price, sum := 1.0, 1.0
		for at := i; at < len(rows); at += len(dst) {
			price *= rows[at]
			sum += price
		}
		dst[i] = capped(a * sum / price)
	}
}

func plainPeakPrice(dst, rows []float64, a float64) {
	for i := range dst {
		price, peak := 1.0, 1.0
		for at := i; at < len(rows); at += len(dst) {
			price *= rows[at]
			if price > peak {
				peak = price
			}
		}
		dst[i] = capped(a * peak / price)
	}
}

func capped(ratio float64) float64 {
	if ratio < Ceiling {
		return ratio
	}
	return Ceiling
}

func plainCombine(dst, weights, rows []float64, stride int) {
	addRows(dst, weights, rows, stride, len(weights), 1)
}

func plainCombinePicked(dst, weights, rows []float64, picks []int, stride int) {
	row := func(j int) []float64 { return rows[picks[j]*stride:][:len(dst)] }
	j := 0
	for ; j+4 <= len(weights); j += 4 { // four rows for each trip through dst
		w, p, q, r, s := [4]float64(weights[j:]), row(j), row(j+1), row(j+2), row(j+3)
		for i := range dst {
			dst[i] += w[0]*p[i] + w[1]*q[i] + w[2]*r[i] + w[3]*s[i]
		}
	}
	for ; j < len(weights); j++ {
		for i, v := range row(j) {
			dst[i] += weights[j] * v
		}
	}
}

func plainCombineByColumn(dst, weights, rows []float64, stride int) {
	clear(dst)
	addRows(dst, weights, rows, stride, (len(weights)+stride-1)/stride, stride)
}

// addRows takes count weights that lie step apart.
func addRows(dst, weights, rows []float64, stride, count, step int) {
	n := len(dst)
	j := 0
	for ; j+4 <= count; j += 4 { // four rows for each trip through dst
		a, b, c, d := weights[j*step], weights[(j+1)*step], weights[(j+2)*step], weights[(j+3)*step]
		p, q, r, s := rows[j*stride:][:n], rows[(j+1)*stride:][:n], rows[(j+2)*stride:][:n], rows[(j+3)*stride:][:n]
		for i := range dst {
			dst[i] += (a*p[i] + b*q[i]) + (c*r[i] + d*s[i])
		}
	}
	for ; j < count; j++ {
		for i, v := range rows[j*stride:][:n] {
			dst[i] += weights[j*step] * v
		}
	}
}

func plainDots(dst, x, rows []float64, stride int) {
	for j := range dst {
		dst[j] = plainDot(x, rows[j*stride:])
	}
}

func plainDistances(dst, x, rows []float64, stride int) {
	for j := range dst {
		var sum float64
		for i, v := range rows[j*stride:][:len(x)] {
			sum += (v - x[i]) * (v - x[i])
		}
		dst[j] = sum
	}
}
