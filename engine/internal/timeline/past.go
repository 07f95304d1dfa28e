package timeline

import "slices"

// A history holds the periods after the close first, rewritten for the assets that are listed now.
type history struct {
	first int
	rows  []float64
}

// Past returns up to count periods that end at the latest close. Its capacity ends there too, so that
// reslicing cannot reach the future.
func (c *Cursor) Past(count int) []float64 {
	e, n := c.Epoch, c.Epoch.Size
	first := max(c.Now-max(count, 0), c.Origin)
	if first >= e.Start {
		return slices.Clip(e.Rows[(first-e.Start)*n : (c.Now-e.Start)*n])
	}
	h := &c.history
	if len(h.rows) == 0 {
		h.first = first
	} else if first < h.first {
		h.first, h.rows = first, nil // an earlier call's rows must stay as they are
	}
	for t := h.first + len(h.rows)/n; t < c.Now; t++ {
		have := len(h.rows)
		h.rows = slices.Grow(h.rows, n)[:have+n]
		c.GatherPeriod(h.rows[have:], t+1, e.Columns)
	}
	return slices.Clip(h.rows[(first-h.first)*n:])
}

// GatherPeriod writes the relatives of some of the listed assets in a period, counted from 1.
func (c *Cursor) GatherPeriod(dst []float64, period int, columns []int32) {
	if e := c.Epoch; period > e.Start && len(columns) == e.Size {
		copy(dst, e.Row(period-1))
		return
	}
	c.Timeline.Market.Gather(dst, period, columns)
	if c.Timeline.isMirror {
		invert(dst)
	}
}

// GatherAsset writes the relatives of listed asset i, from a period on.
func (c *Cursor) GatherAsset(dst []float64, period, i int) {
	e := c.Epoch
	for k := range dst {
		if row := period + k - 1 - e.Start; row >= 0 {
			dst[k] = e.Rows[row*e.Size+i]
		} else {
			c.GatherPeriod(dst[k:k+1], period+k, e.Columns[i:i+1])
		}
	}
}
