package simplex

// Scale moves weights v, in place, within the limits as a capped index is: to clip(c v, Min, Max), with the one
// factor c at which they add up to total. A group whose sum would pass one of its bounds gets a factor of its own.
//
// An asset without weight gets only its minimum, or an equal part of what the others leave of its group's. So the
// result may add up to less than total, or to more if the minimums do.
func (l *Limits) Scale(v []float64, total float64) {
	p := l.space()
	lower, upper := l.Min, l.Max
	if len(l.Groups) > 0 {
		p.min, p.max = append(p.min[:0], lower...), append(p.max[:0], upper...)
		lower, upper = p.min, p.max
	}
	// Holding a group's factor between two values is the same as narrowing its assets' bounds to their weights there.
	s := &l.scaling
	for _, g := range l.Groups {
		if g.Min > g.sum(l.Min) {
			s.scale(lower, v, l.Min, l.Max, g.Assets, g.Min)
			shareShortfall(lower, l.Max, g)
		}
		if g.Max < g.sum(l.Max) {
			s.scale(upper, v, l.Min, l.Max, g.Assets, g.Max)
			for _, i := range g.Assets {
				upper[i] = max(upper[i], lower[i])
			}
		}
	}
	for i := len(s.all); i < len(v); i++ {
		s.all = append(s.all, i)
	}
	s.scale(v, v, lower, upper, s.all[:len(v)], total)
}

// scaling is scratch space.
type scaling struct{ all, free []int }

// scale sets dst = clip(c v, lower, upper) over some assets, for the c at which that adds up to total or comes
// nearest. Each round scales the free assets, and fixes either all that are too high or all that are too low,
// whichever are off by more (Bitran and Hax 1981). dst may be v.
func (s *scaling) scale(dst, v, lower, upper []float64, assets []int, total float64) {
	free := s.free[:0]
	for _, i := range assets {
		if v[i] > 0 {
			free = append(free, i)
		} else {
			dst[i], total = lower[i], total-lower[i]
		}
	}
	s.free = free
	for len(free) > 0 {
		var sum, over, under float64
		for _, i := range free {
			sum += v[i]
		}
		left := total
		scaled := func(i int) float64 { return left * (v[i] / sum) } // left/sum could overflow
		for _, i := range free {
			over += max(scaled(i)-upper[i], 0)
			under += max(lower[i]-scaled(i), 0)
		}
		still := free[:0]
		for _, i := range free {
			switch w := scaled(i); {
			case over == under || over > under && w > upper[i] || over < under && w < lower[i]:
				dst[i] = min(max(w, lower[i]), upper[i])
				total -= dst[i]
			default:
				still = append(still, i)
			}
		}
		free = still
	}
}

// shareShortfall adds equal amounts to a group's weights, each within its maximum, until they reach its minimum.
func shareShortfall(weights, upper []float64, g Group) {
	for range g.Assets {
		shortfall, open := g.Min-g.sum(weights), 0.0
		for _, i := range g.Assets {
			if weights[i] < upper[i] {
				open++
			}
		}
		if shortfall <= Slack || open == 0 {
			return
		}
		for _, i := range g.Assets {
			weights[i] = min(weights[i]+shortfall/open, upper[i])
		}
	}
}
