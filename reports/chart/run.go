package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
)

// A Run is a result to chart.
type Run struct {
	*engine.Result
	Basis metrics.Basis
	// Ranking lists the outcomes from the first place to the last.
	Ranking []int
	// Costs names what trading costs, and CloseName a close.
	Costs     string
	CloseName func(at int) string
}

// OfRun charts a run.
func OfRun(r Run, medium Medium) Set {
	var s Set
	for i, o := range r.Outcomes {
		s.Strategies = append(s.Strategies, Strategy{text.Printable(o.Label), o.Hindsight, o == r.Benchmark, slices.Index(r.Ranking, i)})
	}
	r.addHistory(&s, medium)
	s.Charts = append(s.Charts, r.anytime(), r.years(), r.fees(s.Strategies), r.weights(), r.bcrp())
	if months := Months(r.Market.Times, r.Rules.ScoreFrom, r.Basis); months.Labels != nil && len(months.Labels) <= mostMonths {
		s.Charts = append(s.Charts, r.months(months))
	}
	if r.Rules.Impact > 0 {
		s.Charts = append(s.Charts, r.capacity(s.Strategies))
	}
	return s
}

func (r Run) line(outcome int, values Series) Line {
	return Line{Label: text.Printable(r.Outcomes[outcome].Label), Strategy: outcome, Values: values}
}

// anytime has a view for each strategy with a bound, from the lowest up, and then one of all the strategies.
func (r Run) anytime() Chart {
	finalBound := func(i int) float64 {
		for _, bound := range slices.Backward(r.Outcomes[i].Detail.AnytimeBound) {
			if Finite(bound) {
				return bound
			}
		}
		return 0
	}
	// Where a bound is many times the regret, the scale turns logarithmic to show both.
	view := func(name string, outcomes ...int) View {
		v := View{Name: name, Y: Axis{Title: "Regret, in log wealth", Scale: Linear}}
		bound := 0.0
		var finals []Line
		for _, i := range outcomes {
			own := r.Outcomes[i].Detail.AnytimeRegret
			finals = append(finals, Line{Values: SeriesOf(own[len(own)-1])})
			bound = max(bound, finalBound(i))
		}
		place := func(x float64) float64 { return x }
		regret := max(1e-4, quantile(finals, 0.5, math.Abs))
		if bound > 10*max(regret, quantile(finals, 0.999, math.Abs)) {
			v.Y = Axis{Title: "Regret, in log wealth (log scale)", Scale: SignedLog, Unit: math.Pow(10, math.Floor(math.Log10(regret)))}
			place = func(x float64) float64 { return math.Asinh(x / v.Y.Unit) }
		}
		for _, i := range outcomes {
			line := r.line(i, SeriesOf(mapped(r.Outcomes[i].Detail.AnytimeRegret, place)...))
			if finalBound(i) > 0 {
				line.Bound = SeriesOf(mapped(r.Outcomes[i].Detail.AnytimeBound, place)...)
			}
			v.Lines = append(v.Lines, line)
		}
		return v
	}
	c := Chart{
		ID: "anytime", Kind: Lines, Title: "Anytime regret and its bound", X: timeAxis(r.Market, r.Checkpoints),
		Caption: "Before " + r.Costs + ", against fixed weights chosen anew for the periods so far. " +
			"A dotted line is a bound, drawn where its theorem holds.",
	}
	learners := slices.DeleteFunc(slices.Clone(r.Ranking), func(i int) bool { return r.Outcomes[i].Hindsight })
	slices.SortStableFunc(learners, func(a, b int) int { return cmp.Compare(finalBound(a), finalBound(b)) })
	for _, i := range learners {
		if finalBound(i) > 0 {
			c.Views = append(c.Views, view(text.Printable(r.Outcomes[i].Label), i))
		}
	}
	all := view("all shown", learners...)
	all.Switched = true
	if c.Views == nil {
		all.Name = ""
	}
	c.Views = append(c.Views, all)
	return c
}

