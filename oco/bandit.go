package oco

import (
	"math"
	"math/rand/v2"

	"example.com/backtest/internal/vec"
)

// Bandit learns from the value of each loss alone (Flaxman, Kalai and McMahan 2005). It shrinks its
// iterate toward the centre, plays a random point near that, and gives [OGD] the gradient that the
// one value suggests.
type Bandit struct {
	iterate
	// Lipschitz bounds the losses' gradients, which the learner cannot see. Only Bound uses it.
	Lipschitz float64

	set               SolidSet
	inner             *OGD
	random            *rand.Rand
	explore           float64
	center, direction []float64
	perLoss           float64 // the estimated gradient's scale for a loss of 1
	shrinkage         float64 // summed over the rounds played
}

// NewBandit returns the learner. In round t it shrinks the set by the share explore / t^(1/4),
// for explore in (0, 1], and steps by Anytime(scale).
func NewBandit(set SolidSet, scale, explore float64, random *rand.Rand) *Bandit {
	l := &Bandit{
		iterate: startAt(set), Lipschitz: math.Inf(1), set: set, inner: NewOGD(set, Anytime(scale)),
		random: random, explore: explore, center: center(set), direction: make([]float64, set.Dim()),
	}
	l.Draw()
	return l
}

func (l *Bandit) share(t float64) float64 { return l.explore / math.Sqrt(math.Sqrt(t)) }

// Draw picks the coming round's point afresh. Call it after coordinates have come or gone.
func (l *Bandit) Draw() {
	share := l.share(l.rounds + 1)
	dim, reach := l.set.RandomDirection(l.direction, l.random)
	l.perLoss = (1 - share) * dim / (share * reach)
	vec.Scale(l.point, l.center, share)
	vec.AddScaled(l.point, l.point, l.inner.point, 1-share, 0)
	l.set.Step(l.point, l.point, l.direction, share*reach) // inside the set but for rounding
}

// Suffer takes the value of the round's loss at the point played. It must be finite.
func (l *Bandit) Suffer(value float64) {
	l.rounds++
	l.shrinkage += l.share(l.rounds)
	l.inner.Descend(Gradient{value * l.perLoss, l.direction}, math.Abs(value*l.perLoss))
	l.Draw()
}

// Bound implements [Learner], but only on average: for losses fixed in advance, the expected regret is
// at most its expected value. It grows like T^(3/4).
func (l *Bandit) Bound() float64 {
	if l.rounds == 0 {
		return 0
	}
	return l.inner.Bound() + 1.5*l.Lipschitz*l.set.Diameter()*l.shrinkage
}

// Track implements [Learner].
func (l *Bandit) Track(t Tracker) {
	l.iterate.Track(t)
	l.inner.Track(t)
	t.TrackWeights(&l.center)
	t.TrackScores(&l.direction)
}
