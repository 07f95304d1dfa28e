package metrics

import "slices"

// Tail describes the worst twentieth of the periods, rounded up. Losses are positive.
type Tail struct {
	// ValueAtRisk is the least loss among them, and ExpectedShortfall the mean.
	ValueAtRisk, ExpectedShortfall float64
}

// WorstPeriods measures the tail of one or more periods of growth.
func WorstPeriods(growth []float64) Tail {
	count := (len(growth) + 19) / 20
	worst := slices.Clone(growth[:count]) // a heap, with the mildest on top
	for i := count / 2; i >= 0; i-- {
		siftDown(worst, i, worst[i])
	}
	for _, g := range growth[count:] {
		if g < worst[0] {
			siftDown(worst, 0, g)
		}
	}
	shortfall := 0.0
	for _, g := range worst {
		shortfall += (1 - snapToOne(g)) / float64(count)
	}
	return Tail{1 - snapToOne(worst[0]), shortfall}
}

// siftDown puts x in the place of heap[i], and restores the order below it.
func siftDown(heap []float64, i int, x float64) {
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1] > heap[child] {
			child++
		}
		if heap[child] <= x {
			break
		}
		heap[i] = heap[child]
	}
	heap[i] = x
}
