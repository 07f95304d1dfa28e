package synthetic

import (
	"math"
	"math/rand/v2"
)

// A Model is a way to make a synthetic market.
type Model struct {
	Name, Description string
	// Assets and Periods are the default size.
	Assets, Periods int

	start func(o Spec, random *rand.Rand) step
	pair  bool // always has two assets
}

// A step fills in the relatives of a period, given the prices at its start.
type step func(period int, prices, relatives []float64)

// Models lists the synthetic markets. The first is the default.
func Models() []Model {
	return []Model{
		{"gbm", "correlated geometric Brownian motion", 8, 1260, gbm, false},
		{"regimes", "calm rising and wild falling spells, each with new leaders", 8, 1260, regimes, false},
		{"mean-reversion", "prices pulled back toward their start", 8, 1260, meanReversion, false},
		{"cover", "Cover's market: cash, and an asset that doubles and halves in turn", 2, 100, cover, true},
		{"seesaw", "two assets that lose 1% in turn, which whipsaws following the leader", 2, 1000, seesaw, true},
		{"crash", "a steady leader that falls to a millionth of its price halfway", 2, 1000, crash, false},
		{"noise", "independent moves with an expected relative of 1: nothing to learn", 8, 1260, noise, false},
		{"listings", "gbm in which assets list, halt and delist throughout", 8, 1260, gbm, false},
	}
}

const startPrice = 100

// diffusion is geometric Brownian motion in which one market factor moves every asset.
type diffusion struct {
	random                 *rand.Rand
	drift, beta, ownStddev []float64
}

func newDiffusion(assets int, random *rand.Rand) *diffusion {
	d := &diffusion{random: random}
	for range assets {
		d.drift = append(d.drift, 0.0001+0.0004*random.Float64())
		d.beta = append(d.beta, 0.6+0.8*random.Float64())
		d.ownStddev = append(d.ownStddev, 0.007+0.013*random.Float64())
	}
	return d
}

func (d *diffusion) move(prices, relatives []float64, marketDrift, turbulence float64) {
	market := marketDrift + turbulence*0.009*d.random.NormFloat64()
	for i, price := range prices {
		drift := d.drift[i]
		if price > 1e6 { // keeps the longest markets within float64
			drift = -0.001
		} else if price < 0.01 {
			drift = 0.001
		}
		relatives[i] = math.Exp(drift + d.beta[i]*market + turbulence*d.ownStddev[i]*d.random.NormFloat64())
	}
}

func gbm(o Spec, random *rand.Rand) step {
	d := newDiffusion(o.Assets, random)
	return func(_ int, prices, relatives []float64) { d.move(prices, relatives, 0, 1) }
}

func regimes(o Spec, random *rand.Rand) step {
	d := newDiffusion(o.Assets, random)
	spells := [2]struct{ length, drift, turbulence float64 }{{250, 0.0006, 0.7}, {80, -0.0015, 1.7}}
	now := 0
	return func(_ int, prices, relatives []float64) {
		if random.Float64()*spells[now].length < 1 {
			now = 1 - now
			for i := range d.drift {
				d.drift[i] = 0.001 * random.NormFloat64()
			}
		}
		d.move(prices, relatives, spells[now].drift, spells[now].turbulence)
	}
}

func meanReversion(o Spec, random *rand.Rand) step {
	d := newDiffusion(o.Assets, random)
	return func(_ int, prices, relatives []float64) {
		for i, price := range prices {
			d.drift[i] = -0.1 * math.Log(price/startPrice)
		}
		d.move(prices, relatives, 0, 1)
	}
}

func cover(Spec, *rand.Rand) step {
	return func(period int, _, relatives []float64) {
		relatives[0], relatives[1] = 1, [2]float64{0.5, 2}[period%2]
	}
}

func seesaw(Spec, *rand.Rand) step {
	return func(period int, _, relatives []float64) {
		loser := period % 2
		relatives[loser], relatives[1-loser] = 0.99, 1
		if period == 1 {
			relatives[loser] = 0.995
		}
		// Falling for ever would leave float64. The same ratios with rising prices give the same regret.
		if period/100_000%2 == 1 {
			relatives[loser], relatives[1-loser] = 1, 1/0.99
		}
	}
}

func crash(o Spec, random *rand.Rand) step {
	at := o.Periods/2 + 1
	lead := math.Exp(min(0.005, 5/float64(at)))
	return func(period int, _, relatives []float64) {
		for i := range relatives {
			relatives[i] = 1 + 0.001*random.NormFloat64()
		}
		if period < at {
			relatives[0] = lead
		} else if period == at {
			relatives[0] = 1e-6
		}
	}
}

func noise(_ Spec, random *rand.Rand) step {
	return func(_ int, _, relatives []float64) {
		for i := range relatives {
			relatives[i] = 1 + 0.01*random.NormFloat64()
		}
	}
}

// A life says at which closes an asset of the listings model has a price.
type life struct{ first, last, haltedUntil int }

// newLives keeps the first asset throughout. Nothing changes at close 1, because a file of relatives
// could not tell that from close 0.
func newLives(o Spec, random *rand.Rand) []life {
	lives := make([]life, o.Assets)
	for i := range lives {
		l := life{last: o.Periods}
		if o.Periods > 2 && i%2 == 1 {
			l.first = 2 + random.IntN(o.Periods-2)
		}
		if o.Periods > 2 && i%4 >= 2 {
			l.last = l.first + 1 + random.IntN(o.Periods-l.first)
		}
		lives[i] = l
	}
	return lives
}

func (l *life) priced(period int, mayHalt bool, random *rand.Rand) bool {
	if mayHalt && period > l.first+1 && period > l.haltedUntil && random.IntN(500) == 0 {
		l.haltedUntil = period + 1 + random.IntN(15)
	}
	return period >= l.first && period <= l.last && period >= l.haltedUntil
}
