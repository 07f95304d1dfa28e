package numeric

// A Candidate ranks by its score, lowest first, and then by its index.
type Candidate struct {
	Score float64
	Index int
}

// before returns 1 if c ranks before the other, and else 0.
func (c Candidate) before(other Candidate) int {
	return OneIf(c.Score < other.Score) | OneIf(c.Score == other.Score)&OneIf(c.Index < other.Index)
}

// OneIf returns 1 or 0. Counting by it avoids a branch that the processor could not predict.
func OneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// SelectFirst moves the first count candidates to the front, in no particular order (Hoare 1961).
func SelectFirst(all []Candidate, count int) {
	for count > 0 && count < len(all) {
		last := len(all) - 1
		all[count], all[last] = all[last], all[count]
		pivot, below := all[last], 0
		for i, c := range all[:last] {
			all[i], all[below] = all[below], c
			below += c.before(pivot)
		}
		all[below], all[last] = pivot, all[below]
		if count <= below {
			all = all[:below]
		} else {
			all, count = all[below+1:], count-below-1
		}
	}
}
