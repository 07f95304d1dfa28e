package table

import (
	"encoding/csv"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/backtest/metrics"
)

func TestCSVTextStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringOf(rapid.RuneFrom([]rune("=+-@\t\r\",; aé"))).Draw(t, "name")
		var b strings.Builder
		w := NewCSV(&b)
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
	figures := Table{Columns: metrics.Select("final_wealth", "cagr", "regret"), Rows: []Row{
		{Label: "a_b|50%", Figures: metrics.Figures{
			FinalWealth: metrics.NumberOf(7.2e16), Core: metrics.Core{CAGR: -0.25}, Regret: math.Inf(1),
		}},
		{Label: "bcrp", Hindsight: true, Figures: metrics.Figures{FinalWealth: metrics.NumberOf(2), Regret: math.NaN()}},
	}}
	var b strings.Builder
	if err := errors.Join(figures.WriteMarkdown(&b), figures.WriteLaTeX(&b)); err != nil {
		t.Fatal(err)
	}
	const want = `| Strategy | Final wealth | CAGR | Regret |
| :--- | ---: | ---: | ---: |
| a\_b\|50% | 7.20e16 | -25.0% | inf |
| bcrp (hindsight) | 2.000 | 0.0% | - |
% Needs \usepackage{booktabs,graphicx}. On a page of two columns, put it in a table*.
{\small\setlength{\tabcolsep}{3pt}\providecommand{\resizebox}[3]{#3}%
\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%
\begin{tabular}{lrrr}
\toprule
Strategy & \shortstack[r]{Final\\wealth} & CAGR & Regret \\
\midrule
a\_b\textbar{}50\% & $7.20 \times 10^{16}$ & $-25.0\%$ & $\infty$ \\
\midrule
bcrp (hindsight) & $2.000$ & $0.0\%$ & -- \\
\bottomrule
\end{tabular}}\par}
`
	if b.String() != want {
		t.Errorf("got\n%s", &b)
	}
}
