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
	sorted       []float64
	// lows and highs count the items by each byte of their keys.
	lows, highs [256]int32
}

// An item is a value's index, above a key of 16 bits.
type item uint64

func (t item) index() int32 { return int32(t >> 16) }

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
func (r *Ranker) Sort(values []float64) { r.SortEnds(values, func(count int) int { return count }) }

// SortEnds is Sort for a caller that wants only some of the lowest values and as many of the highest, with their ties. It
// passes the count of values to wanted, and may then leave out any between those ends.
func (r *Ranker) SortEnds(values []float64, wanted func(count int) int) {
	_, least, most := vec.Range(values)
	r.findKeys(values, least, most)
	ends := wanted(len(r.items))
	if most-least > 1e6*Tolerance*max(most, -least) { // or else ties could reach far into the middle
		r.keepEnds(ends)
	}
	r.sortByKeys()
	count := len(r.items)
	r.Order, r.Starts = vec.Resize(r.Order, count), vec.Resize(r.Starts, count+1)[:1]
	r.Starts[0] = 0
	if count == 0 {
		return
	}
	r.sorted = vec.Resize(r.sorted, count)
	for k, item := range r.items {
		r.Order[k], r.sorted[k] = item.index(), values[item.index()]
	}
	r.sortWithinKeys(values)
	r.findTies()
}

// findKeys places each value on a scale of 65,536 steps from the least to the most.
func (r *Ranker) findKeys(values []float64, least, most float64) {
	scale := 65535 / (most - least)
	if !(scale > 0 && scale <= math.MaxFloat64) { // all get the key 0
		scale, least = 0, 0
	}
	items, count := vec.Resize(r.items, len(values)), 0
	clear(r.lows[:])
	clear(r.highs[:])
	for i, value := range values {
		if step := (value - least) * scale; step >= 0 { // which NaN is not, nor an infinity times 0
			t := item(i)<<16 | item(int(step))
			items[count], count = t, count+1
			r.lows[uint8(t)]++
			r.highs[uint8(t>>8)]++
		}
	}
	r.items = items[:count]
}

// keepEnds drops the items whose high byte lies between the ends. Each end keeps one byte's worth more, for ties.
func (r *Ranker) keepEnds(wanted int) {
	if 3*wanted >= len(r.items) {
		return
	}
	low, high := 0, 255
	for count := 0; count < wanted; low++ {
		count += int(r.highs[low])
	}
	for count := 0; count < wanted; high-- {
		count += int(r.highs[high])
	}
	if high-low < 2 {
		return
	}
	clear(r.highs[low+1 : high])
	items, kept := r.items, 0
	for _, t := range items {
		items[kept] = t
		kept += int(uint32(-r.highs[uint8(t>>8)]) >> 31) // 1 if its byte still counts, without a branch to mispredict
	}
	r.items = items[:kept]
	clear(r.lows[:])
	for _, t := range r.items {
		r.lows[uint8(t)]++
	}
}

// sortByKeys sorts by a byte at a time. This radix sort has no branch to mispredict, and leaves few values to compare.
func (r *Ranker) sortByKeys() {
	items, spare, lows, highs := r.items, vec.Resize(r.spare, len(r.items)), &r.lows, &r.highs
	var low, high int32
	for digit := range 256 {
		lows[digit], low = low, low+lows[digit]
		highs[digit], high = high, high+highs[digit]
	}
	for _, t := range items {
		place := &lows[uint8(t)]
		spare[*place] = t
		*place++
	}
	for _, t := range spare {
		place := &highs[uint8(t>>8)]
		items[*place] = t
		*place++
	}
	r.spare = spare
}

// sortWithinKeys sorts each run of values with one key that is out of order.
func (r *Ranker) sortWithinKeys(values []float64) {
	items, sorted := r.items, r.sorted
	for i := 1; i < len(sorted); i++ {
		if sorted[i-1] <= sorted[i] {
			continue
		}
		from, key := i-1, uint16(items[i])
		for from > 0 && uint16(items[from-1]) == key {
			from--
		}
		for i+1 < len(items) && uint16(items[i+1]) == key {
			i++
		}
		slices.SortFunc(r.Order[from:i+1], func(a, b int32) int { return cmp.Compare(values[a], values[b]) })
		for k := from; k <= i; k++ {
			sorted[k] = values[r.Order[k]]
		}
	}
}

func (r *Ranker) findTies() {
	sorted := r.sorted
	tolerance := max(Tolerance*max(-sorted[0], sorted[len(sorted)-1]), math.SmallestNonzeroFloat64)
	starts, runs := r.Starts[:len(sorted)+1], 1
	for i := 1; i < len(sorted); i++ {
		if sorted[i]-sorted[i-1] >= tolerance {
			starts[runs], runs = int32(i), runs+1
		}
	}
	starts[runs] = int32(len(sorted))
	r.Starts = starts[:runs+1]
}

// Center writes the centred rank of each of the m ranked values, sqrt(12) (rank - (m+1)/2) / m, and missing for the others.
func (r *Ranker) Center(dst []float64, missing float64) {
	if r.Len() < len(dst) {
		vec.Fill(dst, missing)
	}
	m := float64(r.Len())
	scale := math.Sqrt(12) / m / 2
	if r.Runs() == r.Len() { // there are no ties
		for k, i := range r.Order {
			dst[i] = (float64(2*k+1) - m) * scale
		}
		return
	}
	for k := range r.Runs() {
		from, to := r.Starts[k], r.Starts[k+1]
		z := (float64(from+to) - m) * scale
		for _, i := range r.Order[from:to] {
			dst[i] = z
		}
	}
}
