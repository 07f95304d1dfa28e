package provenance

import (
	"cmp"
	"slices"
	"strings"

	"example.com/backtest/data"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports"
	"example.com/backtest/reports/page"
)

// mostInputs is how many input files a page names. run.json has them all.
const mostInputs = 100

// Frame returns a page's frame with only its foot filled in: the command, the flags, and the definitions of some metrics.
func Frame(p reports.Provenance, columns []metrics.Metric) page.Frame {
	flags := page.Facts{Title: "Flags"}
	for _, flag := range p.Flags {
		if flag.Value != "" {
			flags.Add(flag.Name, flag.Value)
		}
	}
	definitions := page.Facts{Title: "Definitions"}
	for _, column := range columns {
		definitions.Add(column.Title, column.Definition)
	}
	return page.Frame{Command: commandLine(p.Command), Version: p.Version, Facts: []page.Facts{flags, definitions}}
}

// AddInputs puts the input files and the strategies' parameters before the other facts of a frame.
func AddInputs(f *page.Frame, inputs []data.Input, strategies []reports.StrategyInfo) {
	hashes := page.Facts{Title: "Inputs and their SHA-256"}
	for _, input := range inputs[:min(len(inputs), mostInputs)] {
		hashes.Add(text.Printable(input.Name), input.SHA256)
	}
	if len(inputs) > mostInputs {
		hashes.Add(text.Count(len(inputs)-mostInputs, "other"), "See run.json.")
	}
	parameters := page.Facts{Title: "Parameters"}
	for _, info := range strategies {
		var values []string
		for _, p := range info.Parameters {
			values = append(values, p.Name+"="+p.Value)
		}
		parameters.Add(text.Printable(info.Label), cmp.Or(strings.Join(values, ", "), "none"))
	}
	f.Facts = slices.Insert(f.Facts, 0, hashes, parameters)
}
