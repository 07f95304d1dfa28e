package learner

import (
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/oco"
	"example.com/backtest/simplex"
)

// NewtonStep is the online Newton step. It holds (1 - eta) p + eta u, where u is the centre of the feasible set, and p
// minimises p'Ap/2 - c·p on that set, for g = x / x·b, A = I + Σgg' and c = delta (1 + 1/beta) Σg.
func NewtonStep(u *engine.Universe, delta, beta, eta float64) engine.Strategy {
	s := &newtonStep{slope: delta*(1+1/beta) - 1, eta: eta, limits: u.Limits()}
	s.Init(u)
	s.enlarge(u.Size())
	u.TrackSlots(&s.slots, s.resetSlot)
	u.OnChange(s.excludeEmptySlots)
	s.findFeasibleSet()
	u.OnChange(s.findFeasibleSet)
	return s
}

// newtonStep works with d = g - 1. That gives the same minimum without A's huge eigenvalue along the
// vector of ones. Before an asset lists its d is 0, as if it had done as well as the portfolio.
type newtonStep struct {
	engine.Portfolio
	slope, eta float64
	loss       oco.Log
	limits     *simplex.Limits
	center     []float64
	err        error

	// Vectors and the matrix are indexed by slot, since the matrix is too large to move whenever an asset lists.
	slots         []int
	taken         []bool
	point, linear []float64 // p, and -slope Σd, which is +Inf at an empty slot
	curvature     gram      // I + Σdd'
	quadratic     simplex.Quadratic

	squares, largest float64 // of d, for the bound
}

func (s *newtonStep) Observe(p *engine.Period) {
	s.loss.Payoffs = p.Relatives
	g, _ := s.loss.Gradient(s.Weights)
	d := s.curvature.append()
	clear(d)
	for i, slot := range s.slots {
		d[slot] = -g.Scale*g.Direction[i] - 1
	}
	_, _, top := vec.Range(d)
	s.squares += vec.Dot(d, d)
	s.largest = max(s.largest, top)
	vec.AddScaled(s.linear, s.linear, d, -s.slope, 0)
	if p.Number == 1 { // starting near the answer saves the solver from adding or dropping most assets one by one
		s.quadratic.Limits.Step(s.point, s.point, s.linear, -1, s.linear[0])
	}
	s.quadratic.Update(d)
	s.err = s.quadratic.Minimize(s.point, &s.curvature, s.linear)
	for i, slot := range s.slots {
		s.Weights[i] = (1-s.eta)*s.point[slot] + s.eta*s.center[i]
	}
}

func (s *newtonStep) Target(*engine.Close) ([]float64, error) {
	return s.Weights, s.err
}

// findFeasibleSet finds the centre, projects the weights, and states any limits by slot. An empty slot has a maximum of 0.
func (s *newtonStep) findFeasibleSet() {
	s.center = vec.Resize(s.center, len(s.slots))
	s.limits.Center(s.center)
	if s.limits == nil {
		return
	}
	copy(s.Weights, s.limits.Nearest(s.Weights))
	bySlot := &simplex.Limits{Min: make([]float64, len(s.point)), Max: make([]float64, len(s.point))}
	for i, slot := range s.slots {
		bySlot.Min[slot], bySlot.Max[slot] = s.limits.Min[i], s.limits.Max[i]
	}
	for _, g := range s.limits.Groups {
		slots := make([]int, len(g.Assets))
		for j, i := range g.Assets {
			slots[j] = s.slots[i]
		}
		bySlot.Groups = append(bySlot.Groups, simplex.Group{Assets: slots, Min: g.Min, Max: g.Max})
	}
	s.quadratic.Limits = bySlot
}

func (s *newtonStep) enlarge(slots int) {
	more := make([]float64, slots-len(s.point))
	s.point, s.linear = append(s.point, more...), append(s.linear, more...)
	s.curvature.enlarge(slots)
}

func (s *newtonStep) resetSlot(slot int) {
	if slot == len(s.point) {
		s.enlarge(slot + slot/8 + 1)
	}
	s.curvature.forget(slot)
	s.point[slot], s.linear[slot] = 0, 0
}

func (s *newtonStep) excludeEmptySlots() {
	s.taken = vec.Resize(s.taken, len(s.point))
	clear(s.taken)
	for _, slot := range s.slots {
		s.taken[slot] = true
	}
	point := s.point
	for slot, taken := range s.taken {
		if !taken {
			point[slot], s.linear[slot] = 0, math.Inf(1)
		}
	}
	sum := vec.Sum(point)
	if sum < 1e-9 {
		sum = sum + 1 - point[s.slots[0]]
		point[s.slots[0]] = 1
	}
	vec.Scale(point, point, 1/sum)
	s.quadratic.Reset()
}

// RegretBound holds if the parabolas that the strategy minimises have stayed under the losses.
func (s *newtonStep) RegretBound() float64 {
	n := float64(len(s.slots))
	if s.eta > 0 || s.loss.Saturated || s.slope < s.leastSlope() {
		return math.Inf(1)
	}
	return 1/(2*s.slope) + s.slope*n/2*math.Log1p(s.squares/n)
}

func (s *newtonStep) leastSlope() float64 {
	z := max(s.largest, 1e-4)
	return z * z / (2 * (z - math.Log1p(z)))
}

func (s *newtonStep) Scope() engine.Scope {
	if s.loss.Saturated {
		return engine.Scope{Obstacle: tooSteep}
	}
	return engine.Scope{Obstacle: engine.Obstacle{
		Source: engine.InSettings, Reason: "these settings have no guarantee",
		Remedy: "leave eta at 0 and raise delta (1 + 1/beta) well over 2, as in ons:delta=1:beta=0.5",
	}}
}
