package reports_test

import (
	"fmt"
	"testing"

	"example.com/backtest/reports"
	"example.com/backtest/reports/internal/reporttest"
)

func TestParseFormat(t *testing.T) {
	if format, err := reports.ParseFormat(" LaTeX"); format != reports.LaTeX || err != nil {
		t.Errorf("got %q and %v", format, err)
	}
	_, err := reports.ParseFormat("png")
	reporttest.Says(t, fmt.Sprint(err), "choose from html")
}
