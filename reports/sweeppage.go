package reports

import (
	"context"
	"io"
	"slices"

	"example.com/backtest/metrics"
)

// sweepBody is what sweep.html renders.
type sweepBody struct {
	Title, Headline, Data, Terms, Measure string
	Cards                                 []card
	Evidence                              []string
	Leaders                               pageTable
	Maps, Curves                          []surface
	Omitted                               bool

	Provenance provenance
}

// sweepData is what sweep.js draws, besides the packed series.
type sweepData struct {
	Surfaces []surface `json:"surfaces"`
	// Measure is the title of what is drawn besides wealth.
	Measure     string  `json:"measure"`
	Sign        float64 `json:"sign"`
	Percent     bool    `json:"percent"`
	WealthFirst bool    `json:"wealthFirst"`
}

func (r *SweepReport) cards() []card {
	result, benchmark := r.sweep.Result, r.benchmark()
	own, other := wealths(r.setting(result.Winner).wealth, benchmark.wealth)
	cards := []card{{Title: "Final wealth", Value: own, Note: "of the winner; " + benchmark.label + " ends at " + other}}
	v := result.Validation
	if v == nil {
		return cards
	}
	walked, _ := wealths(metrics.Exp(v.WalkForward.LogWealth), benchmark.wealth)
	return append(cards,
		card{Title: "p-value of a lead", Value: pValueText(v.WinnerPValue), Note: "of the winner over " + benchmark.label + ", allowing for the search"},
		card{Title: "Probability of overfitting", Value: figure(metrics.Percent, v.PBO), Note: "compares the settings only with each other"},
		card{Title: "Walk-forward wealth", Value: walked, Note: "picking from the past only"},
	)
}

func (r *SweepReport) writeHTML(_ context.Context, out io.Writer) error {
	leaders := r.leaderTable(leadersOnPage)
	order := make([]int, len(leaders.Rows))
	for i := range order {
		order[i] = i
	}
	b := sweepBody{
		Title: r.title("Sweep"), Headline: r.headline(), Data: r.describeData(), Terms: r.describeTerms(),
		Measure: measureName(r.sweep.Result.RankBy), Cards: r.cards(),
		Evidence: r.evidence(), Leaders: leaders.forPage("", order), Provenance: r.provenance(leaders.Columns),
	}
	b.Leaders.Ranked = false
	if v := r.sweep.Result.Validation; v != nil {
		followed := factList{Title: "What the walk-forward followed"}
		for _, s := range v.Switches {
			followed.Facts = append(followed.Facts, Setting{"After " + r.calendar.name(s.Close), Printable(r.sweep.Label(s.Setting))})
		}
		b.Provenance.Facts = slices.Insert(b.Provenance.Facts, 0, followed)
	}
	b.Maps, b.Curves, b.Omitted = r.surfaces()
	drawn := rankingColumn(r.drawn())
	p := page[sweepBody, sweepData]{title: b.Title, template: "sweep.html", body: b, scripts: []string{"sweep.js"}, data: sweepData{
		Surfaces: slices.Concat([]surface{}, b.Maps, b.Curves), Measure: drawn.Title, Percent: drawn.Display == metrics.Percent,
		Sign: r.drawn().Sign(), WealthFirst: r.drawn() != r.sweep.Result.RankBy,
	}}
	for _, s := range p.data.Surfaces {
		p.series = append(p.series, s.packed()...)
	}
	return p.write(out)
}
