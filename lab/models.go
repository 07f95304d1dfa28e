package lab

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"example.com/backtest/data"
	"example.com/backtest/data/synthetic"
	"example.com/backtest/strategies/syntax"
)

// A Model is a way to make losses from a seed.
type Model struct {
	Name, Description string
	// Lesson is what theory expects of the strategies in Specs, which suit the model.
	Lesson, Specs string
	// Switches, unless it is 0, is how often the comparator may switch by default.
	Switches int

	// One of these is set.
	game   *game
	market func(periods int, seed uint64) (*data.Market, error)
}

// IsMarket reports whether the model makes price relatives, which any strategy can play.
func (m Model) IsMarket() bool { return m.market != nil }

// Models lists the models: the lessons, the first of which is the default, and then the synthetic markets.
func Models() []Model {
	models := []Model{{
		Name: "coins", Description: "linear losses: in each round a fair coin picks which of two choices costs 1",
		Lesson: "Nothing can be learnt, yet one choice is luckier: every learner's expected regret is about sqrt(T / 2π), " +
			"so no bound on linear losses can grow more slowly.",
		Specs: "ogd,ftrl,adahedge", game: &game{size: 2, costs: coin(1)},
	}, {
		Name: "squares", Description: "strongly convex losses: half the squared distance from one of two vertices, picked by a fair coin",
		Lesson: "Steps of 1/t use the curvature, and their regret grows like log T. Steps of 1/sqrt t still pay sqrt T.",
		Specs:  "ogd-sc,ftl,ogd", game: &game{size: 2, curvature: 1, costs: coin(-1)},
	}, {
		Name: "whipsaw", Description: "linear losses: two choices cost 1 in turn",
		Lesson: "The leader is always about to lose, so following it regrets T/2. A regulariser brings that down to sqrt T.",
		Specs:  "ftl,ogd,ftrl,adahedge", game: &game{size: 2, costs: inTurn},
	}, {
		Name: "steps", Description: "linear losses: two choices cost 1 in turn, and a third always does",
		Lesson: "A constant step that is too large is whipsawed, and one that is too small stays on the bad choice. " +
			"Both regret in proportion to T, and a falling step sqrt T.",
		Specs: "ogd:eta=1,ogd:eta=1e-5,ogd", game: &game{size: 3, costs: inTurn},
	}, {
		Name: "doubling", Description: "the losses of whipsaw",
		Lesson: "Not knowing the horizon costs a constant factor and not the rate: " +
			"about 2 for a falling step, and 1 + sqrt 2 for the doubling trick.",
		Specs: "ogd:schedule=fixed:horizon=T,ogd,ogd:schedule=doubling", game: &game{size: 2, costs: inTurn},
	}, {
		Name: "leaders", Description: "a market of four assets, each of which doubles in every period for a quarter of the time",
		Lesson: "Against a path that switches, learners that remember everything regret in proportion to T. " +
			"Gradient descent forgets, and pays sqrt T; fixed-share pays log T a switch.",
		Specs: "adahedge,ogd:schedule=adaptive,fixed-share", Switches: 3, market: leaders,
	}}
	for _, m := range synthetic.Models() {
		models = append(models, Model{
			Name: m.Name, Description: m.Description + " (a market)", Specs: "ogd,ogd:schedule=adaptive,adahedge",
			market: func(periods int, seed uint64) (*data.Market, error) {
				return data.Generate(data.Synthetic{Model: m.Name, Periods: periods, Seed: seed})
			},
		})
	}
	return models
}

// ModelNames returns the name of each model.
func ModelNames() (names []string) {
	for _, m := range Models() {
		names = append(names, m.Name)
	}
	return names
}

// FindModel returns the model of a name, in any letter case.
func FindModel(name string) (Model, error) {
	for _, m := range Models() {
		if strings.EqualFold(m.Name, name) {
			return m, nil
		}
	}
	names := ModelNames()
	return Model{}, fmt.Errorf("there is no such model%s; choose from %s", syntax.Suggest(name, names), strings.Join(names, ", "))
}

func coin(cost float64) func([]float64, int, *rand.Rand) {
	return func(costs []float64, _ int, random *rand.Rand) { costs[random.IntN(2)] = cost }
}

// inTurn starts with half a loss, so that the leader is never tied.
func inTurn(costs []float64, round int, _ *rand.Rand) {
	costs[round%2] = min(float64(round)+0.5, 1)
	for i := 2; i < len(costs); i++ {
		costs[i] = 1
	}
}

func leaders(periods int, seed uint64) (*data.Market, error) {
	m := &data.Market{Assets: []string{"A", "B", "C", "D"}, PeriodsPerYear: 252}
	random := rand.New(rand.NewPCG(seed, 1))
	for t := range periods {
		for i := range m.Assets {
			relative := 1 + 0.05*(2*random.Float64()-1)
			if i == 4*t/periods {
				relative *= 2
			}
			m.Relatives = append(m.Relatives, relative)
		}
	}
	return m, nil
}
