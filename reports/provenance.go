package reports

import (
	"cmp"
	"slices"
	"strings"

	"example.com/backtest/metrics"
)

// A provenance is the foot of a page: how it was made.
type provenance struct {
	Reading          []string
	Command, Version string
	Facts            []factList
}

type factList struct {
	Title string
	Facts []Setting
}

// provenance also defines the page's metrics.
func (r *background) provenance(columns []metrics.Metric) provenance {
	p, definitions := provenance{Command: shellCommand(r.run.Command), Version: r.run.Version}, factList{Title: "Definitions"}
	if r.run.Reading != nil {
		for _, line := range r.run.Reading.Lines() {
			p.Reading = append(p.Reading, Printable(line))
		}
	}
	for _, column := range columns {
		definitions.Facts = append(definitions.Facts, Setting{column.Title, column.Definition})
	}
	p.Facts = append(r.facts(), definitions)
	return p
}

func (r *background) facts() []factList {
	inputs, parameters := factList{Title: "Inputs and their SHA-256"}, factList{Title: "Parameters"}
	if r.run.Reading != nil {
		const most = 100 // run.json has them all
		all := r.run.Reading.Inputs
		for _, input := range all[:min(len(all), most)] {
			inputs.Facts = append(inputs.Facts, Setting{Printable(input.Name), input.SHA256})
		}
		if len(all) > most {
			inputs.Facts = append(inputs.Facts, Setting{count(len(all)-most, "other"), "See run.json."})
		}
	}
	for _, info := range r.run.Strategies {
		var settings []string
		for _, setting := range info.Parameters {
			settings = append(settings, setting.Name+"="+setting.Value)
		}
		parameters.Facts = append(parameters.Facts, Setting{Printable(info.Label), cmp.Or(strings.Join(settings, ", "), "none")})
	}
	return slices.DeleteFunc([]factList{inputs, parameters, {"Flags", r.run.Flags}}, func(list factList) bool { return len(list.Facts) == 0 })
}
