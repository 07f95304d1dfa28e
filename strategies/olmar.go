package strategies

import (
	"errors"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

func olmar() Definition {
	return Definition{
		Name: "olmar", Family: meanReversion, Summary: "bets that prices return to their moving average",
		Paper: "Li and Hoi 2012", Cost: "window n",
		Parameters: []Parameter{
			priceWindow(), returnTarget(10),
			Integer("published", 0, 0, 1, "1 sums one price too few, which gives the widely quoted results"),
		},
		Check: func(s Settings) error {
			if s.Integer("published") == 1 && s.Integer("window") < 2 {
				return errors.New("published=1 needs a window of 2 or more")
			}
			return nil
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			window, step := s.Integer("window"), chase(s.Number("eps"))
			if s.Integer("published") == 1 {
				return react(u, overWindow(u, window, window-1, vec.MeanPrice, 1/float64(window)), step)
			}
			average := movingAverage(u, window)
			return react(u, func(p *engine.Period) []float64 {
				if p.Number == 1 {
					return nil
				}
				return average(p)
			}, step)
		},
	}
}

func olmar2() Definition {
	return Definition{
		Name: "olmar2", Family: meanReversion, Summary: "bets that prices return to their exponential average",
		Paper: "Li, Hoi, Sahoo and Liu 2015", Cost: "n",
		Parameters: []Parameter{smoothing(), returnTarget(10)},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return react(u, exponentialAverage(u, s.Number("alpha")), chase(s.Number("eps")))
		},
	}
}
