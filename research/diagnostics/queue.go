package diagnostics

import (
	"math"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/vec"
)

// A queue collects the decisions of a stretch of closes, and then measures them together on all cores. Scores come one close
// after another, and memory has room for only a stretch of them.
type queue struct {
	market   *data.Market
	done     []Decision
	waiting  []*crossSection
	spare    []*crossSection
	previous *crossSection // the last of the stretch before
	workers  []worker

	// columns are the market's that the stretch has listed, and places holds each one's position among them.
	columns, places []int32
	// levels has a row for each close from first on, of what 1 in each of the columns has grown to since.
	levels []float64
	first  int
}

// stretch is the most closes that the decisions which are measured together may span.
const stretch = 256

func newQueue(m *data.Market) *queue {
	return &queue{market: m, places: make([]int32, len(m.Assets)), workers: make([]worker, parallel.Workers())}
}

func (q *queue) add(d Decision, columns []int32, scores []float64, hasCash bool) {
	if len(q.waiting) > 0 && d.Close-q.waiting[0].Close >= stretch {
		q.measure(d.Close)
	}
	c := new(crossSection)
	if last := len(q.spare) - 1; last >= 0 {
		c, q.spare = q.spare[last], q.spare[:last]
	}
	if hasCash {
		columns, scores = columns[:len(columns)-1], scores[:len(scores)-1]
	}
	c.Decision, c.columns, c.scores = d, columns, append(c.scores[:0], scores...)
	q.waiting = append(q.waiting, c)
}

func (q *queue) finish() []Decision {
	if len(q.waiting) > 0 {
		q.measure(q.market.Periods())
	}
	return q.done
}

// measure takes the waiting decisions, given the close of the one that follows them.
func (q *queue) measure(next int) {
	last := len(q.waiting) - 1
	q.findLevels(min(max(q.waiting[last].Close+slices.Max(Horizons[:]), next), q.market.Periods()))
	q.each(func(w *worker, i int) {
		until := next
		if i < last {
			until = q.waiting[i+1].Close
		}
		w.measure(q, q.waiting[i], until)
	})
	q.each(func(w *worker, i int) {
		before := q.previous
		if i > 0 {
			before = q.waiting[i-1]
		}
		q.waiting[i].autocorrelation = w.correlate(q.waiting[i], before)
	})
	for _, c := range q.waiting {
		q.done = append(q.done, c.Decision)
	}
	q.spare = append(q.spare, q.waiting[:last]...)
	q.previous, q.waiting = q.waiting[last], q.waiting[:0]
}

func (q *queue) each(task func(w *worker, i int)) {
	parallel.Each(len(q.workers), func(k int) {
		for i := k * len(q.waiting) / len(q.workers); i < (k+1)*len(q.waiting)/len(q.workers); i++ {
			task(&q.workers[k], i)
		}
	})
}

// findLevels compounds the relatives from the first waiting close to the close end.
func (q *queue) findLevels(end int) {
	clear(q.places)
	for i, c := range q.waiting {
		if i > 0 && sameColumns(c, q.waiting[i-1]) {
			continue
		}
		for _, column := range c.columns {
			q.places[column] = 1
		}
	}
	q.columns = q.columns[:0]
	for column, listed := range q.places {
		if listed > 0 {
			q.places[column], q.columns = int32(len(q.columns)), append(q.columns, int32(column))
		}
	}
	q.first = q.waiting[0].Close
	q.levels = vec.Resize(q.levels, (end-q.first+1)*len(q.columns))
	vec.Fill(q.level(q.first), 1)
	for at := q.first + 1; at <= end; at++ {
		q.market.Gather(q.level(at), at, q.columns)
		vec.Product(q.level(at), q.level(at), q.level(at-1), 1)
	}
}

func (q *queue) level(at int) []float64 {
	return q.levels[(at-q.first)*len(q.columns):][:len(q.columns)]
}

// returns writes the return, from one close to another, of the assets at some places among the stretch's columns.
func (q *queue) returns(dst []float64, places []int32, from, to int) {
	start, end := q.level(from), q.level(to)
	for i, place := range places {
		growth := end[place] / start[place]
		if !(start[place] > 1e-100 && growth <= math.MaxFloat64) { // it has lost everything before, or outgrown the numbers
			growth = 1
			for period := from + 1; period <= to; period++ {
				growth = min(growth*q.market.Relative(period, int(q.columns[place])), 1e300)
			}
		}
		dst[i] = growth - 1
	}
}
