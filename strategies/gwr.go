package strategies

import (
	"errors"
	"math"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

func gwr() Definition {
	return Definition{
		Name: "gwr", Family: meanReversion, Summary: "bets that prices return to their Gaussian-weighted average",
		Paper: "Cai and Ye 2019", Cost: "tau n",
		Parameters: []Parameter{
			Number("tau", 2.8, 0, 1000, "the width of the weights, in periods").above(),
			Number("delta", 50, 0, huge, "the forecast growth that a step aims at"),
			Number("cutoff", 0.005, 0, 1, "the least weight kept").above().below(),
		},
		Check: func(s Settings) error {
			if gaussianWindow(s) < 1 {
				return errors.New("the window is empty; raise tau or lower cutoff")
			}
			return nil
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			weights, tau := make([]float64, gaussianWindow(s)), s.Number("tau")
			for i := range weights {
				weights[i] = math.Exp(-float64((i+1)*(i+1)-1) / (2 * tau * tau))
			}
			sum, _, _ := vec.Range(weights)
			vec.Scale(weights, weights, 1/sum)
			return react(u, gaussianAverage(u, weights), chase(s.Number("delta")))
		},
	}
}

func gaussianWindow(s Settings) int {
	tau := s.Number("tau")
	return int(math.Sqrt(-2 * tau * tau * math.Log(s.Number("cutoff"))))
}

// gaussianAverage is the mean of two forecasts: the weighted mean of the last prices, and the same with
// today's price replaced by yesterday's forecast of it.
func gaussianAverage(u *engine.Universe, weights []float64) forecast {
	var f, price []float64
	u.TrackValues(&f, 1)
	u.TrackValues(&price, 1)
	return func(p *engine.Period) []float64 {
		if p.Number <= len(weights) {
			return nil
		}
		past, n, half := p.Past(len(weights)), len(f), weights[0]/2
		vec.Fill(price, 1)
		vec.Fill(f, -half)
		for k, weight := range weights {
			vec.AddScaled(f, f, price, weight, 0)
			vec.Quotient(price, price, past[len(past)-(k+1)*n:], 1/vec.Ceiling)
			vec.AddScaled(f, f, price, half*weight, 0)
		}
		return f
	}
}
