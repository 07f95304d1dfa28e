// Package ldl factorises a positive definite matrix, and keeps the factors up to date as it changes.
package ldl

import "example.com/backtest/internal/vec"

// A Factor holds a positive definite matrix as U'DU, with U unit upper triangular. It can gain or
// lose a row and column, or gain a rank-one term, in quadratic time (Gill, Golub, Murray and
// Saunders 1974). The zero value is that of an empty matrix.
type Factor struct {
	upper    []float64
	stride   int
	diagonal []float64
	spare    []float64
	scratch  [panel]float64
}

func (f *Factor) size() int { return len(f.diagonal) }

// row returns row i of U, right of the diagonal.
func (f *Factor) row(i int) []float64 { return f.upper[i*f.stride+i+1 : i*f.stride+f.size()] }

// reserve makes room for a size, and keeps the present rows.
func (f *Factor) reserve(size int) {
	if size <= f.stride {
		return
	}
	wider := (size+size/2+panel)&^(panel-1) | panel // rows a power of two apart would share few lines of the cache
	upper := make([]float64, wider*wider)
	for i := range f.size() {
		copy(upper[i*wider+i+1:], f.row(i))
	}
	f.upper, f.stride = upper, wider
}

// Reset starts a factorisation of some size. The caller then writes each row in turn to FromDiagonal, and calls Eliminate.
func (f *Factor) Reset(size int) {
	f.diagonal = f.diagonal[:0]
	f.reserve(size)
	f.diagonal, f.spare = vec.Resize(f.diagonal, size), vec.Resize(f.spare, size)
}

// FromDiagonal returns the storage of row i, from the diagonal on.
func (f *Factor) FromDiagonal(i int) []float64 { return f.upper[i*f.stride+i : i*f.stride+f.size()] }

// Eliminate turns row i of the matrix into that of U, by taking out the rows above it.
func (f *Factor) Eliminate(i int) {
	row, weights := f.FromDiagonal(i), f.spare[:i]
	corner := row[0]
	for above, d := range f.diagonal[:i] {
		weights[above] = -d * f.upper[above*f.stride+i]
	}
	if f.size() <= panel { // too small for kernels
		for above, weight := range weights {
			for j, u := range f.upper[above*f.stride+i:][:len(row)] {
				row[j] += weight * u
			}
		}
		f.diagonal[i] = floorPivot(row[0], corner)
		for j := range row {
			row[j] /= f.diagonal[i]
		}
		return
	}
	// Whole vectors are quickest. The cells that this adds on either side of the row are never used.
	from, to := i&^(panel-1), (f.size()+panel-1)&^(panel-1)
	wide := f.upper[i*f.stride:][from:to]
	clear(wide[:i-from])
	clear(wide[f.size()-from:])
	vec.Combine(wide, weights, f.upper[from:], f.stride)
	f.diagonal[i] = floorPivot(row[0], corner)
	vec.Scale(wide, wide, 1/f.diagonal[i])
}

// floorPivot gives a dependent column a tiny pivot, so that its step runs on until a bound stops it.
func floorPivot(pivot, corner float64) float64 { return max(pivot, 1e-14*corner, 1e-200) }

// Grow appends a column with the given corner. It overwrites column.
func (f *Factor) Grow(column []float64, corner float64) {
	k := f.size()
	f.reserve(k + 1)
	f.Forward(column)
	pivot := corner
	for i, v := range column {
		u := v / f.diagonal[i]
		f.upper[i*f.stride+k] = u
		pivot -= u * v
	}
	f.diagonal = append(f.diagonal, floorPivot(pivot, corner))
}

// Remove deletes row and column p.
func (f *Factor) Remove(p int) {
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

// Update adds v v' to the matrix. It overwrites v.
func (f *Factor) Update(v []float64) { f.update(0, 1, v) }

// update adds weight v v' to the block that starts at row first. It overwrites v.
func (f *Factor) update(first int, weight float64, v []float64) {
	for j := range v {
		p, before := v[j], f.diagonal[first+j]
		after := before + weight*p*p
		f.diagonal[first+j] = after
		share := weight / after
		weight = share * before
		row := f.row(first + j)
		vec.AddMultiple(v[j+1:], -p, row)
		vec.AddMultiple(row, share*p, v[j+1:])
	}
}

// panel is how many rows the solves take together. One kernel call for each row would wait for the stores of the call before.
const panel = 8

// Forward solves U'y = b in place.
func (f *Factor) Forward(b []float64) {
	for from := 0; from < len(b); from += panel {
		to := min(from+panel, len(b))
		for j := from; j < to; j++ {
			f.scratch[j-from] = -b[j]
			vec.AddMultiple(b[j+1:to], -b[j], f.upper[j*f.stride+j+1:])
		}
		if to < len(b) {
			vec.Combine(b[to:], f.scratch[:], f.upper[from*f.stride+to:], f.stride)
		}
	}
}

// Backward solves DUx = y in place. After Forward, that gives the solution of the whole system.
func (f *Factor) Backward(y []float64) {
	vec.Quotient(y, y, f.diagonal, 0)
	for to := len(y); to > 0; to -= panel {
		from := max(to-panel, 0)
		known := f.scratch[:to-from]
		clear(known)
		if to < len(y) {
			vec.Dots(known, y[to:], f.upper[from*f.stride+to:], f.stride)
		}
		for j := to - 1; j >= from; j-- {
			y[j] -= known[j-from] + vec.Inner(y[j+1:to], f.upper[j*f.stride+j+1:])
		}
	}
}

// Reject takes from v its part along u, under the inner product that D⁻¹ defines.
func (f *Factor) Reject(v, u []float64) {
	f.spare = vec.Resize(f.spare, f.size())
	scaled := f.spare
	vec.Quotient(scaled, u, f.diagonal, 0)
	vec.AddMultiple(v, -vec.Inner(scaled, v)/vec.Inner(scaled, u), u)
}
