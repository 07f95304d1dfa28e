package strategies

import (
	"math"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

func aictr() Definition {
	return Definition{
		Name: "aictr", Family: trend, Summary: "blends three forecasts around the one with the best worst return of late",
		Paper: "Lai, Dai, Ren and Huang 2018", Cost: "window n",
		Parameters: []Parameter{
			priceWindow(), strideLength(1000), smoothing(),
			Positive("sigma2", 0.0025, "how far a forecast's portfolio may be from the leader's and still count"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			window := s.Integer("window")
			c := &composite{variance: s.Number("sigma2"), trends: [...]trendRecord{
				{forecast: exponentialAverage(u, s.Number("alpha"))}, {forecast: movingAverage(u, window)}, {forecast: peakPrice(u, window)},
			}}
			for i := range c.trends {
				c.trends[i].gains = make([]float64, window)
				u.TrackWeights(&c.trends[i].portfolio)
			}
			u.TrackValues(&c.blend, 0)
			return react(u, c.forecast, stride(s.Number("eps")))
		},
	}
}

type composite struct {
	trends   [3]trendRecord
	variance float64
	blend    []float64
}

type trendRecord struct {
	forecast          forecast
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
		simplex.Project(t.portfolio)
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
