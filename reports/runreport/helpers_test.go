package runreport

import (
	"testing"

	"example.com/backtest/reports"
	"example.com/backtest/reports/internal/reporttest"
	"example.com/backtest/reports/output"
)

func writeTo(tb testing.TB, dir string, run Run, formats ...reports.Format) {
	tb.Helper()
	folder, err := output.Open(dir, nil, FileNames(formats, Optional{Capacity: true, Bindings: true, Windows: true, Months: true}))
	reporttest.Check(tb, err)
	defer folder.Discard()
	reporttest.Check(tb, New(run).Write(tb.Context(), folder, formats))
	reporttest.Check(tb, folder.Commit())
}

// written returns a new folder that holds the run's report.
func written(tb testing.TB, run Run, formats ...reports.Format) string {
	tb.Helper()
	return reporttest.Published(tb, New(run), formats...)
}
