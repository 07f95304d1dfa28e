package vec

import "math"

// indexBits is how many low bits of a tag hold its index. [Steepest] writes them over a slope's last digits, so that the
// least slope brings its index with it.
const indexBits = 20

const indexMask = 1<<indexBits - 1

// Tag returns the tag of an element for [Steepest], given the number of its set and an index under 2^20.
func Tag(set, index int) float64 { return math.Float64frombits(uint64(set)<<indexBits | uint64(index)) }

// IndexOf returns the index that a result of [Steepest] carries.
func IndexOf(slope float64) int { return int(math.Float64bits(slope) & indexMask) }

func plainSteepest(gradient, up, down, tags []float64, set float64) (rising, falling float64) {
	up, down, tags = up[:len(gradient)], down[:len(gradient)], tags[:len(gradient)]
	rising, falling = math.Inf(1), math.Inf(1)
	for i, slope := range gradient {
		index := math.Float64bits(tags[i]) ^ math.Float64bits(set)
		if index > indexMask {
			continue
		}
		if v := withIndex(up[i]+slope, index); v < rising {
			rising = v
		}
		if v := withIndex(down[i]-slope, index); v < falling {
			falling = v
		}
	}
	return rising, falling
}

func withIndex(slope float64, index uint64) float64 {
	if !(slope < math.MaxFloat64) {
		slope = math.MaxFloat64
	}
	return math.Float64frombits(math.Float64bits(max(slope, -math.MaxFloat64))&^indexMask | index)
}
