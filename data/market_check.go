package data

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Check returns an error if a market that was put together by hand breaks the rules stated on its fields. To make a
// market from prices or returns that may have gaps, use [NewMarket].
func (m *Market) Check() error {
	n := len(m.Assets)
	switch {
	case n == 0 || len(m.Relatives)%n != 0:
		return fmt.Errorf("%d relatives do not make whole rows of %d assets", len(m.Relatives), n)
	case len(slices.Compact(slices.Sorted(slices.Values(m.Assets)))) < n:
		return errors.New("two assets have the same name")
	case m.Times != nil && len(m.Times) != m.Periods()+1:
		return fmt.Errorf("%d times for %d periods; give one for each close, which is one more", len(m.Times), m.Periods())
	}
	if m.Groups != nil && len(m.Groups) != n {
		return fmt.Errorf("%d groups for %d assets; give one for each", len(m.Groups), n)
	}
	for _, s := range m.Signals {
		if len(s.Scores) != n || s.Rows != nil && len(s.Rows) != m.Periods()+1 {
			return fmt.Errorf("the signal %q needs a series of scores for each asset and, if it has rows, a row for each close", s.Name)
		}
	}
	if at := slices.IndexFunc(m.Relatives, func(r float64) bool { return !(r >= 0 && r <= math.MaxFloat64) }); at >= 0 {
		return fmt.Errorf("period %d of %q has the relative %v; for prices, returns or gaps, use NewMarket",
			at/n+1, m.Assets[at%n], m.Relatives[at])
	}
	return nil
}
