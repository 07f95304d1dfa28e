package simplex

import (
	"iter"
	"slices"

	"example.com/backtest/internal/vec"
)

// Cheapest writes a vertex that minimises cost·x. It starts from the minimum weights and buys the cheapest assets
// first, until each group has its minimum, and then until the weights add up to 1.
func (l *Limits) Cheapest(dst, cost []float64) {
	if l == nil {
		clear(dst)
		dst[slices.Index(cost, slices.Min(cost))] = 1
		return
	}
	if l.isSigned() {
		l.cheapestSigned(dst, cost)
		return
	}
	const rounding = 1e-15
	p := l.space()
	p.groupOf, p.room = l.groupNumbers(p.groupOf), p.room[:0]
	copy(dst, l.Min)
	taken := vec.Sum(dst)
	left := 1 - taken
	fill := func(i int, most float64) (amount float64) {
		amount = max(min(most, left, l.Max[i]-dst[i]), 0)
		dst[i] += amount
		left -= amount
		return amount
	}
	for _, g := range l.Groups {
		shortfall := g.Min - g.sum(dst)
		if shortfall > rounding {
			p.heap = append(p.heap[:0], g.Assets...)
			for i := range cheapestFirst(p.heap, cost) {
				shortfall -= fill(i, shortfall)
				if shortfall <= rounding {
					break
				}
			}
		}
		p.room = append(p.room, g.Max-g.sum(dst))
	}
	p.room = append(p.room, 1) // for the assets in no group
	p.heap = vec.Resize(p.heap, len(dst))
	for i := range p.heap {
		p.heap[i] = i
	}
	for i := range cheapestFirst(p.heap, cost) {
		if left <= rounding {
			break
		}
		k := p.groupOf[i]
		p.room[k] -= fill(i, p.room[k])
	}
}

// cheapestSigned starts from the weights nearest to 0, and buys each group's minimum. It buys the cheapest or sells the
// dearest until the weights add up to 1, and then does both for as long as that gains.
func (l *Limits) cheapestSigned(dst, cost []float64) {
	const rounding = 1e-15
	p := l.space()
	p.groupOf = l.groupNumbers(p.groupOf)
	sums, left := make([]float64, len(l.Groups)), 1.0
	move := func(i int, amount float64) {
		dst[i] += amount
		left -= amount
		for k := p.groupOf[i]; k < len(sums); k = l.enclosing(k) {
			sums[k] += amount
		}
	}
	// room returns how far a weight can move away from 0, upward and downward.
	room := func(i int) (up, down float64) {
		up, down = l.Max[i]-max(dst[i], 0), min(dst[i], 0)-l.Min[i]
		for k := p.groupOf[i]; k < len(sums); k = l.enclosing(k) {
			up, down = min(up, l.Groups[k].Max-sums[k]), min(down, sums[k]-l.Groups[k].Min)
		}
		return up, down
	}
	clear(dst)
	for i := range dst {
		move(i, min(max(0, l.Min[i]), l.Max[i]))
	}
	order := p.ascending(cost)
	for _, i := range order {
		if k := p.groupOf[i]; k < len(sums) && sums[k] < l.Groups[k].Min {
			up, _ := room(i)
			move(i, max(min(up, l.Groups[k].Min-sums[k]), 0))
		}
	}
	for first, last := 0, len(order)-1; ; {
		cheap, dear := order[first], order[last]
		up, _ := room(cheap)
		_, down := room(dear)
		switch {
		case up <= rounding && first < len(order)-1:
			first++
		case down <= rounding && last > 0:
			last--
		case left > rounding && up > rounding:
			move(cheap, min(up, left))
		case left < -rounding && down > rounding:
			move(dear, max(-down, left))
		case cost[cheap] < cost[dear] && min(up, down) > rounding:
			move(cheap, min(up, down))
			move(dear, -min(up, down))
		default:
			return
		}
	}
}

// cheapestFirst yields assets in order of cost, and those of equal cost in order of number. It uses a binary heap and
// does not sort, since usually only the first few are needed.
func cheapestFirst(heap []int, cost []float64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := len(heap)/2 - 1; at >= 0; at-- {
			siftDown(heap, cost, at)
		}
		for last := len(heap) - 1; last >= 0 && yield(heap[0]); last-- {
			heap[0] = heap[last]
			siftDown(heap[:last], cost, 0)
		}
	}
}

func siftDown(heap []int, cost []float64, at int) {
	precedes := func(i, j int) bool { return cost[i] < cost[j] || cost[i] == cost[j] && i < j }
	for child := 2*at + 1; child < len(heap); child = 2*at + 1 {
		if child+1 < len(heap) && precedes(heap[child+1], heap[child]) {
			child++
		}
		if !precedes(heap[child], heap[at]) {
			return
		}
		heap[at], heap[child] = heap[child], heap[at]
		at = child
	}
}

// ascending is [vec.Ascending], but several times as fast for finite values, of which ties come in no particular order.
func (p *projection) ascending(values []float64) []int {
	p.ranker.Sort(values)
	if p.ranker.Len() < len(values) {
		return vec.Ascending(values)
	}
	p.order = p.order[:0]
	for _, i := range p.ranker.Order {
		p.order = append(p.order, int(i))
	}
	return p.order
}
