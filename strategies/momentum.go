package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

func momentum() Definition {
	return Definition{
		Name: "momentum", Family: trend, Summary: "equal weights in the assets that gained most over a window",
		Paper: "Jegadeesh and Titman 1993", Cost: "window n",
		Parameters: []Parameter{
			Integer("window", 60, 1, longestWindow, "the periods over which gains are measured"),
			Integer("k", 3, 1, 1_000_000, "how many assets are held; ties go to the first"),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			var ranking []candidate
			k := s.Integer("k")
			return newSeasoned(u, s.Integer("window"), func(weights, past []float64) {
				vec.Fill(weights, 1)
				for at := 0; at < len(past); at += len(weights) {
					vec.Product(weights, weights, past[at:], 1)
				}
				ranking = ranking[:0]
				for i, growth := range weights {
					ranking = append(ranking, candidate{-growth, i})
				}
				held := min(k, len(weights))
				selectFirst(ranking, held)
				clear(weights)
				for _, c := range ranking[:held] {
					weights[c.index] = 1 / float64(held)
				}
			})
		},
	}
}
