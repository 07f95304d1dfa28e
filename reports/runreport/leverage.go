package runreport

import (
	"math"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/runinfo"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/table"
)

func (r *Report) hasLeverage() bool { return r.result.Rules.HasLeverage() }

func (r *Report) leverageTable() table.Table {
	return table.Table{Columns: metrics.Leverage(), Rows: r.summary.Rows}
}

func (r *Report) financing(o *engine.Outcome) metrics.Financing {
	l, perYear := o.Detail.Leverage, r.info.Basis.PeriodsPerYear
	if l != nil {
		return metrics.Financing{
			MeanGross: l.MeanGross, MaxGross: l.MaxGross, MeanNet: l.MeanNet,
			LongReturn: l.LongReturn * perYear, ShortReturn: l.ShortReturn * perYear,
			BorrowPaid: runinfo.Paid(o, l.LogBorrowPaid), InterestPaid: runinfo.Paid(o, l.LogInterestPaid),
		}
	}
	f := metrics.Financing{BorrowPaid: metrics.NumberOf(0), InterestPaid: metrics.NumberOf(0)}
	if o.Reference {
		nan := math.NaN()
		f.MeanGross, f.MaxGross, f.MeanNet, f.LongReturn, f.ShortReturn = nan, nan, nan, nan, nan
		return f
	}
	// The long-only accounts of such a run, such as best-stock, are wholly in one asset or in cash.
	f.MeanGross = 1 - o.Detail.MeanCash
	f.MeanNet = f.MeanGross
	if f.MeanGross > 0 {
		f.MaxGross = 1
	}
	f.LongReturn = r.meanExcessBeforeCosts(o) * perYear
	return f
}

// meanExcessBeforeCosts is the mean return above the risk-free rate, up to any total loss. Costs are added back as what
// they took of the log wealth, which is off by about a trade's cost times that period's return.
func (r *Report) meanExcessBeforeCosts(o *engine.Outcome) float64 {
	excess, costs := r.info.Basis.Excess(o.Growth), 0.0
	if findings.Ruined(o.LogWealth) {
		excess = excess[:slices.Index(o.Growth, 0)+1]
	} else if r.result.Rules.HasFees() || r.hasImpact() {
		costs = o.Detail.FreeLogWealth[len(o.Detail.FreeLogWealth)-1] - o.LogWealth
	}
	return (vec.Sum(excess)+costs)/float64(len(excess)) - 1
}

// describeRisk says what is left of the winner's lead after allowing for risk, if leverage could explain that lead.
func (r *Report) describeRisk() []string {
	risk, winner := r.found.Risk, finalWealth(r.winner()).Label
	if risk == nil || !r.leads() {
		return nil
	}
	alpha := wording.DescribeAlpha(risk, winner, r.result.Unlevered != nil, r.found.Strategies)
	if r.ranksBySharpe() { // the verdict has given that ratio
		return alpha
	}
	return append([]string{wording.DescribeSharpe(risk, winner, r.benchmark().Label, r.found.Strategies)}, alpha...)
}

// describeAlphaMarket says what alpha and beta refer to, if that is not the benchmark.
func (r *Report) describeAlphaMarket() string {
	if r.result.Unlevered == nil {
		return ""
	}
	return "Alpha and beta refer to " + wording.UnleveredMarket(r.result.Unlevered.Label) + ", as the benchmark is cash."
}
