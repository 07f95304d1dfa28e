package runreport

import (
	"context"
	"io"

	"example.com/backtest/engine"
	"example.com/backtest/engine/record"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/internal/provenance"
)

// summaryRecord is summary.json.
type summaryRecord struct {
	provenance.Envelope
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
	// RuinedAt is the date, or else the number, of the period of a total loss.
	RuinedAt string `json:"ruined_at,omitempty"`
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

func (r *Report) writeSummaryJSON(_ context.Context, out io.Writer) error {
	return provenance.WriteJSON(out, r.summaryRecord())
}

func (r *Report) summaryRecord() summaryRecord {
	summary := summaryRecord{
		Envelope: provenance.BareEnvelope(), Fees: chart.Fees(),
		BCRPWeights: map[string]float64{}, BCRPCertified: r.result.BCRP.Certified, BCRPGap: metrics.NumberOf(r.result.BCRP.Gap),
	}
	if r.hasImpact() {
		summary.Sizes = record.Sizes(r.result.Rules.AUM)
	}
	for i, row := range r.summary.Rows {
		summary.Strategies = append(summary.Strategies, figuresRecord{
			Label: row.Label, Hindsight: row.Hindsight, Reference: row.Reference,
			Metrics: row.ByName(r.summary.Columns), NoBound: obstaclesOf(r.result.Outcomes[i]), survival: r.survival(i),
			RuinedAt: r.info.RuinedAt(r.result.Outcomes[i]),
		})
	}
	for asset, weight := range r.result.BCRP.Weights {
		if weight != 0 {
			summary.BCRPWeights[r.result.Market.Assets[asset]] = weight
		}
	}
	return summary
}
