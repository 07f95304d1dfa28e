package forecast

import (
	"math"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// Composite is a weighted sum of forecasts, none of which may be nil. Each has a portfolio, its projection on the feasible set. The
// leader is the one whose portfolio's worst return over the window is highest, and a forecast whose
// portfolio is at the distance d from the leader's has the weight exp(-d² / 2 variance).
func Composite(u *engine.Universe, window int, variance float64, forecasts ...Func) Func {
	c := &composite{limits: u.Limits(), variance: variance, trends: make([]trend, len(forecasts))}
	for i, f := range forecasts {
		c.trends[i] = trend{forecast: f, gains: make([]float64, window)}
		u.TrackWeights(&c.trends[i].portfolio)
		c.limits.Center(c.trends[i].portfolio)
	}
	u.TrackValues(&c.blend, 0)
	return c.forecast
}

type composite struct {
	limits   *simplex.Limits
	trends   []trend
	variance float64
	blend    []float64
}

type trend struct {
	forecast          Func
	latest, portfolio []float64
	gains             []float64 // a ring of the portfolio's last returns
	score             float64
}

func (c *composite) forecast(p *engine.Period) []float64 {
	best := math.Inf(-1)
	for i := range c.trends {
		t := &c.trends[i]
		t.gains[(p.Number-1)%len(t.gains)] = vec.Dot(t.portfolio, p.Relatives)
		t.score = slices.Min(t.gains[:min(p.Number, len(t.gains))])
		best = max(best, t.score)
		t.latest = t.forecast(p)
		copy(t.portfolio, t.latest)
		c.limits.Project(t.portfolio)
	}
	leader := 0
	for c.trends[leader].score < best-1e-12 {
		leader++
	}
	clear(c.blend)
	for i := range c.trends {
		var distance [1]float64
		vec.Distances(distance[:], c.trends[leader].portfolio, c.trends[i].portfolio, len(c.blend))
		vec.AddScaled(c.blend, c.blend, c.trends[i].latest, math.Exp(-distance[0]/(2*c.variance)), 0)
	}
	return c.blend
}
