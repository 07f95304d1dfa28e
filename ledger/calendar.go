package ledger

import (
	"slices"

	"example.com/backtest/data"
)

type state uint8

const (
	tradable state = iota
	halted
	unlisted
)

// A calendar follows which assets can be traded as the closes go by.
type calendar struct {
	upcoming, current []data.Absence
	states            []state
	now               int
}

func (c *calendar) advance(now int) {
	c.now = now
	for len(c.upcoming) > 0 && c.upcoming[0].From <= now {
		c.current, c.upcoming = append(c.current, c.upcoming[0]), c.upcoming[1:]
	}
	c.current = slices.DeleteFunc(c.current, func(a data.Absence) bool { return a.Until <= now })
	clear(c.states)
	for _, a := range c.current {
		if c.states[a.Asset] = halted; now >= a.Gone {
			c.states[a.Asset] = unlisted
		}
	}
}
