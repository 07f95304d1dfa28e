// Package ranks orders the assets of one cross-section by their scores or returns.
package ranks

import (
	"cmp"
	"math"
	"slices"

	"example.com/backtest/internal/vec"
)

// Tolerance is the share of the largest value in size under which two values count as tied.
const Tolerance = 1e-12

// A Ranker holds one ordering at a time, and reuses its storage for the next.
type Ranker struct {
	// Order holds the indices of the finite values, from the lowest value up.
	Order []int32
	// Starts holds the position in Order at which each run of tied values starts, and then the length of Order.
	Starts []int32

	items, spare []item
}

type item struct {
	value float64
	index int32
	key   [2]uint8
}

// Len returns the number of values that were ranked.
func (r *Ranker) Len() int { return len(r.Order) }

// Runs returns the number of distinct values.
func (r *Ranker) Runs() int { return len(r.Starts) - 1 }

// Run returns the indices that share the kth lowest value, counted from 0, and their mean rank, counted from 1.
func (r *Ranker) Run(k int) (indices []int32, rank float64) {
	from, to := r.Starts[k], r.Starts[k+1]
	return r.Order[from:to], float64(from+to+1) / 2
}

// RunAt returns the number of the run that holds a position in Order.
func (r *Ranker) RunAt(position int) int {
	k, starts := slices.BinarySearch(r.Starts, int32(position))
	if starts {
		return k
	}
	return k - 1
}

// Sort orders some values, and leaves out those that are NaN or infinite.
func (r *Ranker) Sort(values []float64) {
	items, count := vec.Resize(r.items, len(values)), 0
	for i, value := range values {
		items[count] = item{value: value, index: int32(i)}
		if math.Abs(value) <= math.MaxFloat64 {
			count++
		}
	}
	r.items, r.spare = items[:count], vec.Resize(r.spare, count)
	r.Order, r.Starts = vec.Resize(r.Order, count), vec.Resize(r.Starts, count+1)[:1]
	r.Starts[0] = 0
	if count == 0 {
		return
	}
	_, least, most := vec.Range(values)
	r.sortByKeys(least, most)
	r.sortWithinKeys()
	r.findTies()
}

// sortByKeys places each value on a scale of 65,536 steps from the least to the most, and sorts by that step, a byte at a
// time. This radix sort has no branch to mispredict, and leaves few values to compare.
func (r *Ranker) sortByKeys(least, most float64) {
	scale := 65535 / (most - least)
	if !(scale > 0 && scale <= math.MaxFloat64) {
		return // all keep the key 0
	}
	var places [2][256]int32
	for i := range r.items {
		item := &r.items[i]
		step := int((item.value - least) * scale)
		item.key = [2]uint8{uint8(step), uint8(step >> 8)}
		places[0][item.key[0]]++
		places[1][item.key[1]]++
	}
	var low, high int32
	for digit := range 256 {
		places[0][digit], low = low, low+places[0][digit]
		places[1][digit], high = high, high+places[1][digit]
	}
	items, spare := r.items, r.spare
	for i := range items {
		place := &places[0][items[i].key[0]]
		spare[*place] = items[i]
		*place++
	}
	for i := range spare {
		place := &places[1][spare[i].key[1]]
		items[*place] = spare[i]
		*place++
	}
}

// sortWithinKeys sorts each run of values with one key that is out of order.
func (r *Ranker) sortWithinKeys() {
	items := r.items
	for i := 1; i < len(items); i++ {
		if items[i-1].value <= items[i].value {
			continue
		}
		from, key := i-1, items[i].key
		for from > 0 && items[from-1].key == key {
			from--
		}
		for i+1 < len(items) && items[i+1].key == key {
			i++
		}
		slices.SortFunc(items[from:i+1], func(a, b item) int { return cmp.Compare(a.value, b.value) })
	}
}

func (r *Ranker) findTies() {
	items := r.items
	tolerance := max(Tolerance*max(-items[0].value, items[len(items)-1].value), math.SmallestNonzeroFloat64)
	order, starts, runs := r.Order[:len(items)], r.Starts[:len(items)+1], 0
	previous := math.Inf(-1)
	for i := range items {
		order[i], starts[runs] = items[i].index, int32(i)
		if items[i].value-previous >= tolerance {
			runs++
		}
		previous = items[i].value
	}
	starts[runs] = int32(len(items))
	r.Starts = starts[:runs+1]
}

// Center writes the centred rank of each of the m ranked values, sqrt(12) (rank - (m+1)/2) / m, and missing for the others.
func (r *Ranker) Center(dst []float64, missing float64) {
	if r.Len() < len(dst) {
		vec.Fill(dst, missing)
	}
	m := float64(r.Len())
	scale := math.Sqrt(12) / m / 2
	for k := range r.Runs() {
		from, to := r.Starts[k], r.Starts[k+1]
		z := (float64(from+to) - m) * scale
		for _, i := range r.Order[from:to] {
			dst[i] = z
		}
	}
}
