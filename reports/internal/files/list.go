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
	formats  []reports.Format
	files    []file[R]
	charts   func(*R, chart.Medium) chart.Set
	figures  []string
	grids    func(*R) []table.Grid
	gridKeys []string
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

// AddTable is Add for a file that holds one table. The format must be CSV or Markdown.
func (l *List[R]) AddTable(name string, format reports.Format, tableOf func(*R) table.Table) {
	l.Add(name, format, func(r *R, _ context.Context, w io.Writer) error {
		if format == reports.Markdown {
			return tableOf(r).WriteMarkdown(w)
		}
		return tableOf(r).WriteCSV(w)
	})
}

// AddLaTeX is Add for a file that holds one LaTeX table, above a note that gives its data and terms.
func (l *List[R]) AddLaTeX(name string, tableOf func(*R) table.Table, note func(*R) string) {
	l.Add(name, reports.LaTeX, func(r *R, _ context.Context, w io.Writer) error { return tableOf(r).WriteLaTeX(w, note(r)) })
}

// SetGrids gives the tables of summary.tex, each of which is also a LaTeX file of its own, and every key or pattern
// that those can have.
func (l *List[R]) SetGrids(grids func(*R) []table.Grid, keys ...string) {
	l.Add("summary.tex", reports.LaTeX, func(r *R, _ context.Context, w io.Writer) error { return table.WriteFloats(w, grids(r)...) })
	if slices.Contains(l.formats, reports.LaTeX) {
		l.grids, l.gridKeys = grids, keys
	}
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
	for _, key := range l.gridKeys {
		names = append(names, gridFile(key))
	}
	for _, format := range l.figureFormats() {
		for _, name := range l.figures {
			names = append(names, figureFile(name, format))
			if format == reports.PDF {
				names = append(names, figureFile(name, captionExtension))
			}
		}
	}
	return names
}

// Write writes the files of a report in parallel.
func (l *List[R]) Write(ctx context.Context, folder *output.Folder, r *R) error {
	all := slices.Concat(l.files, l.figureFiles(r), l.gridFiles(r))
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
		if slices.Contains(formats, reports.PDF) {
			write := func(_ *R, _ context.Context, w io.Writer) error {
				return table.WriteCaption(w, figure.Name, figure.Caption())
			}
			figures = append(figures, file[R]{figureFile(figure.Name, captionExtension), write})
		}
	}
	return figures
}

const captionExtension = "tex"

func gridFile(key string) string { return output.Tables + key + ".tex" }

func (l *List[R]) gridFiles(r *R) (tables []file[R]) {
	if l.grids == nil {
		return nil
	}
	for _, grid := range l.grids(r) {
		write := func(_ *R, _ context.Context, w io.Writer) error { return table.WriteFloats(w, grid) }
		tables = append(tables, file[R]{gridFile(grid.Key), write})
	}
	return tables
}

func (l *List[R]) figureFormats() []reports.Format {
	unwanted := func(f reports.Format) bool { return !slices.Contains(l.formats, f) }
	return slices.DeleteFunc([]reports.Format{reports.SVG, reports.PDF}, unwanted)
}

func figureFile(name string, format reports.Format) string {
	return output.Figures + name + "." + string(format)
}
