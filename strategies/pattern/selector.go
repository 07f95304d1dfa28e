package pattern

import (
	"math"
	"slices"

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

// nearest sorts the periods into buckets by their leading bits, and then orders only the buckets in which a level ends.
func nearest(s *search) {
	const buckets, shift = 1024, 52 - 6 // 64 buckets for each power of two, counted down from the largest distance
	periods, steps := len(s.dissimilarity), max(len(s.counts)-1, 1)
	// Without their last bits, two distances are equal if they differ only by the order in which their terms were added.
	rounded := func(d float64) uint64 { return (math.Float64bits(d) + 0x1555) &^ 0x3fff }
	_, _, largest := vec.Range(s.dissimilarity[s.window:])
	lowest := int(rounded(largest)>>shift) - (buckets - 1)

	var ends [buckets]int32
	s.remaining, s.picks = vec.Resize(s.remaining, periods), vec.Resize(s.picks, periods)
	bucketOf, picks := s.remaining, s.picks
	for period, d := range s.dissimilarity {
		bucket := min(max(int(rounded(d)>>shift)-lowest, 0), buckets-1)
		bucketOf[period] = bucket
		ends[bucket]++
	}
	var total int32
	for bucket, size := range &ends {
		ends[bucket], total = total, total+size // the bucket's start, which becomes its end as it is filled
	}
	for period, bucket := range bucketOf {
		picks[ends[bucket]] = period
		ends[bucket]++
	}

	settled := 0
	for level := range s.counts {
		count := periods * (steps + 25*level) / (50 * steps)
		bucket, _ := slices.BinarySearch(ends[:], int32(count))
		if bucket > 0 {
			settled = max(settled, int(ends[bucket-1]))
		}
		open := picks[settled:ends[bucket]]
		s.order = vec.Resize(s.order, len(open))
		for j, period := range open {
			s.order[j] = numeric.Candidate{Score: math.Float64frombits(rounded(s.dissimilarity[period])), Index: period}
		}
		numeric.SelectFirst(s.order, count-settled)
		for j, c := range s.order {
			open[j] = c.Index
		}
		s.counts[level], settled = count, count
	}
}

// Within picks, at each level, the periods whose dissimilarity is at most its limit. The limits ascend.
func Within(limits []float64) Selector {
	return Selector{len(limits), func(s *search) { within(s, limits) }}
}

// within narrows the periods level by level. Its loops always store a period and then count it or not, because
// the processor could not predict a branch on the score.
func within(s *search, limits []float64) {
	scores, last := s.dissimilarity, len(limits)-1
	s.picks, s.remaining = vec.Resize(s.picks, len(scores)), vec.Resize(s.remaining, len(scores))
	picks, remaining := s.picks, s.remaining
	count, loosest := 0, limits[last]
	for period, score := range scores {
		remaining[count] = period
		count += numeric.OneIf(score <= loosest)
	}
	for level := last; level > 0; level-- {
		s.counts[level] = count
		kept, limit := 0, limits[level-1]
		for _, period := range remaining[:count] {
			stays := numeric.OneIf(scores[period] <= limit)
			remaining[kept], picks[count-1] = period, period
			kept, count = kept+stays, count+stays-1
		}
	}
	s.counts[0] = copy(picks, remaining[:count])
}
