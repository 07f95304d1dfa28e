package numeric

// A Candidate ranks by its score, lowest first, and then by its index.
type Candidate struct {
	Score float64
	Index int
}

func (c Candidate) before(other Candidate) bool {
	return c.Score < other.Score || c.Score == other.Score && c.Index < other.Index
}

// SelectFirst moves the first count candidates to the front, in no particular order (Hoare 1961).
func SelectFirst(all []Candidate, count int) {
	for count > 0 && count < len(all) {
		last := len(all) - 1
		all[count], all[last] = all[last], all[count]
		pivot, below := all[last], 0
		for i, c := range all[:last] {
			all[i], all[below] = all[below], c
			if c.before(pivot) {
				below++
			}
		}
		all[below], all[last] = pivot, all[below]
		if count <= below {
			all = all[:below]
		} else {
			all, count = all[below+1:], count-below-1
		}
	}
}
