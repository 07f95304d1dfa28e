package engine

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/backtest/engine/record"
	"example.com/backtest/internal/vec"
)

// Reference is a series that is never traded, such as an index. It has a relative for each of the
// market's periods.
func Reference(label string, relatives []float64) Entry {
	return Entry{Label: label, Play: func(_ context.Context, s *Simulator, rec Recording) (*Outcome, error) {
		_, least, most := vec.Range(relatives)
		if len(relatives) != s.market.Periods() || least < 0 || most > math.MaxFloat64 || slices.ContainsFunc(relatives, math.IsNaN) {
			return nil, fmt.Errorf("%s: a reference series needs a finite relative, not negative, for each of the %d periods",
				label, s.market.Periods())
		}
		growth := slices.Clone(relatives[s.rules.ScoreFrom:])
		if ruin := slices.Index(growth, 0); ruin >= 0 {
			vec.Fill(growth[ruin+1:], 1)
		}
		o := &Outcome{Label: label, Reference: true, Growth: growth, LogWealth: vec.LogProduct(growth)}
		o.Turnover, o.RegretBound, o.SwitchingBound = math.NaN(), math.NaN(), math.NaN()
		if rec.Detail {
			o.Detail = s.referenceDetail(o)
		}
		return o, nil
	}}
}

func (s *Simulator) referenceDetail(o *Outcome) *record.Detail {
	d := &record.Detail{
		LogFeesPaid: math.Inf(-1), EffectiveAssets: math.NaN(), MeanCash: math.NaN(), LateLogWealth: o.LogWealth,
		FeeLogWealth: slices.Repeat([]float64{o.LogWealth}, len(record.FeeLevels())),
	}
	if s.liquidity != nil {
		d.Capacity = &record.Capacity{LogWealth: slices.Repeat([]float64{o.LogWealth}, len(record.Sizes(s.rules.AUM)))}
	}
	logWealth, from := 0.0, 0
	for _, period := range s.Checkpoints() {
		to := period - s.rules.ScoreFrom
		logWealth += vec.LogProduct(o.Growth[from:to])
		from = to
		d.FreeLogWealth = append(d.FreeLogWealth, logWealth)
		d.AnytimeBound = append(d.AnytimeBound, math.NaN())
	}
	return d
}
