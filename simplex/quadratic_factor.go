package simplex

import "example.com/backtest/internal/vec"

// A factor holds a positive definite matrix as U'DU, with U unit upper triangular. It can gain or
// lose a row and column, or gain a rank-one term, in quadratic time (Gill, Golub, Murray and
// Saunders 1974).
type factor struct {
	upper    []float64
	stride   int
	diagonal []float64
	scratch  [panel]float64
}

func (f *factor) size() int { return len(f.diagonal) }

// row returns row i of U, right of the diagonal.
func (f *factor) row(i int) []float64 { return f.upper[i*f.stride+i+1 : i*f.stride+f.size()] }

// grow appends a column with the given corner. It overwrites column.
func (f *factor) grow(column []float64, corner float64) {
	k := f.size()
	if k == f.stride {
		wider := max(k+k/2, 8) | 8 // rows a power of two apart would share few lines of the cache
		upper := make([]float64, wider*wider)
		for i := range k {
			copy(upper[i*wider+i+1:], f.row(i))
		}
		f.upper, f.stride = upper, wider
	}
	f.forward(column)
	pivot := corner
	for i, v := range column {
		u := v / f.diagonal[i]
		f.upper[i*f.stride+k] = u
		pivot -= u * v
	}
	// A dependent column gets a tiny pivot, so its step runs on until a bound stops it.
	f.diagonal = append(f.diagonal, max(pivot, 1e-14*corner, 1e-200))
}

// remove deletes row and column p.
func (f *factor) remove(p int) {
	f.update(p+1, f.diagonal[p], f.row(p))
	for i := range p {
		row := f.row(i)
		copy(row[p-i-1:], row[p-i:])
	}
	for i := p + 1; i < f.size(); i++ {
		copy(f.upper[(i-1)*f.stride+i:], f.row(i))
	}
	f.diagonal = append(f.diagonal[:p], f.diagonal[p+1:]...)
}

// update adds weight v v' to the block that starts at row first. It overwrites v.
func (f *factor) update(first int, weight float64, v []float64) {
	for j := range v {
		p, before := v[j], f.diagonal[first+j]
		after := before + weight*p*p
		f.diagonal[first+j] = after
		share := weight / after
		weight = share * before
		row := f.row(first + j)
		addScaled(v[j+1:], -p, row)
		addScaled(row, share*p, v[j+1:])
	}
}

// panel is how many rows the solves take together. One kernel call for each row would wait for the stores of the call before.
const panel = 8

// forward solves U'y = b in place.
func (f *factor) forward(b []float64) {
	for from := 0; from < len(b); from += panel {
		to := min(from+panel, len(b))
		for j := from; j < to; j++ {
			f.scratch[j-from] = -b[j]
			addScaled(b[j+1:to], -b[j], f.upper[j*f.stride+j+1:])
		}
		if to < len(b) {
			vec.Combine(b[to:], f.scratch[:], f.upper[from*f.stride+to:], f.stride)
		}
	}
}

// backward solves Ux = y in place.
func (f *factor) backward(y []float64) {
	for to := len(y); to > 0; to -= panel {
		from := max(to-panel, 0)
		known := f.scratch[:to-from]
		clear(known)
		if to < len(y) {
			vec.Dots(known, y[to:], f.upper[from*f.stride+to:], f.stride)
		}
		for j := to - 1; j >= from; j-- {
			y[j] -= known[j-from] + dot(y[j+1:to], f.upper[j*f.stride+j+1:])
		}
	}
}

// reject takes from v its part along u, under the inner product that D⁻¹ defines.
func (f *factor) reject(v, u []float64) {
	var cross, own float64
	for j, d := range f.diagonal {
		scaled := u[j] / d
		cross += scaled * v[j]
		own += scaled * u[j]
	}
	addScaled(v, -cross/own, u)
}

// short is the length under which a loop beats the call to a kernel.
const short = 16

func addScaled(dst []float64, a float64, x []float64) {
	if len(dst) >= short {
		vec.AddScaled(dst, dst, x, a, 0)
		return
	}
	for i, v := range x[:len(dst)] {
		dst[i] += a * v
	}
}

func dot(x, y []float64) (sum float64) {
	if len(x) >= short {
		return vec.Dot(x, y)
	}
	for i, v := range y[:len(x)] {
		sum += x[i] * v
	}
	return sum
}
