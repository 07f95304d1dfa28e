package records

import (
	"runtime/debug"

	"example.com/backtest/data/internal/limits"
)

// A store hands out room for rows of values, in order, without ever moving what it holds.
type store struct {
	// expected is the number of cells to come, if that is known.
	expected int
	free     []float64
	segments int
	reserved int
	first    []float64
}

func (s *store) reserve(cells int) []float64 {
	if cells > len(s.free) {
		const largest = 4 << 20
		s.free = limits.NewCells(max(cells, s.expected-s.reserved, min(s.reserved, largest)))
		if s.segments++; s.segments == 1 {
			s.first = s.free
		}
	}
	room := s.free[:cells:cells]
	s.free, s.reserved = s.free[cells:], s.reserved+cells
	return room
}

// gather joins the used parts of what was reserved, which it takes over.
func (s *store) gather(parts [][]float64) []float64 {
	total := 0
	for _, part := range parts {
		total += len(part)
	}
	all := s.first
	if s.segments > 1 {
		all = limits.NewCells(total)
	}
	s.first, s.free = nil, nil
	at, released := 0, 0
	for i, part := range parts {
		if len(part) > 0 && &part[0] != &all[at] {
			copy(all[at:], part)
		}
		at, parts[i] = at+len(part), nil
		// Handing back the segments on the way keeps a large table from being in memory twice.
		if s.segments > 1 && at-released > max(8<<20, total/16) {
			debug.FreeOSMemory()
			released = at
		}
	}
	return all[:total]
}
