package strategies

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
)

func givenWeights() Parameter {
	const form = "weights that sum to 1, or to the net exposure, by column as 0.6/0.4 or by name as SPY=0.6/TLT=0.4"
	return Text("weights", "the weights, if not equal ones", form, func(text string) error {
		_, _, err := parseWeights(text)
		return err
	})
}

type equalWeights struct{ engine.Portfolio }

func (*equalWeights) Observe(*engine.Period) {}

func newConstant(u *engine.Universe, settings Settings) (engine.Strategy, error) {
	if !settings.Given("weights") {
		s := &equalWeights{}
		s.Init(u)
		return s, nil
	}
	names, given, err := parseWeights(settings.Text("weights"))
	if err != nil {
		return nil, err
	}
	weights, err := u.ByColumn(names, given)
	if err != nil {
		return nil, err
	}
	if err := admit(u, weights); err != nil {
		return nil, err
	}
	return engine.FixedWeights(u, weights), nil
}

// admit scales typed weights, one for each of the market's assets, to the run's exposure.
func admit(u *engine.Universe, weights []float64) error {
	const rounding = 0.0101 // lets 0.33/0.33/0.33 through
	if u.Signed() == nil {
		own := engine.ExposureOf(weights)
		if own.Short > 0 || own.Long > 1+rounding {
			return engine.LongOnly.Admit(weights, false, 0)
		}
		if own.Long < 1-rounding {
			return fmt.Errorf("the weights sum to %.6g; make them sum to 1", own.Long)
		}
		vec.Scale(weights, weights, 1/own.Long)
		return nil
	}
	return u.AdmitSigned(weights, rounding)
}

func constantSides(settings Settings) engine.Sides {
	if settings.Given("weights") {
		return engine.SignedWeights
	}
	return engine.NetBook
}

// whenListed returns the first close by which each asset that crp gives weight to has listed.
func whenListed(settings Settings, p *engine.Preview) (at int) {
	m, rules := p.Market, p.Rules
	names, weights, _ := parseWeights(settings.Text("weights")) // none, for equal weights
	if names == nil {
		names = m.Assets
	}
	for i, weight := range weights[:min(len(weights), len(names))] {
		if column := slices.Index(m.Assets, names[i]); column >= 0 && weight != 0 {
			at = max(at, rules.FirstListed(m, column))
		}
	}
	return at
}

func parseWeights(text string) (names []string, weights []float64, err error) {
	for item := range strings.SplitSeq(text, "/") {
		if at := strings.LastIndex(item, "="); at >= 0 {
			name := strings.TrimSpace(item[:at])
			if slices.Contains(names, name) {
				return nil, nil, fmt.Errorf("%q is named twice", name)
			}
			names = append(names, name)
			item = item[at+1:]
		}
		weight, err := strconv.ParseFloat(strings.TrimSpace(item), 64)
		if err != nil || !(weight == 0 || math.Abs(weight) >= 1/huge && math.Abs(weight) <= engine.MaxExposure) {
			return nil, nil, fmt.Errorf("%q is not a weight, such as 0.6 or -0.3", item)
		}
		weights = append(weights, weight)
	}
	if names != nil && len(names) != len(weights) {
		return nil, nil, errors.New("name the asset of every weight, or of none")
	}
	return names, weights, nil
}
