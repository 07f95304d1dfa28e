package learner

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// universal draws each portfolio as independent gamma variates over their sum. Such a draw stays a
// draw from the prior when assets come and go.
type universal struct {
	engine.Portfolio
	universe *engine.Universe
	jeffreys bool
	exact    bool
	periods  int

	variates []float64 // by asset, and then by sample
	// portfolios holds each sample's variates divided by their sum. It is laid out in tiles of a few samples, so that a tile
	// stays in the cache between its two uses in a period.
	portfolios    []float64
	wealth, gains []float64 // by sample
	total         float64   // of the wealth
	relatives     []float64
	parts         []float64 // each task's part of the next weights, and its scratch
	task          func(int)
}

const (
	tileSamples = 96
	taskSamples = 8 * tileSamples
)

// Universal buys and holds a sample of constant-rebalanced portfolios, from the uniform prior or Jeffreys's
// Dirichlet(1/2): b = Σ wealth portfolio / Σ wealth.
func Universal(u *engine.Universe, samples int, jeffreys bool) engine.Strategy {
	random := u.Random()
	shifts := min(u.Size(), samples)
	if u.Size() > 2 {
		samples -= samples % shifts
	}
	s := &universal{universe: u, jeffreys: jeffreys, exact: u.Size() == 2, total: 1}
	s.wealth = simplex.EqualWeights(samples)
	s.gains = make([]float64, samples)
	s.task = s.advance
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
	} else {
		s.shiftCyclically(shifts)
	}
	u.OnChange(s.layOut)
	s.layOut()
	return s
}

// shiftCyclically makes each run of samples the cyclic shifts of its first, so that their mean is equal weights.
func (s *universal) shiftCyclically(shifts int) {
	n, samples := s.universe.Size(), len(s.wealth)
	for i := range n {
		for j := range samples {
			shift := j % shifts
			s.variates[i*samples+j] = s.variates[(i+shift)%n*samples+j-shift]
		}
	}
}

// placeOnNodes moves the samples of two assets to the nodes of Gauss's quadrature for the prior.
// Wealth is a polynomial in the weights, so the integral is exact while there are fewer than twice as many periods as samples.
func (s *universal) placeOnNodes() {
	nodes := s.gains
	if s.jeffreys {
		for j := range nodes {
			nodes[j] = (1 - math.Cos(math.Pi*(float64(j)+0.5)/float64(len(nodes)))) / 2
		}
	} else {
		quad.Legendre{}.FixedLocations(nodes, s.wealth, 0, 1)
	}
	first, second := s.variates[:len(nodes)], s.variates[len(nodes):]
	for j, node := range nodes {
		sum := first[j] + second[j]
		first[j], second[j] = node*sum, (1-node)*sum
	}
}

func (s *universal) layOut() {
	n, samples := s.universe.Size(), len(s.wealth)
	ones := slices.Repeat([]float64{1}, n)
	s.portfolios = vec.Resize(s.portfolios, samples*n)
	s.relatives = vec.Resize(s.relatives, n)
	s.parts = vec.Resize(s.parts, (samples+taskSamples-1)/taskSamples*2*n)
	for from := 0; from < samples; from += tileSamples {
		vec.Yield()
		sums := s.gains[from:min(from+tileSamples, samples)]
		clear(sums)
		vec.Combine(sums, ones, s.variates[from:], samples)
		for i := range n {
			vec.Quotient(s.portfolios[from*n+i*len(sums):][:len(sums)], s.variates[i*samples+from:], sums, 0)
		}
	}
}

func (s *universal) Observe(p *engine.Period) {
	s.periods++
	n := len(s.Weights)
	_, _, top := vec.Range(p.Relatives)
	if top < 1e-305 {
		return
	}
	for i, x := range p.Relatives {
		s.relatives[i] = x / top / s.total
	}
	s.universe.Parallel(len(s.parts)/(2*n), s.task)
	clear(s.Weights)
	for part := range slices.Chunk(s.parts, 2*n) {
		s.total, _ = vec.AddScaled(s.Weights, s.Weights, part, 1, 0)
	}
	vec.Scale(s.Weights, s.Weights, 1/s.total)
}

// advance credits a period to some samples, and sums their portfolios by their wealth.
func (s *universal) advance(task int) {
	n, end := len(s.Weights), min((task+1)*taskSamples, len(s.wealth))
	part, scratch := s.parts[2*task*n:][:n], s.parts[(2*task+1)*n:][:n]
	clear(part)
	for from := task * taskSamples; from < end; from += tileSamples {
		size := min(tileSamples, end-from)
		tile, wealth, gains := s.portfolios[from*n:], s.wealth[from:][:size], s.gains[from:][:size]
		clear(gains)
		vec.Combine(gains, s.relatives, tile, size)
		vec.Product(wealth, wealth, gains, 1)
		vec.Dots(scratch, wealth, tile, size)
		vec.AddScaled(part, part, scratch, 1, 0)
	}
}

func (s *universal) RegretBound() float64 {
	switch t := float64(s.periods); {
	case !s.exact || s.periods >= 2*len(s.wealth):
		return math.Inf(1)
	case s.jeffreys:
		return math.Log(t+1)/2 + math.Ln2
	default:
		return math.Log(t + 1)
	}
}

func (s *universal) Scope() engine.Scope {
	if s.exact {
		return engine.Scope{Obstacle: engine.Obstacle{
			Source: engine.InSettings, Reason: "there are too few samples to integrate exactly",
			Remedy: "give samples over half the periods",
		}}
	}
	return engine.Scope{Obstacle: engine.Obstacle{
		Source: engine.InRun, Reason: "the portfolios are only sampled",
		Remedy: "choose two --assets, over which the integral is exact",
	}}
}
