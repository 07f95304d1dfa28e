package chart

import (
	"iter"
	"math"
	"slices"

	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/vec"
)

// keptCloses returns the closes to draw, counted from the opening. A page draws them all, up to about a century of days.
func keptCloses(growths [][]float64, medium Medium) []int {
	const mostWhole, mostWholeValues, pointsOnPage, pointsOnPaper = 30_000, 1_500_000, 6000, 800
	periods := len(growths[0])
	switch {
	case medium == Paper:
		return thin(growths, pointsOnPaper)
	case periods <= mostWhole && periods*len(growths) <= mostWholeValues:
		return thin(growths, periods)
	}
	return thin(growths, max(min(pointsOnPage, mostWholeValues/len(growths)), pointsOnPaper))
}

// thin chooses about as many closes as there are points. All lines share them, so every value is drawn at its own close.
// Half of the closes are evenly spread. For the other half, the history is cut into stretches, and each strategy
// keeps the closes of a stretch where it was highest, lowest and furthest below its peak, and those around a total loss.
func thin(growths [][]float64, points int) []int {
	periods := len(growths[0])
	if periods <= points {
		return evenCloses(periods, periods)
	}
	stretches := evenCloses(periods, max(points/2/3/len(growths), 1))
	found := make([][]int, len(growths))
	parallel.Each(len(growths), func(i int) { found[i] = extremes(growths[i], stretches) })
	closes := append(evenCloses(periods, points/2), slices.Concat(found...)...)
	slices.Sort(closes)
	return slices.Compact(closes)
}

func evenCloses(periods, steps int) []int {
	closes := make([]int, steps+1)
	for k := range closes {
		closes[k] = k * periods / steps
	}
	return closes
}

func extremes(growth []float64, stretches []int) (closes []int) {
	log, peak := 0.0, 0.0
	for k, end := range stretches[1:] {
		most, at := [3]float64{math.Inf(-1), math.Inf(-1), math.Inf(-1)}, [3]int{}
		for t := stretches[k]; t < end; t++ {
			if growth[t] == 0 {
				return append(closes, at[0], at[1], at[2], t, t+1)
			}
			log += vec.Log(growth[t])
			if log > peak {
				peak = log
			}
			for j, value := range [3]float64{log, -log, peak - log} {
				if value > most[j] {
					most[j], at[j] = value, t+1
				}
			}
		}
		closes = append(closes, at[:]...)
	}
	return closes
}

// sample returns sign times the value of each period that ends at one of the closes. A close without a value gets blank.
func sample(closes []int, blank, sign float64, values iter.Seq2[int, float64]) Series {
	s := make(Series, 0, 4*len(closes))
	for t, value := range values {
		for closes[len(s)/4] <= t {
			s = s.with(blank)
		}
		if closes[len(s)/4] == t+1 {
			s = s.with(sign * value)
		}
	}
	for len(s) < 4*len(closes) {
		s = s.with(blank)
	}
	return s
}
