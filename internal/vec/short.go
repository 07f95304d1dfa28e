package vec

// short is the length under which a loop beats the call to a kernel.
const short = 16

// AddMultiple adds a x to dst. It is for slices that are often short.
func AddMultiple(dst []float64, a float64, x []float64) {
	if len(dst) >= short {
		AddScaled(dst, dst, x, a, 0)
		return
	}
	for i, v := range x[:len(dst)] {
		dst[i] += a * v
	}
}

// Inner is [Dot] for slices that are often short.
func Inner(x, y []float64) (sum float64) {
	if len(x) >= short {
		return Dot(x, y)
	}
	for i, v := range y[:len(x)] {
		sum += x[i] * v
	}
	return sum
}
