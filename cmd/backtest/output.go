package main

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/backtest/reports"
)

// outputFlags say where reports go.
type outputFlags struct {
	dir   string
	names []string

	formats []reports.Format
}

func (f *outputFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.dir, "out", "o", "backtest-report", "write the reports to this `DIR`")
	cmd.Flags().StringSliceVar(&f.names, "format", []string{"html", "csv"}, "the `FORMATS` to write, of html, csv, json, markdown and latex")
	completeWith(cmd, "format", "html", "csv", "json", "markdown", "latex")
}

func (f *outputFlags) parse() error {
	if f.dir == "" {
		return usage("--out is empty; name a folder, or . for this one")
	}
	for _, name := range f.names {
		format, err := reports.ParseFormat(strings.TrimSpace(name))
		if err != nil {
			return usageError{err}
		}
		f.formats = append(f.formats, format)
	}
	return nil
}

// A report is a finished run or sweep.
type report interface {
	Write(ctx context.Context, f *reports.Folder, formats []reports.Format) error
	Print(w io.Writer, style reports.Style) error
}

// publish writes a report, and only then prints it, so that a table on the screen means files on the disk.
func (a *app) publish(ctx context.Context, r report, folder *reports.Folder, f *outputFlags) error {
	defer a.timed("writing")()
	if err := cmp.Or(r.Write(ctx, folder, f.formats), ctx.Err()); err != nil {
		return err
	}
	if err := folder.Commit(); err != nil {
		return err
	}
	if err := r.Print(a.stdout, a.style()); err != nil {
		return err
	}
	where := f.dir
	if slices.Contains(f.formats, reports.HTML) {
		where = filepath.Join(f.dir, "report.html")
	}
	a.log.Info().Msg("Report: " + where)
	return nil
}

// inputPaths returns every file and folder that a command's flags name as input.
func inputPaths(cmd *cobra.Command) (paths []string) {
	cmd.Flags().Visit(func(option *pflag.Flag) {
		if option.Name == "config" || option.Name != "out" && isPath(option.Name, option.Value.String()) {
			paths = append(paths, flagValues(option)...)
		}
	})
	return slices.DeleteFunc(paths, func(path string) bool { return path == "-" })
}

func flagValues(option *pflag.Flag) []string {
	if list, ok := option.Value.(pflag.SliceValue); ok {
		return list.GetSlice()
	}
	return []string{option.Value.String()}
}

// effectiveFlags returns every flag's value, defaults included.
func effectiveFlags(cmd *cobra.Command) (settings []reports.Setting) {
	cmd.Flags().VisitAll(func(option *pflag.Flag) {
		if option.Name != "help" && option.Name != "version" {
			settings = append(settings, reports.Setting{Name: option.Name, Value: strings.Join(flagValues(option), ",")})
		}
	})
	return settings
}

// reproduction returns the command that gives the same results, with a config file's flags spelt out.
func reproduction(cmd *cobra.Command, leftOut ...string) []string {
	command := strings.Fields(cmd.CommandPath())
	leftOut = append(leftOut, "config", "out", "jobs", "quiet", "verbose", "log-json")
	cmd.Flags().VisitAll(func(option *pflag.Flag) {
		if !option.Changed || slices.Contains(leftOut, option.Name) {
			return
		}
		switch name := "--" + option.Name; option.Value.Type() {
		case "bool":
			if option.Value.String() == "true" {
				command = append(command, name)
			}
		case "stringSlice": // its text is the list as CSV, in brackets
			list := option.Value.String()
			command = append(command, name, list[1:len(list)-1])
		default:
			for _, value := range flagValues(option) {
				command = append(command, name, value)
			}
		}
	})
	return command
}
