package reports

import (
	"fmt"
	"math"
	"strconv"

	"example.com/backtest/engine"
	"example.com/backtest/metrics"
)

// A verdict is a run in plain words, for the terminal and the page alike.
type verdict struct {
	Data, Terms string
	Headline    string
	// Fragility says what fees and delay would do to the winner.
	Fragility string
}

func (r *Report) verdict() verdict {
	v := verdict{Data: r.describeData(), Terms: r.describeTerms()}
	i := r.winner()
	winner, benchmark := &r.table.Rows[i], r.result.Benchmark
	wealth, label := metrics.Wealth.Text(winner.FinalWealth), Printable(winner.Label)
	rivals, ties := r.rivals(i)
	switch {
	case rivals == 0:
		v.Headline = fmt.Sprintf("%s turned 1 into %s", label, wealth)
	case ties > 0:
		v.Headline = fmt.Sprintf("%s and %s ended level at the top, turning 1 into %s", label, count(ties, "other"), wealth)
	default:
		v.Headline = fmt.Sprintf("%s ended highest, turning 1 into %s", label, wealth)
	}
	compared := benchmark != nil && benchmark != r.result.Outcomes[i]
	if compared && math.Abs(benchmark.LogWealth-winner.FinalWealth.Log()) > levelWithin {
		v.Headline += fmt.Sprintf(", against %s for %s", metrics.Wealth.Text(metrics.Compound(benchmark.Growth)), Printable(benchmark.Label))
	} else if rivals > ties {
		next := &r.table.Rows[r.ranking()[ties+1]]
		v.Headline += fmt.Sprintf(", ahead of %s at %s", Printable(next.Label), metrics.Wealth.Text(next.FinalWealth))
	}
	v.Headline += "."
	v.Fragility = fmt.Sprintf("The same targets end at %s when traded one period late, and at %s with fees of %s bp.",
		metrics.Wealth.Text(winner.LateWealth), metrics.Wealth.Text(winner.CostlyWealth), basisPoints(metrics.CostlyFee))
	if compared {
		v.Fragility += " " + describeBreakEven(winner.BreakEvenFee, Printable(benchmark.Label))
	}
	return v
}

// evidence returns further reasons to believe the headline, or not.
func (r *Report) evidence() (sentences []string) {
	i := r.winner()
	winner := &r.table.Rows[i]
	figure := func(display metrics.Display, x float64) string { return display.Text(metrics.NumberOf(x)) }
	if float64(r.periods) < r.basis.PeriodsPerYear/2 {
		sentences = append(sentences, "The history is under half a year long, so the yearly figures are extrapolated.")
	}
	if p := winner.AlphaP; !math.IsNaN(p) {
		rivals, _ := r.rivals(i)
		judgement := "which chance could well explain"
		switch {
		case p*float64(rivals+1) < 0.05 && rivals > 0: // Bonferroni's correction
			judgement = fmt.Sprintf("which is unlikely to be chance, even for the best of %d", rivals+1)
		case p < 0.05 && rivals > 0:
			judgement = fmt.Sprintf("which chance could explain in the best of %d", rivals+1)
		case p < 0.05:
			judgement = "which is unlikely to be chance if nothing else was tried"
		}
		sentences = append(sentences, fmt.Sprintf("Its alpha against %s is %s a year (p-value %s), %s.",
			Printable(r.result.Benchmark.Label), figure(metrics.Percent, winner.Alpha), figure(metrics.Probability, p), judgement))
	}
	if winner.MaxDrawdown > 0 {
		sentences = append(sentences, fmt.Sprintf("Its worst fall from a peak was %s, and its longest wait for a new peak was %s.",
			figure(metrics.Percent, winner.MaxDrawdown), count(winner.LongestDrawdown, "period")))
	}
	if s := r.survival(i); s.TopAsset != "" && len(r.result.Market.Assets) > 1 {
		sentences = append(sentences, fmt.Sprintf("Its best asset, %s, made %s of its gains.", Printable(s.TopAsset), metrics.Percent.Text(s.TopShare)))
	}
	return sentences
}

// winner returns the first row with the highest wealth, of those that did not know the future if any.
func (r *Report) winner() (best int) {
	for i, row := range r.table.Rows {
		if !row.Hindsight && row.FinalWealth.Log() > r.table.Rows[best].FinalWealth.Log()+levelWithin {
			best = i
		}
	}
	return best
}

// levelWithin is the difference in log wealth that is put down to rounding.
const levelWithin = 1e-9

// rivals counts the other strategies, and those that ended level with the winner.
func (r *Report) rivals(winner int) (rivals, ties int) {
	for i, row := range r.table.Rows {
		if i != winner && !row.Hindsight {
			rivals++
			if row.FinalWealth.Log() >= r.table.Rows[winner].FinalWealth.Log()-levelWithin {
				ties++
			}
		}
	}
	return rivals, ties
}

func describeBreakEven(fee float64, benchmark string) string {
	switch {
	case math.IsNaN(fee):
		return "Before fees it has no lead over " + benchmark + "."
	case math.IsInf(fee, 1):
		levels := engine.FeeLevels()
		return fmt.Sprintf("Its lead over %s outlasts a fee of %s bp.", benchmark, basisPoints(levels[len(levels)-1]))
	}
	return fmt.Sprintf("Its lead over %s is gone at a fee of %s.", benchmark, metrics.BasisPoints.Text(metrics.NumberOf(fee)))
}

// count returns a number of things, such as "5,651 periods".
func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits + " " + thing + "s"
}
