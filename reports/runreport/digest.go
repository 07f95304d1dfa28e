package runreport

import (
	"bytes"
	"cmp"
	"encoding/json"

	"example.com/backtest/data"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/internal/provenance"
	"example.com/backtest/reports/internal/runinfo"
	"example.com/backtest/reports/internal/wording"
)

// A Digest is what a comparison needs of a run besides its table. It holds one series for each strategy
// and not the market, so a comparison of many data sets keeps little in memory.
type Digest struct {
	// Benchmark is the benchmark's label, or empty.
	Benchmark string
	// HasUnlevered says that alpha and beta refer to the unlevered market, and not to the benchmark.
	HasUnlevered bool
	HasLeverage  bool
	// Data, Terms and Circumstances are the sentences that introduce the report.
	Data, Terms   string
	Circumstances []string
	// Leaks says which signals seem to have the future in them, and NotRerun which strategies lack figures at other costs.
	Leaks    string
	NotRerun []string
	// Reading says how the Inputs were read.
	Reading []string
	Inputs  []data.Input
	// WealthByFee and Seconds have an element for each row of the table. The fees are those of chart.Fees.
	WealthByFee [][]metrics.Number
	Seconds     []float64
	// Growth has an element for each row of the table too. It starts after the close Opening, which Calendar names.
	Growth   [][]float64
	Opening  int
	Calendar runinfo.Calendar
	// Span gives the first and last close that were scored. Wealth is the chart of that span.
	Span   string
	Wealth chart.Chart
	// RunJSON and SummaryJSON hold run.json and summary.json.
	RunJSON, SummaryJSON json.RawMessage
}

// Digest returns the run's digest.
func (r *Report) Digest() (Digest, error) {
	d := Digest{Data: r.info.DescribeData(), Terms: r.info.DescribeTerms(), Circumstances: r.info.Circumstances()}
	d.HasUnlevered, d.HasLeverage = r.result.Unlevered != nil, r.hasLeverage()
	d.Leaks, d.NotRerun = wording.DescribeLeaks(r.run.Signals), r.describeNotRerun()
	if benchmark := r.result.Benchmark; benchmark != nil {
		d.Benchmark = benchmark.Label
	}
	if reading := r.run.Reading; reading != nil {
		d.Reading, d.Inputs = reading.Lines(), reading.Inputs
	}
	for i, o := range r.result.Outcomes {
		d.WealthByFee = append(d.WealthByFee, r.survival(i).WealthByFee)
		d.Seconds = append(d.Seconds, o.Elapsed.Seconds())
	}
	charts := chart.Run{Result: r.result, Costs: r.info.Costs()}
	d.Growth, d.Wealth = charts.Growths(), charts.Wealth()
	d.Opening, d.Calendar, d.Span = r.info.Opening, r.info.Calendar, r.info.Span()
	var run, summary bytes.Buffer
	err := cmp.Or(r.info.WriteJSON(&run), provenance.WriteJSON(&summary, r.summaryRecord()))
	d.RunJSON, d.SummaryJSON = run.Bytes(), summary.Bytes()
	return d, err
}
