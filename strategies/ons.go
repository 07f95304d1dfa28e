package strategies

import (
	"math"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/oco"
	"example.com/backtest/simplex"
)

func ons() Definition {
	return Definition{
		Name: "ons", Family: noRegret, Summary: "online Newton step",
		Paper: "Agarwal, Hazan, Kale and Schapire 2006", Cost: "n²",
		Guarantee: "regret O(n log T) if eta is 0 and delta (1 + 1/beta) is enough over 2 for the relatives; not at the usual defaults",
		Parameters: []Parameter{
			Positive("delta", 0.125, "scales the sum of gradients"),
			Positive("beta", 1, "the curvature assumed of the loss"),
			Number("eta", 0, 0, 1, "the share of equal weights mixed in"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			o := &newtonStep{pull: s.Number("delta")*(1+1/s.Number("beta")) - 1, mix: s.Number("eta")}
			o.Init(u)
			o.enlarge(u.Size())
			u.TrackSlots(&o.seats, o.welcome)
			u.OnChange(o.closeEmptySeats)
			return o, nil
		},
	}
}

// newtonStep minimises p'Ap/2 - c·p on the simplex, for g = x / x·b, A = I + Σgg' and
// c = delta (1 + 1/beta) Σg. It works with d = g - 1, which poses the same problem without A's huge
// eigenvalue along the ones, and under which a new asset's blank past matches the portfolio's own.
type newtonStep struct {
	engine.Portfolio
	pull, mix float64
	loss      oco.Log

	// The problem is posed by seat, since its matrix is too large to move whenever an asset lists.
	seats         []int
	point, linear []float64 // p, and -pull Σd, which is +Inf at an empty seat
	curvature     gram      // I + Σdd'
	quadratic     simplex.Quadratic

	squares, largest float64 // of d, for the bound
}

func (s *newtonStep) Observe(p *engine.Period) {
	s.loss.Payoffs = p.Relatives
	g, _ := s.loss.Gradient(s.Weights)
	d := s.curvature.append()
	clear(d)
	for i, seat := range s.seats {
		d[seat] = -g.Scale*g.Direction[i] - 1
	}
	_, _, top := vec.Range(d)
	s.squares, s.largest = s.squares+vec.Dot(d, d), max(s.largest, top)
	vec.AddScaled(s.linear, s.linear, d, -s.pull, 0)
	if p.Number == 1 { // a near guess spares adding or dropping most assets one by one
		simplex.Step(s.point, s.point, s.linear, -1, s.linear[0])
	}
	s.quadratic.Update(d)
	s.quadratic.Minimize(s.point, &s.curvature, s.linear)
	equal := s.mix / float64(len(s.seats))
	for i, seat := range s.seats {
		s.Weights[i] = (1-s.mix)*s.point[seat] + equal
	}
}

func (s *newtonStep) enlarge(seats int) {
	more := make([]float64, seats-len(s.point))
	s.point, s.linear = append(s.point, more...), append(s.linear, more...)
	s.curvature.enlarge(seats)
}

func (s *newtonStep) welcome(seat int) {
	if seat == len(s.point) {
		s.enlarge(seat + seat/8 + 1)
	}
	s.curvature.forget(seat)
	s.point[seat], s.linear[seat] = 0, 0
}

func (s *newtonStep) closeEmptySeats() {
	point, linear := make([]float64, len(s.point)), slices.Repeat([]float64{math.Inf(1)}, len(s.point))
	for _, seat := range s.seats {
		point[seat], linear[seat] = s.point[seat], s.linear[seat]
	}
	sum, _, _ := vec.Range(point)
	if sum < 1e-9 {
		point[s.seats[0]], sum = 1, sum+1-point[s.seats[0]]
	}
	vec.Scale(point, point, 1/sum)
	s.point, s.linear = point, linear
	s.quadratic.Reset()
}

// RegretBound holds if the parabolas that the strategy minimises have stayed under the losses.
func (s *newtonStep) RegretBound() float64 {
	z, n := max(s.largest, 1e-4), float64(len(s.seats))
	if s.mix > 0 || s.loss.Saturated || s.pull*2*(z-math.Log1p(z)) < z*z {
		return math.Inf(1)
	}
	return 1/(2*s.pull) + s.pull*n/2*math.Log1p(s.squares/n)
}
