package runreport

import (
	"context"
	"io"
	"math"

	"example.com/backtest/metrics"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/table"
)

// A survival is how much of a strategy's result depends on cheap trading and on one asset.
type survival struct {
	// WealthByFee has an element for each of chart.Fees.
	WealthByFee []metrics.Number `json:"wealth_by_fee"`
	// WealthBySize has an element for each of the rules' sizes, if the run has market impact.
	WealthBySize []metrics.Number `json:"wealth_by_size,omitempty"`
	// TopAsset added most to the log wealth before costs. It is empty if none added anything, or if the account lost
	// everything, since a total loss is no finite sum to share among the assets.
	TopAsset     string         `json:"top_asset"`
	TopLogWealth metrics.Number `json:"top_asset_log_wealth"`
	// TopShare is its part of what all the assets that gained added.
	TopShare metrics.Number `json:"top_asset_share"`
}

func (r *Report) survival(i int) survival {
	outcome := r.result.Outcomes[i]
	undefined := metrics.NumberOf(math.NaN())
	s := survival{TopLogWealth: undefined, TopShare: undefined}
	for level := range chart.Fees() {
		s.WealthByFee = append(s.WealthByFee, scenarioWealth(outcome, &r.summary.Rows[i].Figures, outcome.Detail.FeeLogWealth[level]))
	}
	if c := outcome.Detail.Capacity; c != nil {
		for _, logWealth := range c.LogWealth {
			s.WealthBySize = append(s.WealthBySize, scenarioWealth(outcome, &r.summary.Rows[i].Figures, logWealth))
		}
	}
	if findings.Ruined(outcome.LogWealth) {
		return s
	}
	var most, gains float64
	for asset, added := range outcome.Detail.Contributions {
		gains += max(added, 0)
		if added > most {
			most, s.TopAsset = added, r.result.Market.Assets[asset]
		}
	}
	if most > 0 {
		s.TopLogWealth, s.TopShare = metrics.NumberOf(most), metrics.NumberOf(most/gains)
	}
	return s
}

func (r *Report) writeSurvival(_ context.Context, out io.Writer) error {
	w := table.NewCSV(out)
	w.Text("strategy", "final_wealth")
	for _, fee := range chart.Fees() {
		w.Text("wealth_at_" + wording.BasisPoints(fee) + "bp")
	}
	w.Text("break_even_fee", "late_wealth", "top_asset", "top_asset_log_wealth", "top_asset_share")
	w.EndRow()
	for i, row := range r.summary.Rows {
		s := r.survival(i)
		w.Text(row.Label)
		w.Number(row.FinalWealth)
		for _, wealth := range s.WealthByFee {
			w.Number(wealth)
		}
		w.Float(row.BreakEvenFee)
		w.Number(row.LateWealth)
		w.Text(s.TopAsset)
		w.Number(s.TopLogWealth)
		w.Number(s.TopShare)
		w.EndRow()
	}
	return w.Flush()
}
