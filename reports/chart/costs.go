package chart

import (
	"math"

	"example.com/backtest/engine/record"
	"example.com/backtest/metrics"
)

// Fees returns the fee levels that reports show: all but the last, which only brackets break-even fees.
func Fees() []float64 {
	levels := record.FeeLevels()
	return levels[:len(levels)-1]
}

// OfFees charts final wealth against the fee, from each strategy's log wealth at [Fees]. One may have none.
func OfFees(id, title, caption string, strategies []Strategy, logWealth [][]float64) Chart {
	return Chart{
		ID: id, Kind: Lines, Title: title, Caption: caption, Views: []View{finalWealth(strategies, logWealth)},
		X: Axis{Title: "Fee on each buy and sell", Scale: BasisPoints, Positions: Fees()},
	}
}

// finalWealth stops its axis at a tenth of the lowest wealth at the least cost, or of 1. A strategy that costs wipe out
// then leaves the chart at the bottom, and does not flatten the other lines.
func finalWealth(strategies []Strategy, logWealth [][]float64) View {
	v := View{Y: Axis{Title: "Final wealth, from 1 (log scale)", Scale: Log}, Switched: true}
	lowest := 0.0
	for i, own := range logWealth {
		if own == nil {
			continue
		}
		v.Lines = append(v.Lines, Line{Label: strategies[i].Label, Strategy: i, Values: SeriesOf(mapped(own, toLog10)...), SpansGaps: true})
		if Finite(own[0]) {
			lowest = min(lowest, toLog10(own[0]))
		}
	}
	v.Y.Floor = new(lowest - 1)
	return v
}

func (r Run) fees(strategies []Strategy) Chart {
	var logWealth [][]float64
	for _, o := range r.Outcomes {
		logWealth = append(logWealth, o.Detail.FeeLogWealth[:len(Fees())])
	}
	caption := "The fee takes the place of the run's own; 100 bp is 1%."
	if r.Rules.Impact > 0 {
		caption += " Impact is paid at every fee."
	}
	return OfFees("fees", "Final wealth as fees rise", caption, strategies, logWealth)
}

func (r Run) capacity(strategies []Strategy) Chart {
	var logWealth [][]float64
	for _, o := range r.Outcomes {
		logWealth = append(logWealth, o.Detail.Capacity.LogWealth[1:])
	}
	x := Axis{Title: "Starting money (log scale)", Scale: Log}
	for _, size := range record.Sizes(r.Rules.AUM)[1:] {
		x.Positions = append(x.Positions, math.Log10(size))
		x.Labels = append(x.Labels, metrics.Money.Text(metrics.NumberOf(size)))
	}
	v := finalWealth(strategies, logWealth)
	v.Marks = []Mark{{"this run", math.Log10(r.Rules.AUM), true}}
	return Chart{
		ID: "capacity", Kind: Lines, Title: "Final wealth as size grows", X: x, Views: []View{v},
		Caption: "The final wealth of accounts of other sizes.",
	}
}
