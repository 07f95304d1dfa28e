package reports

import "math"

// A thinning fits a long series into a chart. It splits all but the last period into buckets, and keeps
// the lowest and the highest value of each, in their order, so that no peak or trough is lost.
type thinning struct {
	periods int
	buckets int // 0 to keep every period
}

func newThinning(periods, maxPoints int) thinning {
	if periods <= maxPoints {
		return thinning{periods, 0}
	}
	return thinning{periods, (maxPoints - 1) / 2}
}

func (t thinning) points() int {
	if t.buckets == 0 {
		return t.periods + 1
	}
	return 2*t.buckets + 2
}

// end returns the number of periods in the first so many buckets.
func (t thinning) end(buckets int) int { return buckets * (t.periods - 1) / t.buckets }

// closes returns the close of each point, the opening one first. A bucket's two values stand at its ends.
func (t thinning) closes(opening int) []int {
	closes := append(make([]int, 0, t.points()), opening)
	for b := range t.buckets {
		closes = append(closes, opening+t.end(b)+1, opening+t.end(b+1))
	}
	for next := closes[len(closes)-1] + 1; next <= opening+t.periods; next++ {
		closes = append(closes, next)
	}
	return closes
}

// A thinner takes a series one period at a time.
type thinner struct {
	thinning
	packedSeries
	bucket, left int // the current bucket, and the periods left in it
	low, high    float64
	rising       bool // the high came after the low
}

// start begins a series with its value at the opening close.
func (t thinning) start(name string, opening float64) *thinner {
	s := &thinner{thinning: t, packedSeries: packedSeries{name, make([]byte, 0, 4*t.points())}}
	s.add(opening)
	return s
}

func (s *thinner) push(value float64) {
	if s.bucket == s.buckets {
		s.add(value)
		return
	}
	if s.left == 0 {
		s.left, s.low, s.high = s.end(s.bucket+1)-s.end(s.bucket), math.Inf(1), math.Inf(-1)
	}
	if value < s.low {
		s.low, s.rising = value, false
	}
	if value > s.high {
		s.high, s.rising = value, true
	}
	if s.left--; s.left == 0 {
		if !s.rising {
			s.low, s.high = s.high, s.low
		}
		s.add(s.low) // infinite if the bucket had no value, which a chart leaves as a gap
		s.add(s.high)
		s.bucket++
	}
}
