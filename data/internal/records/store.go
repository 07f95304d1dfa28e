package records

import (
	"runtime/debug"

	"example.com/backtest/internal/pages"
)

// A store hands out room for one field of the records, in order, without ever moving what it holds.
type store[T any] struct {
	free     []T
	segments int
	reserved int
	first    []T
}

// reserve returns empty room for count more items, out of the expected number if that is known.
func (s *store[T]) reserve(count, expected int) []T {
	if count > len(s.free) {
		const largest = 4 << 20
		s.free = pages.Make[T](max(count, expected-s.reserved, min(s.reserved, largest)))
		s.segments++
		if s.segments == 1 {
			s.first = s.free
		}
	}
	room := s.free[:0:count]
	s.free, s.reserved = s.free[count:], s.reserved+count
	return room
}

// gather joins the used parts of what was reserved, which it takes from the chunks.
func (s *store[T]) gather(chunks []*chunk, field func(*chunk) *[]T) []T {
	total := 0
	for _, c := range chunks {
		total += len(*field(c))
	}
	all := s.first
	if s.segments > 1 {
		all = pages.Make[T](total)
	}
	s.first, s.free = nil, nil
	at, released := 0, 0
	for _, c := range chunks {
		part := field(c)
		if len(*part) > 0 && &(*part)[0] != &all[at] {
			copy(all[at:], *part)
		}
		at, *part = at+len(*part), nil
		// Handing back the segments on the way keeps a large table from being in memory twice.
		if s.segments > 1 && at-released > max(8<<20, total/16) {
			debug.FreeOSMemory()
			released = at
		}
	}
	return all[:total]
}
