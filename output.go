package backtest

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"example.com/backtest/data"
	"example.com/backtest/internal/console"
	"example.com/backtest/internal/flags"
	"example.com/backtest/internal/version"
	"example.com/backtest/option"
	"example.com/backtest/reports"
	"example.com/backtest/reports/output"
)

const defaultOut = "backtest-report"

func (j *job) out() string { return cmp.Or(j.Out, defaultOut) }

// openFolder checks that files of these names can be written. With NoFiles it returns nil, which may be discarded.
func (j *job) openFolder(inputs, names []string) (*output.Folder, error) {
	if !j.NoFiles {
		folder, err := output.Open(j.out(), inputs, names)
		j.effects.folder.Store(folder)
		return folder, err
	}
	if j.isGiven("save-weights") || j.isGiven("capital") || j.isGiven("shard") {
		return nil, option.Invalid("NoFiles", "{SaveWeights}, {Capital} and {Shard} write files, and do not go with {NoFiles}")
	}
	return nil, nil
}

// A report is a finished run or sweep.
type report interface {
	Write(ctx context.Context, f *output.Folder, formats []reports.Format) error
	Print(w io.Writer, style reports.Style) error
}

// publish writes a report, and only then prints it, so that a table on the screen means files on the disk.
func (j *job) publish(ctx context.Context, r report, folder *output.Folder) error {
	if j.NoFiles {
		return r.Print(j.Stdout, reports.Style{Color: console.HasColor(j.Stdout)})
	}
	defer j.console.Timed("writing")()
	if err := cmp.Or(r.Write(ctx, folder, j.Format), ctx.Err()); err != nil {
		return err
	}
	if err := j.commit(folder); err != nil {
		return err
	}
	if err := r.Print(j.Stdout, reports.Style{Color: console.HasColor(j.Stdout)}); err != nil {
		return err
	}
	where := j.out()
	if slices.Contains(j.Format, reports.HTML) {
		where = filepath.Join(where, "report.html")
	}
	j.console.Note("Report: " + where)
	return nil
}

func (j *job) commit(folder *output.Folder) error {
	err := folder.Commit()
	if recovered := folder.Recovered(); recovered != "" {
		j.console.Note("Note: the earlier report was cut short, as by a power cut; the files that were in the way are now in " + recovered)
	}
	return err
}

// inputPaths returns every file and folder that the job reads.
func (j *job) inputPaths() (paths []string) {
	for _, f := range j.given {
		for _, value := range flags.Values(f) {
			if f.Name != "out" && flags.IsPath(f, value) {
				path, _ := data.SplitPath(value)
				paths = append(paths, path)
			}
		}
	}
	if j.File != "" {
		paths = append(paths, j.File)
	}
	return paths
}

func (j *job) provenance(subcommand ...string) reports.Provenance {
	return reports.Provenance{Version: version.String(), Command: j.command(subcommand...), Flags: flagValues(j.flags)}
}

// flagValues returns every flag's value, defaults included.
func flagValues(set *pflag.FlagSet) (all []reports.NamedValue) {
	set.VisitAll(func(f *pflag.Flag) {
		all = append(all, reports.NamedValue{Name: f.Name, Value: strings.Join(flags.Values(f), ",")})
	})
	return all
}

// command returns the command that gives the same results, or nil if they rest on Go code.
func (j *job) command(subcommand ...string) []string {
	if j.Market != nil || len(j.Own) > 0 {
		return nil
	}
	command := append([]string{"backtest"}, subcommand...)
	for _, f := range j.given {
		if !slices.Contains([]string{"out", "shard", "jobs", "quiet", "verbose", "log-json"}, f.Name) {
			command = append(command, flags.Arguments(f)...)
		}
	}
	return command
}
