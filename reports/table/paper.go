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

// Markdown returns a paragraph, and then each grid under its title and caption.
func Markdown(opening string, grids []Grid) string {
	parts := []string{escapeMarkdown(opening) + "\n"}
	for _, g := range grids {
		parts = append(parts, "## "+escapeMarkdown(g.Title)+"\n\n"+escapeMarkdown(g.Caption)+"\n\n"+g.markdownTable())
	}
	return strings.Join(parts, "\n")
}

var markup = regexp.MustCompile("[][\\\\`*_<>|~&$@]")

func escapeMarkdown(text string) string { return markup.ReplaceAllString(text, `\$0`) }

func (g Grid) markdownTable() string {
	var b strings.Builder
	b.WriteString("| Strategy |")
	for _, heading := range g.Headings {
		b.WriteString(" " + escapeMarkdown(heading) + " |")
	}
	b.WriteString("\n| :--- |" + strings.Repeat(" ---: |", len(g.Headings)) + "\n")
	for _, line := range g.Lines {
		b.WriteString("| " + joinLine(escapeMarkdown(line.Label), line.Cells, " | ", markdownFigure) + " |\n")
	}
	return b.String()
}

func markdownFigure(c Cell) string {
	if c.IsWords {
		return escapeMarkdown(c.Text)
	}
	if c.Bold {
		return "**" + c.Text + "**"
	}
	return c.Text
}

// mostLines is how many rows fit a page of an article.
const mostLines = 40

// WriteLaTeX writes the table, rounded, as tabular environments of at most a page each. They need the package
// booktabs, and with graphicx one that is wider than the line is scaled down to it. Any notes stand under them.
func (t Table) WriteLaTeX(out io.Writer, notes ...string) error {
	g := t.grid()
	text := "% Needs \\usepackage{booktabs,graphicx}. On a page of two columns, put it in a table*.\n"
	for lines := range slices.Chunk(g.Lines, mostLines) {
		g.Lines = lines
		text += g.fitted()
	}
	for _, note := range notes {
		text += `\smallskip\noindent\parbox{\linewidth}{\footnotesize\raggedright ` + escapeLaTeX(note) + "}\\par\n"
	}
	_, err := io.WriteString(out, text)
	return err
}

// fitted returns the grid as a paragraph no wider than the line.
func (g Grid) fitted() string {
	return `{\small\setlength{\tabcolsep}{3pt}\providecommand{\resizebox}[3]{#3}%
\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%
` + strings.TrimSpace(g.tabular()) + "}\\par}\n"
}

// WriteCaption writes the caption of a figure, and a label for references to it.
func WriteCaption(out io.Writer, key, caption string) error {
	_, err := fmt.Fprintf(out, "\\caption{%s}\\label{fig:%s}\n", escapeLaTeX(caption), key)
	return err
}

// WriteFloats writes some grids as table environments, which need the packages booktabs and graphicx.
func WriteFloats(out io.Writer, grids ...Grid) error {
	const mostWaiting = 24 // LaTeX fails if some 50 floats wait for a page
	var floats, batches []string
	for _, g := range grids {
		floats = append(floats, g.floats()...)
	}
	for batch := range slices.Chunk(floats, mostWaiting) {
		batches = append(batches, strings.Join(batch, "\n"))
	}
	_, err := io.WriteString(out, "% Needs \\usepackage{booktabs,graphicx}.\n\n"+strings.Join(batches, "\n\\clearpage\n\n"))
	return err
}

// floats cuts the grid into tables that each fit an article's page. One that is still too wide is scaled down.
func (g Grid) floats() (floats []string) {
	const mostColumns, mostInOneOfTwo = 8, 4
	caption := escapeLaTeX(strings.TrimSpace(g.Title+". "+g.Caption+" "+g.Source)) + `\label{tab:` + g.Key + `}`
	parts := (len(g.Headings)-1)/mostColumns + 1
	for i := range parts {
		part := g.columns(i*len(g.Headings)/parts, (i+1)*len(g.Headings)/parts)
		environment := "table"
		if len(part.Headings) > mostInOneOfTwo { // across both columns, if the page has two
			environment = "table*"
		}
		for lines := range slices.Chunk(part.Lines, mostLines) {
			part.Lines = lines
			floats = append(floats, fmt.Sprintf("\\begin{%s}[!htbp]\n\\centering\n\\caption{%s}\\smallskip\n%s\\end{%[1]s}\n",
				environment, caption, part.fitted()))
			caption = escapeLaTeX(g.Title + ", continued.")
		}
	}
	return floats
}

func (g Grid) tabular() string {
	const end = ` \\` + "\n"
	var b strings.Builder
	b.WriteString("\\begin{tabular}{l" + strings.Repeat("r", len(g.Headings)) + "}\n\\toprule\nStrategy")
	for _, heading := range g.Headings {
		if first, rest, long := strings.Cut(heading, " "); long { // on two lines, to fit a page
			b.WriteString(` & \shortstack[r]{` + escapeLaTeX(first) + `\\` + escapeLaTeX(rest) + `}`)
		} else {
			b.WriteString(" & " + escapeLaTeX(heading))
		}
	}
	b.WriteString(end)
	for i, line := range g.Lines {
		if i == 0 || g.ruleAbove(i) {
			b.WriteString("\\midrule\n")
		}
		b.WriteString(joinLine(latexLabel(line.Label), line.Cells, " & ", latexFigure) + end)
	}
	b.WriteString("\\bottomrule\n\\end{tabular}\n")
	return b.String()
}

// latexLabel breaks a long label, which would else shrink the whole table.
func latexLabel(label string) string {
	const longest = 30
	if lines := Wrap(label, " :", longest); lines != label {
		return `\shortstack[l]{` + strings.ReplaceAll(escapeLaTeX(lines), "\n", `\\`) + `}`
	}
	return escapeLaTeX(label)
}

func latexFigure(c Cell) string {
	if c.IsWords && !strings.Contains(c.Text, " ") {
		return escapeLaTeX(c.Text)
	} else if c.IsWords { // a line for each
		lines := escapeLaTeX(strings.ReplaceAll(c.Text, " ", "\n"))
		return `\begin{tabular}[t]{@{}r@{}}` + strings.ReplaceAll(lines, "\n", `\\`) + `\end{tabular}`
	}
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
