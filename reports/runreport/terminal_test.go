package runreport

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"

	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/engine/record"
	"example.com/backtest/metrics"
	"example.com/backtest/reports"
	"example.com/backtest/reports/internal/reporttest"
)

func printed(t *testing.T, result *engine.Result, style reports.Style) string {
	t.Helper()
	var b strings.Builder
	reporttest.Check(t, New(Run{Result: result}).Print(&b, style))
	return b.String()
}

func TestTheTerminalTableFitsAndKeepsLabelsWhole(t *testing.T) {
	result := reporttest.Play(t, reporttest.Relatives(reporttest.Pair, slices.Repeat([]float64{1e300, 1e-300, 1e-300, 1e300}, 50)...),
		"crp,bah,ogd", hindsight.Options{})
	result.Outcomes[0].Label = strings.Repeat("Ж:Ж=Ж", 30)
	result.Outcomes[2].Label = strings.Repeat("株", 60) + "\x1b[2J"
	plain := printed(t, result, reports.Style{})
	for line := range strings.Lines(plain) {
		if width := text.StringWidth(strings.TrimSuffix(line, "\n")); width > 100 {
			t.Errorf("a line has %d columns: %s", width, line)
		}
	}
	if whole, _, _ := strings.Cut(plain, "No bound"); strings.Count(whole, "株") != 60 || strings.Count(whole, "Ж") != 4*90 ||
		strings.Contains(plain, "\x1b") {
		t.Errorf("labels are cut short, or not made printable:\n%s", plain)
	}
	if coloured := printed(t, result, reports.Style{Color: true}); coloured == plain ||
		!slices.Equal(strings.Fields(text.StripEscape(coloured)), strings.Fields(plain)) {
		t.Errorf("colour changes nothing, or more than the look:\n%s", coloured)
	}
}

func TestAnEndlessBreakEvenFeeNamesTheHighestFeeTried(t *testing.T) {
	highest := strconv.Itoa(int(1e4*slices.Max(record.FeeLevels()))) + " bp"
	if m := metrics.Select("break_even_fee")[0]; m.Text(&metrics.Figures{BreakEvenFee: math.Inf(1)}) != ">"+highest ||
		!strings.Contains(m.Definition, highest) {
		t.Errorf("the catalogue does not say %s", highest)
	}
}
