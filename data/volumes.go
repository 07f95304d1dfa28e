package data

import "math"

// A Series holds a number for each close of a run of closes. NaN is one that is not known.
type Series struct {
	First  int
	Values []float64
}

// At returns the number at a close, or NaN outside the run.
func (s Series) At(at int) float64 {
	if at < s.First || at >= s.First+len(s.Values) {
		return math.NaN()
	}
	return s.Values[at-s.First]
}
