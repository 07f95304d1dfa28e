package reports

import (
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"
	"pgregory.net/rapid"

	"example.com/backtest/engine"
	"example.com/backtest/metrics"
)

func printed(t *testing.T, result *engine.Result, style Style) string {
	t.Helper()
	var b strings.Builder
	check(t, New(Run{Result: result}).Print(&b, style))
	return b.String()
}

func TestTheTerminalTableFitsAndKeepsLabelsWhole(t *testing.T) {
	result := play(t, relatives(pair, slices.Repeat([]float64{1e300, 1e-300, 1e-300, 1e300}, 50)...), "crp,bah,ogd", engine.Options{})
	result.Outcomes[0].Label = strings.Repeat("Ж:Ж=Ж", 30)
	result.Outcomes[2].Label = strings.Repeat("株", 60) + "\x1b[2J"
	plain := printed(t, result, Style{})
	for line := range strings.Lines(plain) {
		if width := text.StringWidth(strings.TrimSuffix(line, "\n")); width > 100 {
			t.Errorf("a line has %d columns: %s", width, line)
		}
	}
	if strings.Count(plain, "株") != 60 || strings.Count(plain, "Ж") != 4*90 || strings.Contains(plain, "\x1b") {
		t.Errorf("labels are cut short, or not made printable:\n%s", plain)
	}
	if coloured := printed(t, result, Style{Color: true}); coloured == plain || !slices.Equal(strings.Fields(text.StripEscape(coloured)), strings.Fields(plain)) {
		t.Errorf("colour changes nothing, or more than the look:\n%s", coloured)
	}
}

func TestCSVTextStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringOf(rapid.RuneFrom([]rune("=+-@\t\r\",; aé"))).Draw(t, "name")
		var b strings.Builder
		w := NewCSVWriter(&b)
		w.Text(name)
		w.Float(-0.1)
		w.Float(math.NaN())
		w.EndRow()
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		if strings.IndexAny(name, "=+-@\t\r") == 0 {
			name = "'" + name
		}
		if row, err := csv.NewReader(strings.NewReader(b.String())).Read(); err != nil || !slices.Equal(row, []string{name, "-0.1", ""}) {
			t.Fatalf("read %q, %v", row, err)
		}
	})
}

func TestTablesForPapers(t *testing.T) {
	table := Table{Columns: metrics.Select("final_wealth", "cagr", "regret"), Rows: []Row{
		{"a_b|50%", false, false, metrics.Figures{FinalWealth: metrics.NumberOf(7.2e16), Core: metrics.Core{CAGR: -0.25}, Regret: math.Inf(1)}},
		{"bcrp", true, false, metrics.Figures{FinalWealth: metrics.NumberOf(2), Regret: math.NaN()}},
	}}
	var b strings.Builder
	check(t, table.WriteMarkdown(&b))
	check(t, table.WriteLaTeX(&b))
	const want = `| Strategy | Final wealth | CAGR | Regret |
| :--- | ---: | ---: | ---: |
| a\_b\|50% | 7.20e16 | -25.0% | inf |
| bcrp (hindsight) | 2.000 | 0.0% | - |
% Needs \usepackage{booktabs}.
\begin{tabular}{lrrr}
\toprule
Strategy & \shortstack[r]{Final\\wealth} & CAGR & Regret \\
\midrule
a\_b\textbar{}50\% & $7.20 \times 10^{16}$ & $-25.0\%$ & $\infty$ \\
\midrule
bcrp (hindsight) & $2.000$ & $0.0\%$ & -- \\
\bottomrule
\end{tabular}
`
	if b.String() != want {
		t.Errorf("got\n%s", &b)
	}
}

func TestAnEndlessBreakEvenFeeNamesTheHighestFeeTried(t *testing.T) {
	highest := strconv.Itoa(int(1e4*slices.Max(engine.FeeLevels()))) + " bp"
	if m := metrics.Select("break_even_fee")[0]; m.Text(&metrics.Figures{BreakEvenFee: math.Inf(1)}) != ">"+highest || !strings.Contains(m.Definition, highest) {
		t.Errorf("the catalogue does not say %s", highest)
	}
}
