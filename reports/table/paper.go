package table

import (
	"io"
	"regexp"
	"strings"

	"example.com/backtest/metrics"
)

// WriteMarkdown writes the table, rounded, as GitHub-flavoured Markdown.
func (t Table) WriteMarkdown(out io.Writer) error {
	var b strings.Builder
	markup := regexp.MustCompile("[][\\\\`*_<>|~&$@]")
	line := func(cells []string) { b.WriteString("| " + strings.Join(cells, " | ") + " |\n") }
	line(t.titles())
	b.WriteString("| :--- |" + strings.Repeat(" ---: |", len(t.Columns)) + "\n")
	for _, row := range t.Rows {
		line(append([]string{markup.ReplaceAllString(row.MarkedLabel(), `\$0`)}, t.texts(&row)...))
	}
	_, err := io.WriteString(out, b.String())
	return err
}

// WriteLaTeX writes the table, rounded, as a tabular environment that needs the booktabs package.
func (t Table) WriteLaTeX(out io.Writer) error {
	var b strings.Builder
	line := func(cells []string) { b.WriteString(strings.Join(cells, " & ") + ` \\` + "\n") }
	escape := strings.NewReplacer(
		`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `%`, `\%`, `_`, `\_`,
		`~`, `\textasciitilde{}`, `^`, `\textasciicircum{}`, `<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`,
		`[`, `{[}`, `*`, `{*}`, // which the \\ of the line before would take as its own
	)
	b.WriteString("% Needs \\usepackage{booktabs}.\n\\begin{tabular}{l" + strings.Repeat("r", len(t.Columns)) + "}\n\\toprule\n")
	titles := t.titles()
	for i, title := range titles { // on two lines, to fit a page
		if first, rest, long := strings.Cut(title, " "); long {
			titles[i] = `\shortstack[r]{` + first + `\\` + rest + `}`
		}
	}
	line(titles)
	for i, row := range t.Rows {
		if i == 0 || t.startsHindsight(i) {
			b.WriteString("\\midrule\n")
		}
		cells := []string{escape.Replace(row.MarkedLabel())}
		for _, text := range t.texts(&row) {
			cells = append(cells, latexFigure(text))
		}
		line(cells)
	}
	b.WriteString("\\bottomrule\n\\end{tabular}\n")
	_, err := io.WriteString(out, b.String())
	return err
}

func latexFigure(text string) string {
	if text == metrics.Undefined {
		return "--"
	}
	text, unit, _ := strings.Cut(text, " ")
	text, percent := strings.CutSuffix(strings.Replace(text, "inf", `\infty`, 1), "%")
	if digits, power, scientific := strings.Cut(text, "e"); scientific {
		text = digits + ` \times 10^{` + power + `}`
	}
	if percent {
		text += `\%`
	}
	return strings.TrimSpace("$" + text + "$ " + unit)
}
