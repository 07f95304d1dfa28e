package signal

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/internal/ranks"
	"example.com/backtest/internal/vec"
)

// A book is one side of a portfolio: the long one, which wants the highest scores, or the short one, which wants the lowest.
type book struct {
	// size is the side's exposure, which is negative for the short side.
	size float64
	// weights are in proportion to the side's, and held are those of the last decision.
	weights, held []float64
}

// run returns the assets that share the kth best score for this side, and their mean rank from the best.
func (b *book) run(r *ranks.Ranker, k int) (assets []int32, rank float64) {
	if b.size < 0 {
		return r.Run(k)
	}
	assets, rank = r.Run(r.Runs() - 1 - k)
	return assets, float64(r.Len()+1) - rank
}

// runAt returns the k of [book.run] that holds a place, counted from 0 for the best.
func (b *book) runAt(r *ranks.Ranker, place int) int {
	if b.size < 0 {
		return r.RunAt(place)
	}
	return r.Runs() - 1 - r.RunAt(r.Len()-1-place)
}

// ahead returns the assets whose scores are better than that of the last of some places.
func (b *book) ahead(r *ranks.Ranker, places int) []int32 {
	if b.size < 0 {
		return r.Order[:r.Starts[r.RunAt(places-1)]]
	}
	return r.Order[r.Starts[r.RunAt(r.Len()-places)+1]:]
}

// A rule makes each of its books from the ranks of a signal.
type rule struct {
	*Feed
	scores Func
	build  func(b *book, c *engine.Close)
	// depth returns how many of the assets with a score a book needs in order, from its best on.
	depth  func(scored int) int
	ranker ranks.Ranker
	books  []*book
	target []float64
}

func newRule(f *Feed, scores Func) *rule {
	r, exposure := &rule{Feed: f, scores: scores}, f.Universe.Exposure()
	for _, size := range []float64{exposure.Long, -exposure.Short} {
		if size != 0 {
			r.books = append(r.books, &book{size: size})
		}
	}
	return r
}

func (*rule) Traits() engine.Traits { return engine.Traits{NoStartingWeights: true} }

func (r *rule) Target(c *engine.Close) ([]float64, error) {
	r.Update(c)
	if !c.Decides {
		return nil, nil
	}
	r.ranker.SortEnds(r.scores(c), r.depth)
	if r.ranker.Runs() < 2 {
		return nil, nil
	}
	r.target = vec.Resize(r.target, r.Universe.Size())
	clear(r.target)
	for _, b := range r.books {
		b.weights = vec.Resize(b.weights, len(r.target))
		clear(b.weights)
		r.build(b, c)
		vec.AddScaled(r.target, r.target, b.weights, b.size/vec.Sum(b.weights), 0)
	}
	return r.target, nil
}

// Rank returns the strategy whose long book is in proportion to max(z, 0), and whose short book to max(-z, 0).
func Rank(f *Feed, scores Func) engine.Strategy {
	r := newRule(f, scores)
	r.depth = func(scored int) int { return scored }
	r.build = func(b *book, _ *engine.Close) {
		middle := float64(r.ranker.Len()+1) / 2
		for k := range r.ranker.Runs() {
			assets, rank := b.run(&r.ranker, k)
			if rank >= middle {
				return
			}
			for _, i := range assets {
				b.weights[i] = middle - rank
			}
		}
	}
	return r
}

// A Top is the strategy that holds equal weights in the assets with the best scores, and sells short those with the worst.
// Assets that tie for the last places share them equally.
type Top struct {
	// Places is the number of assets on a side. If it is 0, that is the Share of the assets that have a score.
	Places int
	Share  float64
	// An asset of the last decision stays while it ranks within Buffer of the places.
	Buffer int
	// Weight, unless it is nil, multiplies each asset's place. An asset for which it is not positive has no score.
	Weight Func
}

// Start returns the strategy for a signal.
func (t Top) Start(f *Feed, scores Func) engine.Strategy {
	var sizes []float64
	r := newRule(f, scores)
	if t.Weight != nil {
		r.scores = func(c *engine.Close) []float64 {
			own := scores(c)
			sizes = t.Weight(c)
			_, _, largest := vec.Range(sizes)
			for i, size := range sizes {
				sizes[i] /= largest // so that their sum cannot overflow
				if !(size > 0 && sizes[i] > 0) {
					own[i], sizes[i] = math.NaN(), 0
				}
			}
			return own
		}
	}
	for _, b := range r.books {
		if t.Buffer > 0 {
			f.Universe.TrackValues(&b.held, 0)
		}
	}
	var places, wanted int
	r.depth = func(scored int) int {
		places, wanted = t.places(f.Universe, scored)
		return max(places+t.Buffer, 1)
	}
	r.build = func(b *book, c *engine.Close) {
		if places < wanted {
			f.Universe.Note(fewerPlaces(f.Universe))
		}
		t.choose(b, &r.ranker, places)
		if t.Buffer > 0 && c.Scheduled() {
			copy(b.held, b.weights)
		}
		if sizes != nil {
			vec.Product(b.weights, b.weights, sizes, 1)
		}
	}
	return r
}

// places returns the number of assets on a side, given how many have a score, and the number that was asked for.
func (t Top) places(u *engine.Universe, scored int) (places, wanted int) {
	wanted = t.Places
	if wanted == 0 {
		wanted = max(int(t.Share*float64(scored)+1e-9), 1)
	}
	if u.Exposure().Short > 0 {
		return min(wanted, scored/2), wanted
	}
	return min(wanted, scored), wanted
}

func fewerPlaces(u *engine.Universe) string {
	const note = "at some closes top had fewer places than it was asked for: it holds at most "
	if u.Exposure().Short > 0 {
		return note + "half of the assets that have a score, since it also sells short"
	}
	return note + "the assets that have a score"
}

// choose gives each asset its share of a place, from 0 to 1.
func (t Top) choose(b *book, r *ranks.Ranker, places int) {
	left, first := places, 0
	if t.Buffer == 0 { // only the assets that tie for the last place need any care
		whole := b.ahead(r, places)
		for _, i := range whole {
			b.weights[i] = 1
		}
		left, first = left-len(whole), len(whole)
	}
	fill := func(first int, qualifies func(asset int32, rank float64) bool) {
		for k := b.runAt(r, first); left > 0 && k < r.Runs(); k++ {
			assets, rank := b.run(r, k)
			tied := 0
			for _, i := range assets {
				if qualifies(i, rank) {
					tied++
				}
			}
			taken := min(tied, left)
			for _, i := range assets {
				if qualifies(i, rank) {
					b.weights[i] = float64(taken) / float64(tied)
				}
			}
			left -= taken
		}
	}
	if t.Buffer > 0 {
		fill(0, func(i int32, rank float64) bool { return b.held[i] > 0 && rank <= float64(places+t.Buffer) })
	}
	fill(first, func(i int32, _ float64) bool { return b.weights[i] == 0 })
}
