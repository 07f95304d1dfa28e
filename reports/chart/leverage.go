package chart

import (
	"math"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
)

// exposures charts each account's gross and net exposure.
func (r Run) exposures() []Chart {
	chart := func(id, title, caption string, mark Mark, shortSign float64) Chart {
		v := View{Y: Axis{Title: "Share of wealth", Scale: Share}, Switched: true, Marks: []Mark{mark}}
		for i, o := range r.Outcomes {
			if o.Reference {
				continue
			}
			long, short := r.sides(o)
			values := make([]float64, len(long))
			for k, alive := range r.aliveShares(o) {
				values[k] = math.NaN()
				if alive > 0 {
					values[k] = (long[k] + shortSign*short[k]) / alive
				}
			}
			v.Lines = append(v.Lines, r.line(i, SeriesOf(values...)))
		}
		return Chart{ID: id, Kind: Lines, Title: title, Caption: caption, X: timeAxis(r.Market, r.Checkpoints), Views: []View{v}}
	}
	return []Chart{
		chart("gross", "Gross exposure", "Long positions plus short ones, averaged over each step.", Mark{Label: "no leverage", At: 1}, 1),
		chart("net", "Net exposure", "Long positions less short ones, averaged over each step.", Mark{Label: "neutral", At: 0}, -1),
	}
}

// sides returns the mean size of an account's long and short positions in each step. Cash is no position.
func (r Run) sides(o *engine.Outcome) (long, short []float64) {
	if l := o.Detail.Leverage; l != nil {
		return l.Long, l.Short
	}
	long = slices.Clone(o.Detail.Invested)
	for _, e := range o.Detail.Exposures {
		if r.Market.Assets[e.Asset] == data.CashAsset {
			for k, weight := range e.Weights {
				long[k] -= weight
			}
		}
	}
	return long, make([]float64, len(long))
}

// signedWeightsOf stacks long positions above the axis and short ones below it. An asset that was on both sides within
// a step is drawn at its mean weight, and what cancels out counts among the other positions of each side.
func (r Run) signedWeightsOf(o *engine.Outcome, colours assetColours) View {
	v := View{Name: text.Printable(o.Label)}
	long, short := r.sides(o)
	namedLong, namedShort := make([]float64, len(long)), make([]float64, len(long))
	for _, e := range o.Detail.Exposures {
		if r.Market.Assets[e.Asset] == data.CashAsset {
			continue
		}
		v.addLayer(text.Printable(r.Market.Assets[e.Asset]), colours.of(e.Asset), e.Weights)
		for k, weight := range e.Weights {
			namedLong[k] += max(weight, 0)
			namedShort[k] += max(-weight, 0)
		}
	}
	otherLong, otherShort := make([]float64, len(long)), make([]float64, len(long))
	for k := range long {
		otherLong[k] = max(long[k]-namedLong[k], 0)
		otherShort[k] = -max(short[k]-namedShort[k], 0)
	}
	v.addLayer("other long positions", OtherAssets, otherLong)
	v.addLayer("other short positions", OtherAssets, otherShort)
	if v.Lines == nil {
		v.Empty = "It held only cash."
	}
	reach := stackReach(max(slices.Max(namedLong), slices.Max(namedShort)), max(slices.Max(long), slices.Max(short)))
	v.Y = Axis{
		Title: "Share of wealth", Scale: Share, Floor: new(-min(slices.Max(short), reach)), Ceiling: new(min(slices.Max(long), reach)),
	}
	return v
}
