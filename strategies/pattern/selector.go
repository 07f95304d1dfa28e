package pattern

import (
	"math"

	"example.com/backtest/internal/vec"
	"example.com/backtest/strategies/internal/numeric"
)

// A Selector picks periods by their dissimilarity, at several levels of strictness.
type Selector struct {
	levels int
	// choose orders the periods, counted from 0, so that each level's picks are a prefix, and writes
	// the prefixes' lengths, strictest level first.
	choose func(s *search)
}

// Nearest picks from 2% to 52% of the periods, in equal steps, the most alike and then the earliest first.
func Nearest(levels int) Selector { return Selector{levels, nearest} }

func nearest(s *search) {
	periods, steps := len(s.dissimilarity), max(len(s.counts)-1, 1)
	s.order = vec.Resize(s.order, periods)
	for period, dissimilarity := range s.dissimilarity {
		// Dropping the last bits lets distances tie that differ only in the order of their sums.
		s.order[period] = numeric.Candidate{Score: math.Float64frombits((math.Float64bits(dissimilarity) + 0x1555) &^ 0x3fff), Index: period}
	}
	among := s.order
	for level := len(s.counts) - 1; level >= 0; level-- {
		s.counts[level] = periods * (steps + 25*level) / (50 * steps)
		numeric.SelectFirst(among, s.counts[level])
		among = among[:s.counts[level]]
	}
}

// Within picks, at each level, the periods whose dissimilarity is at most its limit. The limits ascend.
func Within(limits []float64) Selector {
	loosest := limits[len(limits)-1]
	return Selector{len(limits), func(s *search) {
		for period, dissimilarity := range s.dissimilarity {
			if dissimilarity <= loosest {
				level := 0
				for _, limit := range limits {
					if dissimilarity > limit {
						level++
					}
				}
				s.byLevel[level] = append(s.byLevel[level], numeric.Candidate{Index: period})
			}
		}
		s.order = s.order[:0]
		for level, picks := range s.byLevel {
			s.order, s.byLevel[level] = append(s.order, picks...), picks[:0]
			s.counts[level] = len(s.order)
		}
	}}
}
