package synthetic

import "testing"

func TestLongMarketsStayInRange(t *testing.T) {
	for _, model := range Models() {
		g, err := New(Spec{Model: model.Name, Assets: 2, Periods: 1_000_000})
		if err != nil {
			t.Fatal(err)
		}
		for range g.Periods {
			g.Advance()
			if min(g.prices[0], g.prices[1]) < 1e-250 || max(g.prices[0], g.prices[1]) > 1e250 {
				t.Fatalf("%s reaches %v", model.Name, g.prices)
			}
		}
	}
}
