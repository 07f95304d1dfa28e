package record

import (
	"cmp"
	"math"
	"slices"

	"example.com/backtest/engine/internal/timeline"
	"example.com/backtest/internal/vec"
)

const maxExposures = 12

// exposures sums each asset's weights over the steps from one checkpoint to the next, and its part of the log wealth.
type exposures struct {
	at          *timeline.Cursor
	opening     int
	checkpoints []int
	isCash      []bool

	weights, profits    []float64 // by listed asset, until they are moved to the next two
	step, contributions []float64 // by market column
	steps               [][]columnWeight
	scratch             []columnWeight
}

// A columnWeight is the sum of an asset's weights over a step, if that is not 0.
type columnWeight struct {
	column int
	weight float64
}

func newExposures(s Setup) *exposures {
	at, columns := s.Main.Cursor, len(s.IsCash)
	e := &exposures{at: at, opening: s.Main.Timetable.Opening, checkpoints: s.Checkpoints, isCash: s.IsCash}
	e.step, e.contributions = make([]float64, columns), make([]float64, columns)
	at.OnChange(func() {
		for k, i := range at.Epoch.Delisted {
			e.moveToColumn(i, at.Epoch.DelistedColumns[k])
		}
	})
	at.TrackValues(&e.weights, 0)
	at.TrackValues(&e.profits, 0)
	return e
}

// add takes a period in which some weights gained a factor, and returns the sum of their squares. The assets' parts
// of the return are scaled so that they add up to the log return.
func (e *exposures) add(weights, relatives []float64, gain, logGain float64) (squares float64) {
	scale := 0.0
	if gain == 1 {
		scale = 1
	} else if gain > 0 {
		scale = logGain / (gain - 1)
	}
	return vec.Tally(weights, e.weights, e.profits, relatives, scale)
}

func (e *exposures) moveToColumn(i int, column int32) {
	e.step[column] += e.weights[i]
	e.contributions[column] += e.profits[i]
	e.weights[i], e.profits[i] = 0, 0
}

func (e *exposures) endStep() {
	for i, column := range e.at.Epoch.Columns {
		e.moveToColumn(i, column)
	}
	e.scratch = e.scratch[:0]
	for column, weight := range e.step {
		if weight != 0 {
			e.scratch = append(e.scratch, columnWeight{column, weight})
		}
	}
	clear(e.step)
	e.steps = append(e.steps, slices.Clone(e.scratch))
}

// largest returns [Detail.Exposures] and [Detail.Invested].
func (e *exposures) largest() (largest []Exposure, invested []float64) {
	squares, periods := make([]float64, len(e.step)), make([]float64, len(e.checkpoints))
	invested = make([]float64, len(e.checkpoints))
	previous := e.opening
	for k, period := range e.checkpoints {
		periods[k] = float64(period - previous)
		previous = period
		for _, s := range e.steps[k] {
			invested[k] += s.weight / periods[k]
			squares[s.column] += s.weight * s.weight / periods[k]
		}
	}
	for column, square := range squares {
		if square > 0 {
			largest = append(largest, Exposure{Asset: column})
		}
		if e.isCash[column] {
			squares[column] = math.Inf(1)
		}
	}
	slices.SortStableFunc(largest, func(a, b Exposure) int { return cmp.Compare(squares[b.Asset], squares[a.Asset]) })
	largest = slices.Clone(largest[:min(len(largest), maxExposures)])
	for i := range largest {
		largest[i].Weights = e.meanWeights(largest[i].Asset, periods)
	}
	return largest, invested
}

func (e *exposures) meanWeights(column int, periods []float64) []float64 {
	weights := make([]float64, len(periods))
	for k, step := range e.steps {
		at, held := slices.BinarySearchFunc(step, column, func(s columnWeight, column int) int { return s.column - column })
		if held {
			weights[k] = step[at].weight / periods[k]
		}
	}
	return weights
}
