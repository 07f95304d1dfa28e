// Package files lists the files of a report, and writes them in the formats that were asked for.
package files

import (
	"cmp"
	"context"
	"io"
	"slices"

	"example.com/backtest/internal/parallel"
	"example.com/backtest/reports"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/output"
	"example.com/backtest/reports/paper"
	"example.com/backtest/reports/table"
)

// A List holds the files that a report R has in some formats. It needs no report to name them, so the output
// folder can be checked before the work starts.
type List[R any] struct {
	formats []reports.Format
	files   []file[R]
	charts  func(*R, chart.Medium) chart.Set
	figures []string
}

type file[R any] struct {
	name  string
	write func(*R, context.Context, io.Writer) error
}

// NewList returns a list that holds only run.json, which is written whatever the formats.
func NewList[R any](formats []reports.Format, writeRunJSON func(*R, context.Context, io.Writer) error) *List[R] {
	return &List[R]{formats: formats, files: []file[R]{{"run.json", writeRunJSON}}}
}

// Add adds a file, if its format was asked for.
func (l *List[R]) Add(name string, format reports.Format, write func(*R, context.Context, io.Writer) error) {
	if slices.Contains(l.formats, format) {
		l.files = append(l.files, file[R]{name, write})
	}
}

// AddTable is Add for a file that holds one table. The format must be CSV, Markdown or LaTeX.
func (l *List[R]) AddTable(name string, format reports.Format, tableOf func(*R) table.Table) {
	l.Add(name, format, func(r *R, _ context.Context, w io.Writer) error {
		switch format {
		case reports.Markdown:
			return tableOf(r).WriteMarkdown(w)
		case reports.LaTeX:
			return tableOf(r).WriteLaTeX(w)
		default:
			return tableOf(r).WriteCSV(w)
		}
	})
}

// SetFigures gives the charts that become SVG and PDF files, and every name or pattern that those can have.
func (l *List[R]) SetFigures(charts func(*R, chart.Medium) chart.Set, names ...string) {
	l.charts, l.figures = charts, names
}

// Names returns the names of the files, for [output.Open].
func (l *List[R]) Names() (names []string) {
	for _, f := range l.files {
		names = append(names, f.name)
	}
	for _, format := range l.figureFormats() {
		for _, name := range l.figures {
			names = append(names, figureFile(name, format))
		}
	}
	return names
}

// Write writes the files of a report in parallel.
func (l *List[R]) Write(ctx context.Context, folder *output.Folder, r *R) error {
	all := slices.Concat(l.files, l.figureFiles(r))
	err := parallel.For(ctx, len(all), func(ctx context.Context, _, i int) error {
		w, err := folder.Create(all[i].name)
		if err != nil {
			return err
		}
		return cmp.Or(all[i].write(r, ctx, w), w.Close())
	})
	return cmp.Or(err, ctx.Err())
}

func (l *List[R]) figureFiles(r *R) (figures []file[R]) {
	formats := l.figureFormats()
	if len(formats) == 0 {
		return nil
	}
	for _, figure := range paper.Figures(l.charts(r, chart.Paper)) {
		for _, format := range formats {
			write := func(_ *R, _ context.Context, w io.Writer) error { return figure.Write(w, string(format)) }
			figures = append(figures, file[R]{figureFile(figure.Name, format), write})
		}
	}
	return figures
}

func (l *List[R]) figureFormats() []reports.Format {
	unwanted := func(f reports.Format) bool { return !slices.Contains(l.formats, f) }
	return slices.DeleteFunc([]reports.Format{reports.SVG, reports.PDF}, unwanted)
}

func figureFile(name string, format reports.Format) string {
	return output.Figures + name + "." + string(format)
}
