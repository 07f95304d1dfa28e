package ledger

import (
	"container/heap"
	"iter"
)

// A cut is a planned position from which a lot may be taken. Its harm is the squared error that this adds for the money freed.
type cut struct {
	position int
	harm     float64
}

// cuts is a heap with the least harm first, and of equal harms the first position.
type cuts []cut

func (c cuts) Len() int      { return len(c) }
func (c cuts) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (c *cuts) Push(x any)   { *c = append(*c, x.(cut)) }

func (c cuts) Less(i, j int) bool {
	return c[i].harm < c[j].harm || c[i].harm == c[j].harm && c[i].position < c[j].position
}

func (c *cuts) Pop() any {
	*c = (*c)[:len(*c)-1]
	return nil
}

// leastHarmFirst yields the planned positions that may be cut. Few of them are needed, so it orders them only as it goes.
func (a *Account) leastHarmFirst(mayCut func(*position) bool) iter.Seq[*position] {
	return func(yield func(*position) bool) {
		lot := a.lot.Float()
		a.cuts = a.cuts[:0]
		for j := range a.plan {
			if p := &a.plan[j]; mayCut(p) {
				a.cuts = append(a.cuts, cut{j, lot*p.price - 2*p.excess})
			}
		}
		heap.Init(&a.cuts)
		for len(a.cuts) > 0 && yield(&a.plan[a.cuts[0].position]) {
			heap.Pop(&a.cuts)
		}
	}
}
