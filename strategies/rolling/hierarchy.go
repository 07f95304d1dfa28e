package rolling

import (
	"cmp"
	"math"
	"slices"

	"example.com/backtest/internal/vec"
)

// HierarchicalRiskParity orders the assets by single-linkage clustering of their correlations, halves that
// order again and again, and splits each weight in inverse proportion to the halves' variances under
// inverse-variance weights.
func HierarchicalRiskParity(shrink float64) Rule {
	h := &hierarchy{Covariance: Covariance{Shrink: shrink}}
	return onCovariance(&h.Covariance, func(weights []float64, _ sample) error {
		h.inverses = h.standardize(h.inverses)
		h.span()
		h.split(weights, h.leaves(), 1)
		return nil
	})
}

type hierarchy struct {
	Covariance
	inverses     []float64 // of the volatilities
	columns      []float64 // those of Z, each in one piece, in the order of links
	correlations []float64
	links        []link
	place        []int // of each asset among the links
	clusters     []cluster
	order        []int
}

// A link joins an asset to the one in the tree with which it is most correlated.
type link struct {
	asset, nearest int
	correlation    float64
}

// A cluster is a list of leaves, numbered by when it was formed. There is an entry for each asset, but only the
// entries of roots are current.
type cluster struct{ root, number, last, next int }

func (h *hierarchy) column(place int) []float64 { return h.columns[place*h.periods():][:h.periods()] }

// span finds the tree of highest correlations (Prim 1957), whose links are those of single linkage. The
// assets that are still outside it stay at the front.
func (h *hierarchy) span() {
	n, periods := len(h.inverses), h.periods()
	h.columns, h.correlations = vec.Resize(h.columns, n*periods), vec.Resize(h.correlations, n)
	h.links, h.place = vec.Resize(h.links, n), vec.Resize(h.place, n)
	for i := range n {
		h.links[i] = link{i, i, math.Inf(-1)}
		for t := range periods {
			h.columns[i*periods+t] = h.factors[t*n+i]
		}
	}
	for best, last := 0, n-1; last >= 0; last-- {
		h.links[best], h.links[last] = h.links[last], h.links[best]
		copy(h.exposures, h.column(best))
		copy(h.column(best), h.column(last))
		copy(h.column(last), h.exposures)
		joined, highest := h.links[last].asset, math.Inf(-1)
		h.place[joined] = last
		vec.Dots(h.correlations[:last], h.exposures, h.columns, periods)
		for j, correlation := range h.correlations[:last] {
			l := &h.links[j]
			if correlation > l.correlation {
				l.nearest, l.correlation = joined, correlation
			}
			if l.correlation > highest {
				best, highest = j, l.correlation
			}
		}
	}
}

// leaves merges clusters along the links, the closest first. The older of two clusters goes in front.
func (h *hierarchy) leaves() []int {
	n := len(h.links)
	h.clusters, h.order = vec.Resize(h.clusters, n), h.order[:0]
	clusters := h.clusters
	links := h.links[:n-1]
	first := 0
	for i := range clusters {
		clusters[i] = cluster{root: i, number: i, last: i, next: -1}
	}
	find := func(i int) int {
		for ; clusters[i].root != i; i = clusters[i].root {
			clusters[i].root = clusters[clusters[i].root].root
		}
		return i
	}
	slices.SortFunc(links, func(a, b link) int { return cmp.Or(cmp.Compare(b.correlation, a.correlation), a.asset-b.asset) })
	for j, l := range links {
		a, b := find(l.asset), find(l.nearest)
		if clusters[a].number > clusters[b].number {
			a, b = b, a
		}
		clusters[clusters[a].last].next, clusters[b].root = b, a
		clusters[a].last = clusters[b].last
		clusters[a].number = n + j
		first = a
	}
	for i := first; i >= 0; i = clusters[i].next {
		h.order = append(h.order, i)
	}
	return h.order
}

func (h *hierarchy) split(weights []float64, assets []int, share float64) {
	if len(assets) == 1 {
		weights[assets[0]] = share
		return
	}
	left, right := assets[:len(assets)/2], assets[len(assets)/2:]
	a, b := h.clusterVariance(left), h.clusterVariance(right)
	h.split(weights, left, share*b/(a+b))
	h.split(weights, right, share*a/(a+b))
}

// clusterVariance returns the variance of a portfolio of some assets under inverse-variance weights.
func (h *hierarchy) clusterVariance(assets []int) float64 {
	var total, own float64
	clear(h.exposures)
	for _, i := range assets {
		inverse := h.inverses[i]
		total, own = total+inverse*inverse, own+inverse*inverse*h.diagonal[i]
		vec.AddScaled(h.exposures, h.exposures, h.column(h.place[i]), inverse, 0)
	}
	return (own + vec.Dot(h.exposures, h.exposures)) / total / total
}
