package reports

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/backtest/internal/parallel"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/output"
	"example.com/backtest/reports/paper"
	"example.com/backtest/reports/table"
)

// A Format is a kind of file that a report can be written as.
type Format string

// The formats.
const (
	HTML     Format = "html"
	CSV      Format = "csv"
	JSON     Format = "json"
	Markdown Format = "markdown"
	LaTeX    Format = "latex"
	// SVG and PDF are figures for a paper.
	SVG Format = "svg"
	PDF Format = "pdf"
)

// ParseFormat reads the name of a format.
func ParseFormat(name string) (Format, error) {
	switch format := Format(strings.ToLower(strings.TrimSpace(name))); format {
	case HTML, CSV, JSON, Markdown, LaTeX, SVG, PDF:
		return format, nil
	}
	return "", fmt.Errorf("%q is not a format; choose from html, csv, json, markdown, latex, svg and pdf", name)
}

// OpenFolder is [output.Open] for the files of a run in the formats, by default HTML and CSV.
func OpenFolder(dir string, inputs []string, formats ...Format) (*output.Folder, error) {
	if len(formats) == 0 {
		formats = []Format{HTML, CSV}
	}
	return output.Open(dir, inputs, RunFiles(formats, Optional{Capacity: true, Bindings: true, Windows: true, Months: true}))
}

// Optional says which of the files that only some reports have are written.
type Optional struct{ Capacity, Bindings, Windows, Months, Validation bool }

// RunFiles names what [Report.Write] writes.
func RunFiles(formats []Format, has Optional) []string {
	return namesOf(runFiles(formats, has), formats, "wealth", "regret", "drawdown", "sharpe", "anytime", "years", "months", "fees", "capacity", "weights", "bcrp")
}

// SweepFiles names what [SweepReport.Write] writes.
func SweepFiles(formats []Format, has Optional) []string {
	return namesOf(sweepFiles(formats, has), formats, "map[0-9]*", "curve[0-9]*", "walk-forward")
}

// A file is one of those of a report R.
type file[R any] struct {
	name   string
	format Format // empty for a file that is always written
	write  func(*R, context.Context, io.Writer) error
}

func tableFile[R any](of func(*R) table.Table, write func(table.Table, io.Writer) error) func(*R, context.Context, io.Writer) error {
	return func(r *R, _ context.Context, w io.Writer) error { return write(of(r), w) }
}

func inFormats[R any](formats []Format, files []file[R]) []file[R] {
	return slices.DeleteFunc(files, func(f file[R]) bool { return f.format != "" && !slices.Contains(formats, f.format) })
}

// csvIf returns CSV if a report has the file, and else a format that is never asked for.
func csvIf(has bool) Format {
	if !has {
		return "none"
	}
	return CSV
}

func figureFormats(formats []Format) []Format {
	return slices.DeleteFunc([]Format{SVG, PDF}, func(f Format) bool { return !slices.Contains(formats, f) })
}

func figureFile(name string, format Format) string {
	return output.Figures + name + "." + string(format)
}

// namesOf names some files, and the figures with some names or patterns.
func namesOf[R any](files []file[R], formats []Format, figures ...string) (names []string) {
	for _, f := range files {
		names = append(names, f.name)
	}
	for _, format := range figureFormats(formats) {
		for _, name := range figures {
			names = append(names, figureFile(name, format))
		}
	}
	return names
}

// A charted is a pointer to a report R, whose charts become figures if the formats ask for them.
type charted[R any] interface {
	*R
	charts(chart.Medium) chart.Set
}

func writeFiles[R any, P charted[R]](ctx context.Context, folder *output.Folder, r P, formats []Format, files []file[R]) error {
	if formats = figureFormats(formats); len(formats) > 0 {
		for _, f := range paper.Figures(r.charts(chart.Paper)) {
			for _, format := range formats {
				write := func(_ *R, _ context.Context, w io.Writer) error { return f.Write(w, string(format)) }
				files = append(files, file[R]{figureFile(f.Name, format), format, write})
			}
		}
	}
	return cmp.Or(parallel.For(ctx, len(files), func(ctx context.Context, _, i int) error {
		w, err := folder.Create(files[i].name)
		if err != nil {
			return err
		}
		return cmp.Or(files[i].write(r, ctx, w), w.Close())
	}), ctx.Err())
}
