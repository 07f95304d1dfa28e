package comparereport

import (
	"slices"

	"example.com/backtest/metrics"
	"example.com/backtest/reports/runreport"
	"example.com/backtest/reports/table"
)

// A DataSet is what a comparison keeps of the run on one data set: its figures and its wealth, but not the market.
type DataSet struct {
	Name string
	// Table has every metric of every strategy.
	Table table.Table
	// Tuning is nil unless settings were chosen on the rows before those that were scored.
	Tuning *Tuning

	run     runreport.Digest
	results map[string]*result // by label
}

// A result is one strategy on one data set.
type result struct {
	*table.Row
	index       int // in the single run
	growth      []float64
	wealthByFee []metrics.Number
	seconds     float64
}

// NewDataSet keeps the report of a run as a part of a [Comparison].
func NewDataSet(name string, run *runreport.Report) (*DataSet, error) {
	digest, err := run.Digest()
	if err != nil {
		return nil, err
	}
	summary := run.Table()
	summary.Columns = slices.Concat(summary.Columns, metrics.Conventions())
	d := &DataSet{Name: name, Table: summary, run: digest, results: map[string]*result{}}
	for i := range summary.Rows {
		row := &summary.Rows[i]
		d.results[row.Label] = &result{row, i, digest.Growth[i], digest.WealthByFee[i], digest.Seconds[i]}
	}
	return d, nil
}
