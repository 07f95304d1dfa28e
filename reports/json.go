package reports

import (
	"context"
	"encoding/json"
	"io"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/table"
)

// jsonVersion is the format version of run.json and summary.json.
const jsonVersion = 2

// runRecord is run.json.
type runRecord struct {
	FormatVersion  int               `json:"format_version"`
	Version        string            `json:"version"`
	Command        string            `json:"command,omitempty"`
	Inputs         []inputRecord     `json:"inputs"`
	Kind           string            `json:"kind,omitempty"`
	Layout         string            `json:"layout,omitempty"`
	Column         string            `json:"column,omitempty"`
	Notes          []string          `json:"notes"`
	Assets         int               `json:"assets"`
	Periods        int               `json:"periods"`
	ScoredPeriods  int               `json:"scored_periods"`
	PeriodsPerYear metrics.Number    `json:"periods_per_year"`
	Years          metrics.Number    `json:"years"`
	Benchmark      string            `json:"benchmark,omitempty"`
	BCRPCertified  bool              `json:"bcrp_certified"`
	BCRPGap        metrics.Number    `json:"bcrp_gap"`
	Flags          map[string]string `json:"flags"`
	Strategies     []strategyRecord  `json:"strategies"`
}

type inputRecord struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
}

type strategyRecord struct {
	Label      string               `json:"label"`
	Hindsight  bool                 `json:"hindsight"`
	Reference  bool                 `json:"reference"`
	Parameters map[string]parameter `json:"parameters"`
	Seconds    float64              `json:"seconds"`
}

// A parameter is written as a number or a boolean if it reads as one.
type parameter string

func (p parameter) MarshalJSON() ([]byte, error) {
	var number float64
	if p == "true" || p == "false" || p != "null" && json.Unmarshal([]byte(p), &number) == nil {
		return []byte(p), nil
	}
	return json.Marshal(string(p))
}

func (r *runInfo) writeRunJSON(_ context.Context, out io.Writer) error {
	m := r.result.Market
	record := runRecord{
		FormatVersion: jsonVersion, Version: r.run.Version, Command: commandLine(r.run.Command),
		Inputs: []inputRecord{}, Notes: []string{}, Flags: flagsByName(r.run.Flags),
		Assets: len(m.Assets), Periods: m.Periods(), ScoredPeriods: r.periods,
		PeriodsPerYear: metrics.NumberOf(r.basis.PeriodsPerYear), Years: metrics.NumberOf(r.basis.Years(r.periods)),
		BCRPCertified: r.result.BCRP.Certified, BCRPGap: metrics.NumberOf(r.result.BCRP.Gap),
	}
	if reading := r.run.Reading; reading != nil {
		record.Kind, record.Layout, record.Column = reading.Kind.String(), reading.Layout, reading.Column
		record.Notes = append(record.Notes, reading.Notes...)
		for _, input := range reading.Inputs {
			record.Inputs = append(record.Inputs, inputRecord{input.Name, input.SHA256})
		}
	}
	record.Notes = append(record.Notes, slices.Concat(r.circumstances(), r.caveats)...)
	if r.result.Benchmark != nil {
		record.Benchmark = r.result.Benchmark.Label
	}
	for _, outcome := range r.result.Outcomes {
		strategy := strategyRecord{outcome.Label, outcome.Hindsight, outcome.Reference, map[string]parameter{}, outcome.Elapsed.Seconds()}
		if i := slices.IndexFunc(r.run.Strategies, func(s StrategyInfo) bool { return s.Label == outcome.Label }); i >= 0 {
			for _, p := range r.run.Strategies[i].Parameters {
				strategy.Parameters[p.Name] = parameter(p.Value)
			}
		}
		record.Strategies = append(record.Strategies, strategy)
	}
	return writeJSON(out, record)
}

// summaryRecord is summary.json.
type summaryRecord struct {
	FormatVersion int                `json:"format_version"`
	Fees          []float64          `json:"fees"`
	Sizes         []float64          `json:"sizes,omitempty"`
	Strategies    []figuresRecord    `json:"strategies"`
	BCRPWeights   map[string]float64 `json:"bcrp_weights"`
	BCRPCertified bool               `json:"bcrp_certified"`
	BCRPGap       metrics.Number     `json:"bcrp_gap"`
}

type figuresRecord struct {
	Label     string                    `json:"label"`
	Hindsight bool                      `json:"hindsight"`
	Reference bool                      `json:"reference"`
	Metrics   map[string]metrics.Number `json:"metrics"`
	NoBound   []obstacleRecord          `json:"no_bound"`
	survival
}

type obstacleRecord struct {
	Against string `json:"against"`
	Source  string `json:"source"`
	Reason  string `json:"reason"`
	Remedy  string `json:"remedy"`
}

func obstaclesOf(o *engine.Outcome) []obstacleRecord {
	records := []obstacleRecord{}
	for _, obstacle := range o.Obstacles {
		records = append(records, obstacleRecord{engine.BCRPLabel, obstacle.Source.String(), obstacle.Reason, obstacle.Remedy})
	}
	for _, obstacle := range o.SwitchingObstacles {
		records = append(records, obstacleRecord{engine.BestSwitchingLabel, obstacle.Source.String(), obstacle.Reason, obstacle.Remedy})
	}
	return records
}

func metricsOf(row *table.Row, columns []metrics.Metric) map[string]metrics.Number {
	values := map[string]metrics.Number{}
	for _, column := range columns {
		values[column.Name] = column.Of(&row.Figures)
	}
	return values
}

func (r *Report) writeSummaryJSON(_ context.Context, out io.Writer) error {
	record := summaryRecord{
		FormatVersion: jsonVersion, Fees: chart.Fees(),
		BCRPWeights: map[string]float64{}, BCRPCertified: r.result.BCRP.Certified, BCRPGap: metrics.NumberOf(r.result.BCRP.Gap),
	}
	if r.hasImpact() {
		record.Sizes = r.result.Rules.Sizes()
	}
	for i, row := range r.summary.Rows {
		figures := figuresRecord{row.Label, row.Hindsight, row.Reference, metricsOf(&row, r.summary.Columns), obstaclesOf(r.result.Outcomes[i]), r.survival(i)}
		record.Strategies = append(record.Strategies, figures)
	}
	for asset, weight := range r.result.BCRP.Weights {
		if weight > 0 {
			record.BCRPWeights[r.result.Market.Assets[asset]] = weight
		}
	}
	return writeJSON(out, record)
}

func writeJSON[Record runRecord | summaryRecord | labRecord | comparisonRecord](out io.Writer, record Record) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(record)
}

func flagsByName(flags []NamedValue) map[string]string {
	values := map[string]string{}
	for _, flag := range flags {
		values[flag.Name] = flag.Value
	}
	return values
}
