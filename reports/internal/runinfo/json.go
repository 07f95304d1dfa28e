package runinfo

import (
	"encoding/json"
	"io"
	"slices"

	"example.com/backtest/metrics"
	"example.com/backtest/reports"
	"example.com/backtest/reports/internal/provenance"
)

// runRecord is run.json.
type runRecord struct {
	provenance.Envelope
	Inputs         []inputRecord    `json:"inputs"`
	Kind           string           `json:"kind,omitempty"`
	Layout         string           `json:"layout,omitempty"`
	Column         string           `json:"column,omitempty"`
	Notes          []string         `json:"notes"`
	Assets         int              `json:"assets"`
	Periods        int              `json:"periods"`
	ScoredPeriods  int              `json:"scored_periods"`
	PeriodsPerYear metrics.Number   `json:"periods_per_year"`
	Years          metrics.Number   `json:"years"`
	Benchmark      string           `json:"benchmark,omitempty"`
	AlphaMarket    string           `json:"alpha_market,omitempty"`
	BCRPCertified  bool             `json:"bcrp_certified"`
	BCRPGap        metrics.Number   `json:"bcrp_gap"`
	Strategies     []strategyRecord `json:"strategies"`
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

// WriteJSON writes run.json.
func (r *Info) WriteJSON(out io.Writer) error {
	m := r.Result.Market
	record := runRecord{
		Envelope: provenance.NewEnvelope(r.Provenance),
		Inputs:   []inputRecord{}, Notes: []string{},
		Assets: len(m.Assets), Periods: m.Periods(), ScoredPeriods: r.Periods,
		PeriodsPerYear: metrics.NumberOf(r.Basis.PeriodsPerYear), Years: metrics.NumberOf(r.Basis.Years(r.Periods)),
		BCRPCertified: r.Result.BCRP.Certified, BCRPGap: metrics.NumberOf(r.Result.BCRP.Gap),
	}
	if reading := r.Reading; reading != nil {
		record.Kind, record.Layout, record.Column = reading.Kind.String(), reading.Layout, reading.Column
		record.Notes = append(record.Notes, reading.Notes...)
		for _, input := range reading.Inputs {
			record.Inputs = append(record.Inputs, inputRecord{input.Name, input.SHA256})
		}
	}
	record.Notes = append(record.Notes, slices.Concat(r.Circumstances(), r.Caveats)...)
	if r.Result.Benchmark != nil {
		record.Benchmark = r.Result.Benchmark.Label
	}
	if r.Result.Unlevered != nil {
		record.AlphaMarket = r.Result.Unlevered.Label
	}
	for _, outcome := range r.Result.Outcomes {
		strategy := strategyRecord{
			Label: outcome.Label, Hindsight: outcome.Hindsight, Reference: outcome.Reference,
			Parameters: map[string]parameter{}, Seconds: outcome.Elapsed.Seconds(),
		}
		if i := slices.IndexFunc(r.Strategies, func(s reports.StrategyInfo) bool { return s.Label == outcome.Label }); i >= 0 {
			for _, p := range r.Strategies[i].Parameters {
				strategy.Parameters[p.Name] = parameter(p.Value)
			}
		}
		record.Strategies = append(record.Strategies, strategy)
	}
	return provenance.WriteJSON(out, record)
}
