// Package publish delivers a finished report to the output folder and the screen, and records how it was made.
package publish

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"

	"example.com/backtest/internal/console"
	"example.com/backtest/reports"
	"example.com/backtest/reports/output"
)

// A Report is the result of a job, which can be written as files and printed as text.
type Report interface {
	Write(ctx context.Context, f *output.Folder, formats []reports.Format) error
	Print(w io.Writer, style reports.Style) error
}

// A Destination is where a report goes.
type Destination struct {
	// Folder is the open output folder, or nil if no files are wanted. Path is its path as the user gave it.
	Folder  *output.Folder
	Path    string
	Formats []reports.Format
	Stdout  io.Writer
	Console console.Console
}

// Publish writes a report and only then prints it, so that a table on the screen means that the files are on the disk.
func (d Destination) Publish(ctx context.Context, r Report) error {
	style := reports.Style{Color: console.HasColor(d.Stdout)}
	if d.Folder == nil {
		return r.Print(d.Stdout, style)
	}
	defer d.Console.Timed("writing")()
	if err := cmp.Or(r.Write(ctx, d.Folder, d.Formats), ctx.Err()); err != nil {
		return err
	}
	if err := d.Commit(); err != nil {
		return err
	}
	if err := r.Print(d.Stdout, style); err != nil {
		return err
	}
	where := d.Path
	if slices.Contains(d.Formats, reports.HTML) {
		where = filepath.Join(where, "report.html")
	}
	d.Console.Note("Report: " + where)
	return nil
}

// Commit puts the folder's new files in the place of the earlier report.
func (d Destination) Commit() error {
	err := d.Folder.Commit()
	if recovered := d.Folder.Recovered(); recovered != "" {
		d.Console.Note("Note: the earlier report was cut short, as by a power cut; the files that were in the way are now in " + recovered)
	}
	return err
}

// Discard removes the files that have not been committed.
func (d Destination) Discard() { d.Folder.Discard() }
