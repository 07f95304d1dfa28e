package simplex

import "slices"

// A Face is the part of a feasible set on which the same bounds are met.
type Face struct {
	// Free lists the coordinates that are on no bound, block by block.
	Free []int
	// Blocks has one for each group that is on a bound, and then one for all the other free coordinates. None is empty.
	Blocks []Block
	// Fixed holds the bound that each coordinate is on, and 0 for a free one. It is empty on the whole simplex.
	Fixed []float64

	listed []bool
	// settled is Fixed, with the sum of each block so far on its first coordinate.
	settled []float64
}

// A Block is a run of a face's free coordinates whose sum is the same all over the face.
type Block struct {
	From, To int
	Sum      float64
}

// Find sets f to the smallest face that holds x, which is within the limits. They may be nil.
func (f *Face) Find(x []float64, l *Limits) {
	f.Free, f.Blocks, f.Fixed = f.Free[:0], f.Blocks[:0], f.Fixed[:0]
	if l == nil {
		for i, weight := range x {
			if weight > 0 {
				f.Free = append(f.Free, i)
			}
		}
		f.endBlock(0, 1)
		return
	}
	f.listed = f.listed[:0]
	left := 1.0
	for i, weight := range x {
		bound, on := boundMet(weight, l.Min[i], l.Max[i])
		f.Fixed, f.listed = append(f.Fixed, bound), append(f.listed, on)
		left -= bound
	}
	f.settled = append(f.settled[:0], f.Fixed...)
	for _, g := range l.Groups {
		bound, on := boundMet(g.sum(x), g.Min, g.Max)
		if !on {
			continue
		}
		from, sum := len(f.Free), bound-g.sum(f.settled)
		for _, i := range g.Assets {
			f.list(i)
		}
		if from < len(f.Free) {
			f.settled[f.Free[from]] = sum
		}
		f.endBlock(from, sum)
		left -= sum
	}
	from := len(f.Free)
	for i := range x {
		f.list(i)
	}
	f.endBlock(from, left)
}

// boundMet returns the bound that a value is on, or else 0 and false.
func boundMet(value, lower, upper float64) (bound float64, on bool) {
	switch {
	case value <= lower+Slack:
		return lower, true
	case value >= upper-Slack:
		return upper, true
	}
	return 0, false
}

func (f *Face) list(i int) {
	if !f.listed[i] {
		f.Free, f.listed[i] = append(f.Free, i), true
	}
}

func (f *Face) endBlock(from int, sum float64) {
	if from < len(f.Free) {
		f.Blocks = append(f.Blocks, Block{from, len(f.Free), sum})
	}
}

// Equal reports whether two faces of the same set are the same.
func (f *Face) Equal(g *Face) bool {
	return slices.Equal(f.Free, g.Free) && slices.Equal(f.Blocks, g.Blocks) && slices.Equal(f.Fixed, g.Fixed)
}
