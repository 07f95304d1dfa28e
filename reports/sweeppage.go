package reports

import (
	"context"
	"io"
	"slices"

	"example.com/backtest/metrics"
)

// sweepBody is what sweep.html renders.
type sweepBody struct {
	Title, Headline, Data, Terms string
	Cards                        []card
	Evidence                     []string
	Leaders                      pageTable
	Maps, Curves                 []surface
	Omitted                      bool

	Provenance provenance
}

func (r *SweepReport) writeHTML(_ context.Context, out io.Writer) error {
	leaders := r.leaderTable(leadersOnPage)
	order := make([]int, len(leaders.Rows))
	for i := range order {
		order[i] = i
	}
	b := sweepBody{
		Title: r.title("Sweep"), Headline: r.headline(), Data: r.describeData(), Terms: r.describeTerms(),
		Evidence: r.evidence(), Leaders: leaders.forPage("", order), Provenance: r.provenance(leaders.Columns),
	}
	b.Leaders.Ranked = false
	deflated := metrics.DeflatedSharpe()
	b.Cards = []card{{deflated.Title, deflated.Text(&leaders.Rows[0].Figures), "of the winner; over 0.95 is good", deflated.Definition}}
	for _, f := range r.findings() {
		b.Cards = append(b.Cards, card{Title: f.title, Value: f.display.Text(f.value), Note: f.note})
	}
	if v := r.sweep.Result.Validation; v != nil {
		followed := factList{Title: "What the walk-forward followed"}
		for _, s := range v.Switches {
			followed.Facts = append(followed.Facts, Setting{"After " + r.calendar.name(s.Close), Printable(r.sweep.Label(s.Setting))})
		}
		b.Provenance.Facts = slices.Insert(b.Provenance.Facts, 0, followed)
	}
	b.Maps, b.Curves, b.Omitted = r.surfaces()
	p := page[sweepBody, []surface]{title: b.Title, template: "sweep.html", body: b, scripts: []string{"sweep.js"}, data: slices.Concat([]surface{}, b.Maps, b.Curves)}
	for _, s := range p.data {
		p.series = append(p.series, s.packed()...)
	}
	return p.write(out)
}
