package strategies

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

func up() Definition {
	return Definition{
		Name: "up", Family: noRegret, Summary: "universal portfolio: buys and holds every constant-rebalanced portfolio",
		Paper: "Cover 1991", Cost: "samples n",
		Guarantee: "regret at most (n-1) log(T+1) where it integrates exactly, which is for two assets",
		Parameters: []Parameter{
			Integer("samples", 10000, 1, 10_000_000, "how many portfolios stand for all of them"),
			Choice("prior", "jeffreys is Dirichlet(1/2), which favours the edges", "uniform", "jeffreys"),
		},
		New: newUniversal,
	}
}

// universal draws each portfolio as independent gamma variates over their sum. Such a draw stays a
// draw from the prior when assets come and go.
type universal struct {
	engine.Portfolio
	universe *engine.Universe
	jeffreys bool
	exact    bool
	periods  int

	variates      []float64 // every sample's for one asset, then for the next
	norms, stakes []float64 // by sample: one over its variates' sum, and its share of the wealth
	relatives     []float64
	chunk         int
	parts         []float64 // each chunk's part of the next weights
	scratch       []float64
	task          func(int)
}

func newUniversal(u *engine.Universe, settings Settings) (engine.Strategy, error) {
	const maxVariates = 500_000_000
	samples, random := settings.Integer("samples"), u.Random()
	if samples > maxVariates/u.Size() {
		return nil, fmt.Errorf("%d samples of %d assets need too much memory; use at most %d", samples, u.Size(), maxVariates/u.Size())
	}
	s := &universal{universe: u, jeffreys: settings.Text("prior") == "jeffreys", exact: u.Size() == 2}
	s.norms, s.stakes, s.scratch = make([]float64, samples), equalStakes(samples), make([]float64, samples)
	s.task = s.advanceChunk
	s.Init(u)
	u.TrackBlocks(&s.variates, samples, func(block []float64) {
		for j := range block {
			if s.jeffreys {
				block[j] = math.Pow(random.NormFloat64(), 2) / 2
			} else {
				block[j] = random.ExpFloat64()
			}
		}
	})
	if s.exact {
		s.placeOnNodes()
	}
	u.OnChange(s.normalize)
	s.normalize()
	return s, nil
}

// placeOnNodes moves the samples of two assets to the nodes of Gauss's quadrature for the prior.
// Wealth is a polynomial in the weights, so the integral is exact for up to twice as many periods.
func (s *universal) placeOnNodes() {
	nodes := s.scratch
	if s.jeffreys {
		for j := range nodes {
			nodes[j] = (1 - math.Cos(math.Pi*(float64(j)+0.5)/float64(len(nodes)))) / 2
		}
	} else {
		quad.Legendre{}.FixedLocations(nodes, s.stakes, 0, 1)
	}
	first, second := s.variates[:len(nodes)], s.variates[len(nodes):]
	for j, node := range nodes {
		sum := first[j] + second[j]
		first[j], second[j] = node*sum, (1-node)*sum
	}
}

func (s *universal) normalize() {
	const cached = 1 << 14 // variates, so that a chunk's second reading is fast
	n := s.universe.Size()
	clear(s.norms)
	vec.Combine(s.norms, slices.Repeat([]float64{1}, n), s.variates, len(s.norms))
	for j, sum := range s.norms {
		s.norms[j] = 1 / sum
	}
	s.chunk = max(cached/n, 128) / 32 * 32
	s.parts = vec.Resize(s.parts, (len(s.norms)+s.chunk-1)/s.chunk*n)
	s.relatives = vec.Resize(s.relatives, n)
}

func (s *universal) Observe(p *engine.Period) {
	s.periods++
	n := len(s.Weights)
	_, _, top := vec.Range(p.Relatives)
	if top < 1e-305 {
		return
	}
	vec.Scale(s.relatives, p.Relatives, 1/top)
	s.universe.Parallel(len(s.parts)/n, s.task)
	clear(s.Weights)
	for part := range slices.Chunk(s.parts, n) {
		vec.AddScaled(s.Weights, s.Weights, part, 1, 0)
	}
	total, _, _ := vec.Range(s.Weights)
	vec.Scale(s.Weights, s.Weights, 1/total)
	vec.Scale(s.stakes, s.stakes, 1/total)
}

func (s *universal) advanceChunk(c int) {
	samples, n := len(s.norms), len(s.Weights)
	from, to := c*s.chunk, min((c+1)*s.chunk, samples)
	stakes, norms, scratch := s.stakes[from:to], s.norms[from:to], s.scratch[from:to]
	clear(scratch)
	vec.Combine(scratch, s.relatives, s.variates[from:], samples)
	vec.Product(scratch, scratch, norms, 1)
	vec.Product(stakes, stakes, scratch, 1)
	vec.Product(scratch, stakes, norms, 1)
	vec.Dots(s.parts[c*n:][:n], scratch, s.variates[from:], samples)
}

func (s *universal) RegretBound() float64 {
	switch t := float64(s.periods); {
	case !s.exact || s.periods >= 2*len(s.norms):
		return math.Inf(1)
	case s.jeffreys:
		return math.Log(t+1)/2 + math.Ln2
	default:
		return math.Log(t + 1)
	}
}
