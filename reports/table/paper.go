package table

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"example.com/backtest/metrics"
)

// WriteMarkdown writes the table, rounded, as GitHub-flavoured Markdown.
func (t Table) WriteMarkdown(out io.Writer) error {
	_, err := io.WriteString(out, t.grid().markdownTable())
	return err
}

// Markdown returns the grid under its title and caption.
func (g Grid) Markdown() string {
	return "## " + EscapeMarkdown(g.Title) + "\n\n" + EscapeMarkdown(g.Caption) + "\n\n" + g.markdownTable()
}

var markup = regexp.MustCompile("[][\\\\`*_<>|~&$@]")

// EscapeMarkdown keeps text from being read as markup.
func EscapeMarkdown(text string) string { return markup.ReplaceAllString(text, `\$0`) }

func (g Grid) markdownTable() string {
	var b strings.Builder
	b.WriteString("| Strategy |")
	for _, heading := range g.Headings {
		b.WriteString(" " + EscapeMarkdown(heading) + " |")
	}
	b.WriteString("\n| :--- |" + strings.Repeat(" ---: |", len(g.Headings)) + "\n")
	for _, line := range g.Lines {
		b.WriteString("| " + joinLine(EscapeMarkdown(line.Label), line.Cells, " | ", markdownFigure) + " |\n")
	}
	return b.String()
}

func markdownFigure(c Cell) string {
	if c.Bold {
		return "**" + c.Text + "**"
	}
	return c.Text
}

// WriteLaTeX writes the table, rounded, as a tabular environment that needs the booktabs package.
func (t Table) WriteLaTeX(out io.Writer) error {
	_, err := io.WriteString(out, "% Needs \\usepackage{booktabs}.\n"+t.grid().tabular())
	return err
}

// LaTeX returns the grid as table environments that each fit an article's page: it is cut into as many as that
// takes, and one that is still too wide is scaled down. They need the packages booktabs and graphicx.
func (g Grid) LaTeX() string {
	const mostColumns, mostLines = 8, 40
	var b strings.Builder
	caption, parts := escapeLaTeX(g.Title+". "+g.Caption)+`\label{tab:`+g.Key+`}`, (len(g.Headings)-1)/mostColumns+1
	for i := range parts {
		part := g.columns(i*len(g.Headings)/parts, (i+1)*len(g.Headings)/parts)
		for lines := range slices.Chunk(part.Lines, mostLines) {
			part.Lines = lines
			fmt.Fprintf(&b, `\begin{table}[!htbp]
\centering\small\setlength{\tabcolsep}{4pt}
\caption{%s}\smallskip
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
%s}
\end{table}
`, caption, strings.TrimSpace(part.tabular()))
			caption = escapeLaTeX(g.Title + ", continued.")
		}
	}
	return b.String()
}

var escapeLaTeX = strings.NewReplacer(
	`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `%`, `\%`, `_`, `\_`,
	`~`, `\textasciitilde{}`, `^`, `\textasciicircum{}`, `<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`,
	`[`, `{[}`, `*`, `{*}`, // which the \\ of the line before would take as its own
).Replace

func (g Grid) tabular() string {
	const end = ` \\` + "\n"
	var b strings.Builder
	b.WriteString("\\begin{tabular}{l" + strings.Repeat("r", len(g.Headings)) + "}\n\\toprule\nStrategy")
	for _, heading := range g.Headings {
		heading = escapeLaTeX(heading)
		if first, rest, long := strings.Cut(heading, " "); long { // on two lines, to fit a page
			heading = `\shortstack[r]{` + first + `\\` + rest + `}`
		}
		b.WriteString(" & " + heading)
	}
	b.WriteString(end)
	for i, line := range g.Lines {
		if i == 0 || g.ruleAbove(i) {
			b.WriteString("\\midrule\n")
		}
		b.WriteString(joinLine(escapeLaTeX(line.Label), line.Cells, " & ", latexFigure) + end)
	}
	b.WriteString("\\bottomrule\n\\end{tabular}\n")
	return b.String()
}

func latexFigure(c Cell) string {
	switch c.Text {
	case "":
		return ""
	case metrics.Undefined:
		return "--"
	}
	text, unit, _ := strings.Cut(c.Text, " ")
	text, percent := strings.CutSuffix(strings.Replace(text, "inf", `\infty`, 1), "%")
	if digits, power, scientific := strings.Cut(text, "e"); scientific {
		text = digits + ` \times 10^{` + power + `}`
	}
	if percent {
		text += `\%`
	}
	if c.Bold {
		return `{\bfseries\boldmath` + strings.TrimSpace("$"+text+"$ "+unit) + "}"
	}
	return strings.TrimSpace("$" + text + "$ " + unit)
}
