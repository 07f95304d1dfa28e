package simplex

import (
	"gonum.org/v1/gonum/floats"

	"example.com/backtest/internal/vec"
)

// A Covariance is a positive definite [Hessian] with an exact product.
type Covariance interface {
	Hessian
	// Times sets dst to H x. dst may be x.
	Times(dst, x []float64)
}

// Minimize moves weights to the minimum of w'Cw/2 + linear·w over the set, exactly, by the method of [Quadratic] on
// their parts. It starts from their projection.
func (s *Split) Minimize(weights []float64, c Covariance, linear []float64) error {
	if s.assets == 0 {
		return nil
	}
	if !s.Contains(weights) {
		s.Project(weights)
	}
	s.hessian.reset(c, s.assets)
	s.linear = append(append(append(s.linear[:0], linear...), linear...), 0, 0)
	s.quadratic.Limits = &s.limits
	s.quadratic.Reset()
	parts := s.divide(weights)
	err := s.quadratic.Minimize(parts, &s.hessian, s.linear)
	join(weights, parts)
	return err
}

// A splitHessian is a covariance in terms of the parts of a [Split]. Cash would make it singular, so a constant is
// added to every element. That does not move the minimum, since the parts add up to 1.
type splitHessian struct {
	whole    Covariance
	assets   int
	constant float64
	rows     [][]float64 // by asset, and then that of cash; empty until asked for
}

func (h *splitHessian) reset(c Covariance, n int) {
	h.whole = c
	h.assets = n
	h.constant = c.Row(0)[0]
	h.rows = vec.Resize(h.rows, n+1)
	for i := range h.rows {
		h.rows[i] = h.rows[i][:0]
	}
}

func (h *splitHessian) Row(part int) []float64 {
	n, i := h.assets, h.assets
	if part < 2*n {
		i = part % n
	}
	if len(h.rows[i]) == 0 {
		row := vec.Resize(h.rows[i], 2*n+2)
		clear(row)
		if i < n {
			copy(row, h.whole.Row(i))
			copy(row[n:], row[:n])
		}
		floats.AddConst(h.constant, row)
		h.rows[i] = row
	}
	return h.rows[i]
}

func (h *splitHessian) Times(dst, parts []float64) {
	n := h.assets
	join(dst[:n], parts)
	h.whole.Times(dst[:n], dst[:n])
	copy(dst[n:], dst[:n])
	clear(dst[2*n:])
}
