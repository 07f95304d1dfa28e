package timeline

import "slices"

// Mirror returns the market that a short seller sees: each relative x is 1 / max(x, 1e-6).
func (t *Timeline) Mirror() *Timeline {
	mirror := *t
	mirror.isMirror = true
	link := &mirror.First
	for e := t.First; e != nil; e = e.Next {
		own := *e
		own.Rows = slices.Clone(e.Rows)
		invert(own.Rows)
		*link = &own
		link = &own.Next
	}
	return &mirror
}

// IsMirror reports that the timeline came from [Timeline.Mirror].
func (t *Timeline) IsMirror() bool { return t.isMirror }

func invert(relatives []float64) {
	for i, x := range relatives {
		relatives[i] = 1 / max(x, 1e-6)
	}
}
