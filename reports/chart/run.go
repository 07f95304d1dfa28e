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
	// Winner is the outcome that the verdict is about. A baseline may rank above it.
	Winner int
	// Costs names what trading costs, and CloseName a close.
	Costs     string
	CloseName func(at int) string
}

// OfRun charts a run.
func OfRun(r Run, medium Medium) Set {
	var s Set
	for i, o := range r.Outcomes {
		s.Strategies = append(s.Strategies, Strategy{
			Label: text.Printable(o.Label), Hindsight: o.Hindsight, Benchmark: o == r.Benchmark, Rank: slices.Index(r.Ranking, i),
		})
	}
	r.addHistory(&s, medium)
	s.Charts = append(s.Charts, r.anytime(), r.years(), r.fees(s.Strategies), r.weights(), r.bcrp())
	if months := Months(r.Market.Times, r.Rules.ScoreFrom, r.Basis); months.Labels != nil && len(months.Labels) <= mostMonths {
		s.Charts = append(s.Charts, r.months(months))
	}
	if r.Rules.HasLeverage() {
		s.Charts = append(s.Charts, r.exposures()...)
	}
	if r.Rules.Impact > 0 {
		s.Charts = append(s.Charts, r.capacity(s.Strategies))
	}
	return s
}

// winnerFirst is the order of the views of a chart that shows one outcome at a time.
func (r Run) winnerFirst() []int {
	others := slices.DeleteFunc(slices.Clone(r.Ranking), func(i int) bool { return i == r.Winner })
	return append([]int{r.Winner}, others...)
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
	weightsOf := r.weightsOf
	if r.Rules.HasLeverage() {
		weightsOf = r.signedWeightsOf
		c.Caption += " Short positions are below the axis, and cash is not drawn."
	}
	colours := assetColours{}
	for _, i := range r.winnerFirst() {
		if o := r.Outcomes[i]; !o.Reference {
			c.Views = append(c.Views, weightsOf(o, colours))
		}
	}
	return c
}

// assetColours numbers the assets' colours in the order in which they are first drawn.
type assetColours map[int]int

func (c assetColours) of(asset int) int {
	if _, known := c[asset]; !known {
		c[asset] = len(c)
	}
	return c[asset]
}

// addLayer adds a weight for each step to a stack. A layer that is not one asset is left out if it is too thin to see.
func (v *View) addLayer(label string, colour int, weights []float64) {
	if colour >= 0 || max(slices.Max(weights), -slices.Min(weights)) > 1e-4 {
		values := make(Series, 0, 4*(len(weights)+1)).with(weights[0]).with(weights...)
		v.Lines = append(v.Lines, Line{Label: label, Strategy: NoStrategy, Colour: colour, Values: values})
	}
}

// stackReach returns how far a stack's axis goes. It stops short of the whole if the rest would dwarf the named assets.
func stackReach(named, whole float64) float64 {
	if named > 0 && named < 0.3*whole {
		return 1.25 * named
	}
	return whole
}

// aliveShares returns the share of each step's periods that an account began with some wealth.
func (r Run) aliveShares(o *engine.Outcome) (shares []float64) {
	end := r.Market.Periods() // of the account's life
	if math.IsInf(o.LogWealth, -1) {
		end = r.Rules.ScoreFrom + slices.Index(o.Growth, 0) + 1
	}
	from := r.Rules.ScoreFrom
	for _, to := range r.Checkpoints {
		shares = append(shares, float64(max(min(to, end)-from, 0))/float64(to-from))
		from = to
	}
	return shares
}

func (r Run) weightsOf(o *engine.Outcome, colours assetColours) View {
	v := View{Name: text.Printable(o.Label)}
	others := slices.Clone(o.Detail.Invested)
	for _, e := range o.Detail.Exposures {
		v.addLayer(text.Printable(r.Market.Assets[e.Asset]), colours.of(e.Asset), e.Weights)
		for k, weight := range e.Weights {
			others[k] = max(others[k]-weight, 0)
		}
	}
	uninvested := r.aliveShares(o)
	mostNamed := 0.0
	for k, invested := range o.Detail.Invested {
		uninvested[k] = max(uninvested[k]-invested, 0)
		mostNamed = max(mostNamed, invested-others[k])
	}
	v.addLayer("other assets", OtherAssets, others)
	v.addLayer("not invested", Uninvested, uninvested)
	v.Y = Axis{Title: "Share of wealth", Scale: Share, Floor: new(0.0), Ceiling: new(stackReach(mostNamed, 1))}
	return v
}

// bcrp has a bar for each of the largest positions of bcrp, and one for the sum of the rest of each side.
func (r Run) bcrp() Chart {
	const most = 12
	weights, held := r.BCRP.Weights, r.BCRP.Held()
	named := slices.Clone(held)
	if len(held) > most {
		slices.SortStableFunc(named, func(a, b int) int { return cmp.Compare(math.Abs(weights[b]), math.Abs(weights[a])) })
		named = named[:most-1]
	}
	v := View{Y: Axis{Title: "Weight", Scale: Share}, Empty: "It holds only cash."}
	addBar := func(label string, weight float64) {
		v.Lines = append(v.Lines, Line{Label: label, Strategy: NoStrategy, Values: SeriesOf(weight)})
	}
	addSide := func(sign float64, noun string) {
		rest, others := 0.0, 0
		for _, asset := range held {
			switch {
			case sign*weights[asset] < 0:
			case slices.Contains(named, asset):
				addBar(text.Printable(r.Market.Assets[asset]), weights[asset])
			default:
				rest += weights[asset]
				others++
			}
		}
		if others > 0 {
			addBar(text.Count(others, noun), rest)
		}
	}
	addSide(1, "other")
	addSide(-1, "other short")
	caption := "The best found by a search under this run's rules. Other fixed weights may end higher."
	if r.BCRP.Certified {
		caption = fmt.Sprintf("Certified gap %.2g: under this run's rules, no fixed weights beat its log wealth by more.", r.BCRP.Gap)
	}
	return Chart{
		ID: "bcrp", Kind: Bars, Title: "The weights of bcrp", Caption: caption,
		X: Axis{Title: "Asset", Scale: Category}, Views: []View{v},
	}
}
