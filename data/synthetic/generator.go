// Package synthetic has the models of seeded markets, which data.Generate builds.
package synthetic

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/option"
)

// maxDatedPeriods is about how many weekdays lie between 2020 and the last year of four digits.
const maxDatedPeriods = 2_000_000

// Spec describes a seeded market. An empty Model, and zero Assets or Periods, mean the default.
type Spec struct {
	Model           string
	Assets, Periods int
	Seed            uint64
}

// A Generator makes a synthetic market one close at a time.
type Generator struct {
	Spec
	random *rand.Rand
	step   step
	lives  []life
	Period int
	Date   time.Time
	// Quotes and Relatives are the current row of a file of prices and of relatives, NaN where empty.
	Quotes, Relatives []float64
	prices            []float64
}

// New starts a market at close 0.
func New(o Spec) (*Generator, error) {
	models := Models()
	names := make([]string, len(models))
	for i, model := range models {
		names[i] = model.Name
	}
	index, err := lists.ParseChoice[int](o.Model, names)
	if err != nil {
		return nil, option.Invalid("Model", "{Model}: %w", err)
	}
	model := models[index]
	o.Assets, o.Periods = cmp.Or(o.Assets, model.Assets), cmp.Or(o.Periods, model.Periods)
	switch err := capacity.CheckSize(o.Periods, o.Assets); {
	case o.Assets < 0:
		return nil, option.Invalid("Assets", "{Assets}: %d is not a number of assets; give 1 or more", o.Assets)
	case o.Periods < 0:
		return nil, option.Invalid("Periods", "{Periods}: %d is not a number of periods; give 1 or more", o.Periods)
	case model.pair && o.Assets != 2:
		return nil, option.Invalid("Assets", "{Assets}: the model %s always has 2 assets", model.Name)
	case err != nil:
		return nil, option.Invalid("Assets", "{Assets} and {Periods}: %v", err)
	}
	g := &Generator{Spec: o, random: rand.New(rand.NewPCG(o.Seed, 0x9e3779b97f4a7c15))}
	g.Date = time.Date(2020, time.January, 2, 0, 0, 0, 0, time.UTC)
	g.step = model.start(o, g.random)
	g.prices = slices.Repeat([]float64{startPrice}, o.Assets)
	g.Quotes, g.Relatives = slices.Clone(g.prices), make([]float64, o.Assets)
	if model.Name == "listings" {
		g.lives = newLives(o, g.random)
	}
	for i, l := range g.lives {
		if l.first > 0 {
			g.Quotes[i] = math.NaN()
		}
	}
	return g, nil
}

// Names returns the names of the assets.
func (g *Generator) Names() []string {
	names := make([]string, g.Assets)
	for i := range names {
		names[i] = fmt.Sprintf("SYN%0*d", len(strconv.Itoa(g.Assets)), i+1)
	}
	return names
}

// Dated reports whether every close has a date with a year of four digits.
func (g *Generator) Dated() bool { return g.Periods <= maxDatedPeriods }

// Advance moves to the next close. Relatives are rounded to six decimals before they move the
// prices, so that every kind of file holds the same market.
func (g *Generator) Advance() {
	g.Period++
	days := time.Duration(1)
	if g.Date.Weekday() == time.Friday {
		days = 3
	}
	g.Date = g.Date.Add(days * 24 * time.Hour)
	g.step(g.Period, g.prices, g.Relatives)
	for i, relative := range g.Relatives {
		if g.lives != nil && !g.lives[i].priced(g.Period, i > 0, g.random) {
			g.Relatives[i], g.Quotes[i] = math.NaN(), math.NaN()
			continue
		}
		g.Relatives[i] = math.RoundToEven(relative*1e6) / 1e6
		g.prices[i] *= g.Relatives[i]
		g.Quotes[i] = g.prices[i]
	}
}
