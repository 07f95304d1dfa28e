package publish

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"example.com/backtest/internal/console"
	"example.com/backtest/internal/flags"
	"example.com/backtest/reports"
	"example.com/backtest/reports/output"
)

// oneFile is a report that writes summary.csv, and then returns its error.
type oneFile struct{ err error }

func (r oneFile) Write(_ context.Context, f *output.Folder, _ []reports.Format) error {
	file, err := f.Create("summary.csv")
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), r.err)
}

func (oneFile) Print(w io.Writer, _ reports.Style) error {
	_, err := io.WriteString(w, "table")
	return err
}

func TestAReportIsPrintedOnlyIfItsFilesAreWritten(t *testing.T) {
	for _, failure := range []error{nil, errors.New("the disk is full")} {
		dir := t.TempDir()
		folder, err := output.Open(dir, nil, []string{"summary.csv"})
		if err != nil {
			t.Fatal(err)
		}
		var printed strings.Builder
		d := Destination{Folder: folder, Path: dir, Stdout: &printed, Console: console.New(nil, false, false, false)}
		err = d.Publish(t.Context(), oneFile{failure})
		d.Discard()
		_, missing := os.Stat(filepath.Join(dir, "summary.csv"))
		succeeds := failure == nil
		if !errors.Is(err, failure) || (missing == nil) != succeeds || (printed.String() == "table") != succeeds {
			t.Errorf("with the failure %v: the error is %v, the file gives %v, and the output is %q", failure, err, missing, &printed)
		}
	}
}

func TestTheOutputFolderIsNeitherAnInputNorInTheCommand(t *testing.T) {
	s := flags.NewSet()
	given := []*pflag.Flag{
		s.Add("data", flags.Paths(&[]string{"a.csv", "-"}), "").Flag,
		s.Add("delay", flags.Count(new(2), 0), "").Flag,
		s.Add("out", flags.Path(new("report")), "").Flag,
	}
	if got := strings.Join(Command(given, "sweep"), " "); got != "backtest sweep --data a.csv --data - --delay 2" {
		t.Errorf("the command is %q", got)
	}
	if got := InputPaths(given); !slices.Equal(got, []string{"a.csv"}) {
		t.Errorf("the inputs are %q", got)
	}
}
