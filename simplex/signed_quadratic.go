package simplex

// Minimize moves weights to the minimum of w'Hw/2 + linear·w over the set, plus any costs, exactly, by the method of
// [Quadratic] on their parts. H must be positive definite on the assets that can move, and scale about as large as its diagonal.
func (s *Split) Minimize(weights []float64, h Hessian, scale float64, linear []float64, costs *Costs) error {
	if s.assets == 0 {
		return nil
	}
	q := &s.quadratic
	q.Limits, q.Costs, q.Constant, q.isSplit = &s.limits, costs, scale, true
	q.Reset()
	parts := s.divide(weights)
	err := q.Minimize(parts, h, linear)
	join(weights, parts)
	return err
}

// Fix holds an asset at a weight, whatever its limits, until the next Reset.
func (s *Split) Fix(asset int, weight float64) {
	l, short := &s.limits, s.assets+asset
	l.Min[asset], l.Min[short] = max(weight, 0), min(weight, 0)
	l.Max[asset], l.Max[short] = l.Min[asset], l.Min[short]
}

// asset returns the asset of a coordinate, or the number of assets for the cash of a [Split].
func (q *Quadratic) asset(i int) int {
	if i < q.assets {
		return i
	}
	return min(i-q.assets, q.assets)
}

// isShort reports a coordinate that is a short part, or borrowed cash.
func (q *Quadratic) isShort(i int) bool { return i >= q.assets && i != 2*q.assets }

// otherPart returns the short part that goes with a long one, or the reverse. The lent and the borrowed cash go together too.
func (q *Quadratic) otherPart(i int) int {
	switch n := q.assets; {
	case i < n:
		return i + n
	case i < 2*n:
		return i - n
	}
	return i ^ 1
}

// row returns the row of H for a coordinate's asset, or nil for cash.
func (q *Quadratic) row(h Hessian, i int) []float64 {
	if asset := q.asset(i); asset < q.assets {
		return h.Row(asset)[:q.assets]
	}
	return nil
}