// weights has a view of each strategy's weights over time. An asset has the same colour in every view.
func (r Run) weights() Chart {
	closes := append([]int{r.Rules.ScoreFrom}, r.Checkpoints...)
	c := Chart{
		ID: "weights", Kind: Stack, Title: "Weights over time", X: timeAxis(r.Market, closes),
		Caption: "The assets with the largest weights, averaged over each step.",
	}
	c.X.Labels = []string{""}
	for k, end := range r.Checkpoints {
		label := fmt.Sprintf("Mean of %s, %s to %s", text.Count(end-closes[k], "period"), r.CloseName(closes[k]+1), r.CloseName(end))
		if end-closes[k] == 1 {
			label = "During period " + r.CloseName(end)
		}
		c.X.Labels = append(c.X.Labels, label)
	}
	colours := map[int]int{}
	for _, i := range r.Ranking {
		if o := r.Outcomes[i]; !o.Reference {
			c.Views = append(c.Views, r.weightsOf(o, closes, colours))
		}
	}
	return c
}

func (r Run) weightsOf(o *engine.Outcome, closes []int, colours map[int]int) View {
	v := View{Name: text.Printable(o.Label), Y: Axis{Title: "Share of wealth", Scale: Share, Floor: new(0.0), Ceiling: new(1.0)}}
	add := func(label string, colour int, weights []float64) {
		if colour >= 0 || slices.Max(weights) > 1e-4 {
			values := make(Series, 0, 4*len(closes)).with(weights[0]).with(weights...)
			v.Lines = append(v.Lines, Line{Label: label, Strategy: NoStrategy, Colour: colour, Values: values})
		}
	}
	others := slices.Clone(o.Detail.Invested)
	for _, e := range o.Detail.Exposures {
		if _, known := colours[e.Asset]; !known {
			colours[e.Asset] = len(colours)
		}
		add(text.Printable(r.Market.Assets[e.Asset]), colours[e.Asset], e.Weights)
		for k, weight := range e.Weights {
			others[k] = max(others[k]-weight, 0)
		}
	}
	end := r.Market.Periods() // of the account's life
	if math.IsInf(o.LogWealth, -1) {
		end = r.Rules.ScoreFrom + slices.Index(o.Growth, 0) + 1
	}
	uninvested := make([]float64, len(r.Checkpoints))
	mostNamed := 0.0
	for k, invested := range o.Detail.Invested {
		alive := float64(min(closes[k+1], end)-closes[k]) / float64(closes[k+1]-closes[k])
		uninvested[k] = max(alive-invested, 0)
		mostNamed = max(mostNamed, invested-others[k])
	}
	add("other assets", OtherAssets, others)
	add("not invested", Uninvested, uninvested)
	if mostNamed > 0 && mostNamed < 0.3 { // the rest would dwarf the named assets
		v.Y.Ceiling = new(1.25 * mostNamed)
	}
	return v
}

// bcrp has a bar for each of the largest weights of bcrp, and one for the sum of the rest.
func (r Run) bcrp() Chart {
	const most = 12
	held := r.BCRP.Held()
	v := View{Y: Axis{Title: "Weight", Scale: Share}}
	addBar := func(label string, weight float64) {
		v.Lines = append(v.Lines, Line{Label: label, Strategy: NoStrategy, Values: SeriesOf(weight)})
	}
	rest := 0.0
	for i, asset := range held {
		if len(held) > most && i >= most-1 {
			rest += r.BCRP.Weights[asset]
		} else {
			addBar(text.Printable(r.Market.Assets[asset]), r.BCRP.Weights[asset])
		}
	}
	if rest > 0 {
		addBar(text.Count(len(held)-most+1, "other"), rest)
	}
	caption := "The best found by a search under this run's rules. Other fixed weights may end higher."
	if r.BCRP.Certified {
		caption = fmt.Sprintf("Certified gap %.2g: under this run's rules, no fixed weights beat its log wealth by more.", r.BCRP.Gap)
	}
	return Chart{
		ID: "bcrp", Kind: Bars, Title: "The weights of bcrp", Caption: caption,
		X: Axis{Title: "Asset", Scale: Category}, Views: []View{v},
	}
}
