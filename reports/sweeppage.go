package reports

import (
	"io"
	"slices"
	"strings"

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
	Switches                     factList

	Reading     []string
	Command     string
	Version     string
	Facts       []factList
	Definitions factList
}

func (r *SweepReport) writeHTML(out io.Writer) error {
	leaders := r.leaderTable(leadersOnPage)
	order := make([]int, len(leaders.Rows))
	for i := range order {
		order[i] = i
	}
	b := sweepBody{
		Title: strings.Replace(r.title(), "Backtest", "Sweep", 1), Headline: r.headline(), Data: r.describeData(), Terms: r.describeTerms(),
		Evidence: r.evidence(), Leaders: leaders.forPage("", order), Switches: factList{Title: "What the walk-forward followed"},
		Command: shellCommand(r.run.Command), Version: r.run.Version, Facts: r.facts(), Definitions: factList{Title: "Definitions"},
	}
	b.Leaders.Ranked = false
	if r.run.Reading != nil {
		b.Reading = r.run.Reading.Lines()
	}
	for _, column := range leaders.Columns {
		b.Definitions.Facts = append(b.Definitions.Facts, Setting{column.Title, column.Definition})
	}
	deflated := metrics.DeflatedSharpe()
	b.Cards = []card{{deflated.Title, deflated.Text(&leaders.Rows[0].Figures), "of the winner; over 0.95 is good", deflated.Definition}}
	for _, f := range r.findings() {
		b.Cards = append(b.Cards, card{Title: f.title, Value: f.display.Text(f.value), Note: f.note})
	}
	if v := r.sweep.Result.Validation; v != nil {
		for _, s := range v.Switches {
			b.Switches.Facts = append(b.Switches.Facts, Setting{"From " + r.calendar.name(s.Close), Printable(r.sweep.Label(s.Setting))})
		}
	}
	b.Maps, b.Curves, b.Omitted = r.surfaces()
	p := page[sweepBody, []surface]{title: b.Title, template: "sweep.html", body: b, scripts: []string{"sweep.js"}, data: slices.Concat([]surface{}, b.Maps, b.Curves)}
	for _, s := range p.data {
		p.series = append(p.series, s.packed()...)
	}
	return p.write(out)
}
