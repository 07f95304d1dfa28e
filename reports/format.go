package reports

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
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
)

// ParseFormat reads the name of a format.
func ParseFormat(name string) (Format, error) {
	switch format := Format(strings.ToLower(strings.TrimSpace(name))); format {
	case HTML, CSV, JSON, Markdown, LaTeX:
		return format, nil
	}
	return "", fmt.Errorf("%q is not a format; choose from html, csv, json, markdown and latex", name)
}

type reportFile[R Report | SweepReport] struct {
	name   string
	format Format // empty for a file that is always written
	write  func(*R, context.Context, io.Writer) error
}

// inFormats keeps the files that the formats ask for.
func inFormats[R Report | SweepReport](formats []Format, files []reportFile[R]) []reportFile[R] {
	return slices.DeleteFunc(files, func(file reportFile[R]) bool { return file.format != "" && !slices.Contains(formats, file.format) })
}

func filesOf(formats []Format) []reportFile[Report] {
	summary := func(write func(Table, io.Writer) error, columns ...string) func(*Report, context.Context, io.Writer) error {
		return func(r *Report, _ context.Context, w io.Writer) error { return write(r.table.only(columns), w) }
	}
	paper := []string{"final_wealth", "cagr", "volatility", "sharpe", "max_drawdown", "turnover", "regret", "wealth_at_50bp", "late_wealth"}
	return inFormats(formats, []reportFile[Report]{
		{"report.html", HTML, (*Report).writeHTML},
		{"summary.csv", CSV, summary(Table.WriteCSV)},
		{"wealth.csv", CSV, (*Report).writeWealth},
		{"regret.csv", CSV, (*Report).writeRegret},
		{"anytime_regret.csv", CSV, (*Report).writeAnytimeRegret},
		{"survival.csv", CSV, (*Report).writeSurvival},
		{"summary.json", JSON, (*Report).writeSummaryJSON},
		{"summary.md", Markdown, summary(Table.WriteMarkdown, paper...)},
		{"summary.tex", LaTeX, summary(Table.WriteLaTeX, paper...)},
		{"run.json", "", (*Report).writeRunJSON},
	})
}

// Write writes run.json and the files of the formats, side by side. The caller then commits the folder.
func (r *Report) Write(ctx context.Context, f *Folder, formats []Format) error {
	return writeFiles(ctx, f, r, filesOf(formats))
}

func writeFiles[R Report | SweepReport](ctx context.Context, f *Folder, r *R, files []reportFile[R]) error {
	group, groupCtx := errgroup.WithContext(ctx)
	for _, file := range files {
		group.Go(func() error {
			w, err := f.Create(file.name)
			if err != nil {
				return err
			}
			if err := file.write(r, groupCtx, w); err != nil {
				return err
			}
			return w.Close()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
