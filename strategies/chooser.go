package strategies

import (
	"math"

	"example.com/backtest/internal/vec"
)

// within picks, at each level, the periods no more unlike than its limit. The limits ascend.
func within(limits []float64) chooser {
	loosest := limits[len(limits)-1]
	levelOf := func(unlikeness float64) (level int) {
		for _, limit := range limits {
			if unlikeness > limit {
				level++
			}
		}
		return level
	}
	return func(s *search) {
		clear(s.counts)
		for _, unlikeness := range s.unlikeness {
			if unlikeness <= loosest {
				s.counts[levelOf(unlikeness)]++
			}
		}
		// A counting sort: each count becomes its level's start, and then its end.
		total := 0
		for level, count := range s.counts {
			s.counts[level] = total
			total += count
		}
		s.order = vec.Resize(s.order, total)
		for period, unlikeness := range s.unlikeness {
			if unlikeness <= loosest {
				next := &s.counts[levelOf(unlikeness)]
				s.order[*next].index = period
				*next++
			}
		}
	}
}

// nearest picks from 2% to 52% of the periods, the most alike and then the earliest first.
func nearest(s *search) {
	periods, steps := len(s.unlikeness), max(len(s.counts)-1, 1)
	s.order = vec.Resize(s.order, periods)
	for period, unlikeness := range s.unlikeness {
		// Dropping the last bits lets distances tie that differ only in the order of their sums.
		s.order[period] = candidate{math.Float64frombits((math.Float64bits(unlikeness) + 0x1555) &^ 0x3fff), period}
	}
	among := s.order
	for level := len(s.counts) - 1; level >= 0; level-- {
		s.counts[level] = periods * (steps + 25*level) / (50 * steps)
		selectFirst(among, s.counts[level])
		among = among[:s.counts[level]]
	}
}
