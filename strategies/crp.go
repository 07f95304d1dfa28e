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

func crp() Definition {
	weights := Parameter{
		Name: "weights", Meaning: "the weights, if not equal ones",
		form: "weights that sum to 1, by column as 0.6/0.4 or by name as SPY=0.6/TLT=0.4",
		parseText: func(text string) error {
			_, _, err := parseWeights(text)
			return err
		},
	}
	return Definition{
		Name: "crp", Family: baseline, Summary: "rebalance to the same weights at every close", Cost: "n",
		Parameters: []Parameter{weights}, New: newConstant,
	}
}

type constant struct{ given, target []float64 }

func newConstant(u *engine.Universe, settings Settings) (engine.Strategy, error) {
	s := &constant{}
	if !settings.Given("weights") {
		u.TrackWeights(&s.target)
		return s, nil
	}
	names, weights, err := parseWeights(settings.Text("weights"))
	if err == nil {
		err = u.TrackGiven(&s.given, names, weights)
	}
	u.OnChange(s.spreadOverListed)
	s.spreadOverListed()
	return s, err
}

func (s *constant) spreadOverListed() {
	s.target = nil
	if sum, _, _ := vec.Range(s.given); sum > 0 {
		s.target = make([]float64, len(s.given))
		vec.Scale(s.target, s.given, 1/sum)
	}
}

func (*constant) Observe(*engine.Period) {}

func (s *constant) Target(*engine.Close) ([]float64, error) { return s.target, nil }

func parseWeights(text string) (names []string, weights []float64, err error) {
	var sum float64
	for item := range strings.SplitSeq(text, "/") {
		if at := strings.LastIndex(item, "="); at >= 0 {
			name := strings.TrimSpace(item[:at])
			if slices.Contains(names, name) {
				return nil, nil, fmt.Errorf("%q is named twice", name)
			}
			names, item = append(names, name), item[at+1:]
		}
		weight, err := strconv.ParseFloat(strings.TrimSpace(item), 64)
		if err != nil || !(weight == 0 || weight >= 1/huge && weight <= 1) {
			return nil, nil, fmt.Errorf("%q is not a weight from 0 to 1", item)
		}
		weights, sum = append(weights, weight), sum+weight
	}
	if names != nil && len(names) != len(weights) {
		return nil, nil, errors.New("name the asset of every weight, or of none")
	}
	if math.Abs(sum-1) > 0.0101 { // lets 0.33/0.33/0.33 through
		return nil, nil, fmt.Errorf("they sum to %.6g; make them sum to 1", sum)
	}
	return names, weights, nil
}
