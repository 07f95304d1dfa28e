package engine

import "slices"

// A history holds the periods after first, rewritten in terms of the assets listed now.
type history struct {
	first int
	rows  []float64
}

// past returns up to count periods that end at the latest close. Its capacity ends there too, so that
// reslicing cannot reach the future.
func (u *Universe) past(count int) []float64 {
	n, now := u.Size(), u.now
	first := max(now-max(count, 0), u.origin)
	if e := u.epoch; first >= e.start {
		return slices.Clip(e.rows[(first-e.start)*n : (now-e.start)*n])
	}
	h := &u.history
	if len(h.rows) == 0 {
		h.first = first
	} else if first < h.first {
		h.first, h.rows = first, nil // an earlier call's rows must stay as they are
	}
	for t := h.first + len(h.rows)/n; t < now; t++ {
		have := len(h.rows)
		h.rows = slices.Grow(h.rows, n)[:have+n]
		u.sim.market.Gather(h.rows[have:], t+1, u.epoch.columns)
	}
	return slices.Clip(h.rows[(first-h.first)*n:])
}
