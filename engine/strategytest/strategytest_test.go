package strategytest

import (
	"testing"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

// cheat breaks the contract in a way that the test chooses.
type cheat struct {
	engine.Portfolio
	observe func(weights []float64, p *engine.Period)
}

func (c *cheat) Observe(p *engine.Period) { c.observe(c.Weights, p) }

func TestSuiteCatchesFaults(t *testing.T) {
	runs := 0.0
	for name, c := range map[string]struct {
		check   func(engine.Entry) error
		observe func([]float64, *engine.Period)
	}{
		"dividing by a zero relative": {survivesAwkwardMarkets, func(w []float64, p *engine.Period) {
			vec.Quotient(w, w, p.Relatives, 0)
			sum, _, _ := vec.Range(w)
			vec.Scale(w, w, 1/sum)
		}},
		"changing the market": {survivesAwkwardMarkets, func(_ []float64, p *engine.Period) { p.Relatives[0] = 1 }},
		"state shared between runs": {ignoresTheFuture, func(w []float64, _ *engine.Period) {
			runs++
			w[0] += 1 / runs
			vec.Scale(w, w, 1/(1+1/runs))
		}},
	} {
		err := c.check(engine.Entry{Label: name, New: func(u *engine.Universe) (engine.Strategy, error) {
			s := &cheat{observe: c.observe}
			s.Init(u)
			return s, nil
		}})
		if err == nil {
			t.Errorf("%s passes", name)
		}
	}
}
