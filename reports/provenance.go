package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/page"
)

// frame returns what every page says, with definitions of the page's metrics.
func (r *runInfo) frame(kind, headline string, cards []page.Card, evidence []string, columns []metrics.Metric) page.Frame {
	f := r.run.provenance(columns)
	f.Title, f.Headline, f.Data, f.Terms, f.Cards, f.Evidence = r.title(kind), headline, r.describeData(), r.describeSetting(), cards, evidence
	return f
}

// provenance returns a frame with only its foot, which says how a page was made.
func (run Run) provenance(columns []metrics.Metric) page.Frame {
	f := page.Frame{
		Command: commandLine(run.Command), Version: run.Version,
		Facts: append([]page.Facts{{Title: "Inputs and their SHA-256"}, {Title: "Parameters"}}, flagsAndDefinitions(run.Flags, columns)...),
	}
	inputs, parameters := &f.Facts[0], &f.Facts[1]
	if reading := run.Reading; reading != nil {
		for _, line := range reading.Lines() {
			f.Reading = append(f.Reading, text.Printable(line))
		}
		const most = 100 // run.json has them all
		for _, input := range reading.Inputs[:min(len(reading.Inputs), most)] {
			inputs.Add(text.Printable(input.Name), input.SHA256)
		}
		if len(reading.Inputs) > most {
			inputs.Add(text.Count(len(reading.Inputs)-most, "other"), "See run.json.")
		}
	}
	for _, info := range run.Strategies {
		var values []string
		for _, p := range info.Parameters {
			values = append(values, p.Name+"="+p.Value)
		}
		parameters.Add(text.Printable(info.Label), cmp.Or(strings.Join(values, ", "), "none"))
	}
	return f
}

func flagsAndDefinitions(flags []NamedValue, columns []metrics.Metric) []page.Facts {
	facts := []page.Facts{{Title: "Flags"}, {Title: "Definitions"}}
	for _, flag := range flags {
		if flag.Value != "" {
			facts[0].Add(flag.Name, flag.Value)
		}
	}
	for _, column := range columns {
		facts[1].Add(column.Title, column.Definition)
	}
	return facts
}

// commandLine quotes arguments for a POSIX shell. The library leaves a comment's mark as it is.
func commandLine(arguments []string) string {
	words := slices.Clone(arguments)
	for i, word := range words {
		words[i] = shellquote.Join(word)
		if strings.HasPrefix(words[i], "#") {
			words[i] = `\` + words[i]
		}
	}
	return strings.Join(words, " ")
}
