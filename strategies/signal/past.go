package signal

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

// A window rolls a statistic of each asset's last periods forward, by the period that enters and the one that leaves. The
// statistic is NaN until it is next needed, and is then worked out afresh from the asset's past.
type window struct {
	length, skip int
	statistic    []float64
	// ages holds the periods that each asset had had when assets last came or went, which is elapsed periods ago.
	ages    []float64
	elapsed float64

	entering, leaving, past, scores []float64
}

// newWindow calls roll at each close at which a period leaves the window.
func (f *Feed) newWindow(length, skip int, roll func(entering, leaving []float64)) *window {
	w := &window{length: length, skip: skip}
	f.Universe.TrackValues(&w.statistic, math.NaN())
	f.Universe.OnChange(func() { // before the new assets get their ages
		floats.AddConst(w.elapsed, w.ages)
		w.elapsed = 0
	})
	f.Universe.TrackAges(&w.ages)
	f.onPeriod = append(f.onPeriod, func(*engine.Period) { w.elapsed++ })
	f.onClose = append(f.onClose, func(c *engine.Close) {
		const windowsToRoll = 8 // then it starts afresh, so that rounding cannot build up
		if c.Number <= length || c.Number%(windowsToRoll*length) == 0 {
			vec.Fill(w.statistic, math.NaN())
			return
		}
		w.entering, w.leaving = c.Earlier(w.entering, skip), c.Earlier(w.leaving, length)
		roll(w.entering, w.leaving)
	})
	return w
}

func (w *window) noScores() []float64 {
	w.scores = vec.Resize(w.scores, len(w.ages))
	vec.Fill(w.scores, math.NaN())
	return w.scores
}

func (w *window) isFull(i int) bool { return w.ages[i]+w.elapsed >= float64(w.length) }

// pastOf returns an asset's relatives in the window.
func (w *window) pastOf(c *engine.Close, i int) []float64 {
	w.past = c.PastOf(w.past, i, w.length)
	return w.past[:w.length-w.skip]
}

// PastReturn returns the compounded return of the last periods, leaving out the newest skip of them. An asset has no score
// without a full window.
func (f *Feed) PastReturn(periods, skip int) Func {
	var w *window
	w = f.newWindow(periods, skip, func(entering, leaving []float64) {
		vec.Quotient(entering, entering, leaving, 0)
		vec.Product(w.statistic, w.statistic, entering, 1)
	})
	return func(c *engine.Close) []float64 {
		if c.Number < periods {
			return w.noScores()
		}
		w.scores = vec.Resize(w.scores, len(w.statistic))
		scores := w.scores
		if sum, least, _ := vec.Range(w.statistic); !isOrdinary(sum) || !isOrdinary(least) {
			w.compoundAfresh(c)
		}
		clear(scores)
		vec.AddScaled(scores, scores, w.statistic, 1, 1)
		return f.dropUntradable(dropRounding(scores, 1), c)
	}
}

// isOrdinary is false for NaN, and for a growth from which rolling could not recover: a relative of 0 cannot be divided out again.
func isOrdinary(growth float64) bool { return growth > 1e-100 && growth < 1e100 }

// compoundAfresh works out each growth that is not ordinary. That of an asset without a full window stays NaN.
func (w *window) compoundAfresh(c *engine.Close) {
	isAll := !slices.ContainsFunc(w.statistic, isOrdinary)
	if isAll { // whole rows are quicker
		vec.Fill(w.statistic, 1)
		for closes := w.length - 1; closes >= w.skip; closes-- {
			w.entering = c.Earlier(w.entering, closes)
			vec.Product(w.statistic, w.statistic, w.entering, 1)
		}
	}
	for i, growth := range w.statistic {
		switch {
		case !w.isFull(i):
			w.statistic[i] = math.NaN()
		case !isAll && !isOrdinary(growth):
			w.statistic[i] = floats.Prod(w.pastOf(c, i))
		}
	}
}

// PastVolatility returns the sample standard deviation of the last returns. An asset has no score without a full window.
func (f *Feed) PastVolatility(periods int) Func {
	var w *window // its statistic is the sum of squared deviations
	var means, peaks []float64
	f.Universe.TrackValues(&means, 0)
	f.Universe.TrackValues(&peaks, 0)
	w = f.newWindow(periods, 0, func(entering, leaving []float64) {
		for i, mean := range means { // Welford's update, for a value that replaces another
			in, out := entering[i]-1, leaving[i]-1
			means[i] += (in - out) / float64(periods)
			w.statistic[i] += (in - out) * (in - means[i] + out - mean)
			if w.statistic[i] > peaks[i] {
				peaks[i] = w.statistic[i]
			}
		}
	})
	return func(c *engine.Close) []float64 {
		scores, full := w.noScores(), c.Number >= periods
		for i, squares := range w.statistic {
			if !full || !w.isFull(i) {
				continue
			}
			if !(squares >= peaks[i]/64 && squares < 1e100) { // a far larger sum has left its rounding behind
				means[i], squares = meanAndSquares(w.pastOf(c, i))
				w.statistic[i], peaks[i] = squares, squares
			}
			scores[i] = math.Sqrt(squares / float64(periods-1))
		}
		return f.dropUntradable(dropRounding(scores, 1), c)
	}
}

// meanAndSquares returns the mean return of some relatives, and the sum of their squared deviations.
func meanAndSquares(relatives []float64) (mean, squares float64) {
	for _, x := range relatives {
		mean += x - 1
	}
	mean /= float64(len(relatives))
	for _, x := range relatives {
		squares += (x - 1 - mean) * (x - 1 - mean)
	}
	return mean, squares
}
