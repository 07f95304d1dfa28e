package timeline

import "example.com/backtest/internal/vec"

// A Cursor is one strategy's place on a timeline. It rearranges the slices that it tracks as assets come and go.
type Cursor struct {
	Timeline *Timeline
	Epoch    *Epoch
	// Now is the latest close, and Origin the one at which the strategy started.
	Now, Origin int

	cashColumn int
	onChange   []func()
	history    history
}

// Start returns a cursor at close 0. cashColumn is the market column of the asset CASH, or -1.
func (t *Timeline) Start(cashColumn int) *Cursor {
	return &Cursor{Timeline: t, Epoch: t.First, cashColumn: cashColumn}
}

// Fork returns a cursor that starts at the latest close, and knows of nothing earlier.
func (c *Cursor) Fork() *Cursor {
	return &Cursor{Timeline: c.Timeline, Epoch: c.Epoch.asFirst(), Now: c.Now, Origin: c.Now, cashColumn: c.cashColumn}
}

// NextEpoch brings in the listings and delistings that end the present epoch.
func (c *Cursor) NextEpoch() {
	c.Epoch = c.Epoch.Next
	c.history.rows = c.history.rows[:0]
	for _, f := range c.onChange {
		f()
	}
}

// Halted returns the listed assets that cannot be traded at the latest close.
func (c *Cursor) Halted() []int32 { return c.Timeline.Halted(c.Now) }

// Cash returns the index of the asset CASH, which is the last, or -1 if there is none.
func (c *Cursor) Cash() int {
	last := c.Epoch.Size - 1
	if c.cashColumn < 0 || int(c.Epoch.Columns[last]) != c.cashColumn {
		return -1
	}
	return last
}

// FillInvestments gives a value to each asset but CASH, and returns their number.
func (c *Cursor) FillInvestments(values []float64, value float64) (count int) {
	vec.Fill(values, value)
	if i := c.Cash(); i >= 0 {
		values[i] = 0
		return len(values) - 1
	}
	return len(values)
}

// OnChange calls f whenever assets have come or gone, after the slices tracked so far have been rearranged.
func (c *Cursor) OnChange(f func()) { c.onChange = append(c.onChange, f) }

// Track keeps some rows, each with width numbers for each asset, in step with the listed assets. A new asset's
// numbers are start. It first makes the slice, unless that already has the right length.
func (c *Cursor) Track(values *[]float64, rows, width int, start float64) {
	if length := rows * width * c.Epoch.Size; len(*values) != length {
		*values = make([]float64, length)
		vec.Fill(*values, start)
	}
	c.OnChange(func() { c.Rearrange(values, rows, width, start) })
}

// TrackValues is Track for one number for each asset.
func (c *Cursor) TrackValues(values *[]float64, start float64) { c.Track(values, 1, 1, start) }

// Rearrange is what Track does to a slice at a change of assets.
func (c *Cursor) Rearrange(values *[]float64, rows, width int, start float64) {
	e := c.Epoch
	*values = Carry(e, *values, rows, width)
	for row := range rows {
		for _, j := range e.Listed {
			vec.Fill((*values)[(row*e.Size+j.Index)*width:][:width], start)
		}
	}
}

// TrackColumns keeps the listed assets' values from a row of the market.
func (c *Cursor) TrackColumns(values *[]float64, byColumn []float64) {
	c.TrackValues(values, 0)
	c.Epoch.Gather(*values, byColumn)
	c.OnChange(func() {
		for _, j := range c.Epoch.Listed {
			(*values)[j.Index] = byColumn[j.Column]
		}
	})
}

// TrackRates is TrackColumns for values that are only read. If they are all the same, nothing needs to move.
func (c *Cursor) TrackRates(rates *[]float64, byColumn []float64) {
	if _, least, most := vec.Range(byColumn); least < most {
		c.TrackColumns(rates, byColumn)
		return
	}
	*rates = byColumn[:c.Epoch.Size]
	c.OnChange(func() { *rates = byColumn[:c.Epoch.Size] })
}
