package main

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/backtest/internal/testenv"
)

// TestMain puts the program on PATH, so that tests run it as users do. BACKTEST_ON_PATH tests the one
// already there instead, which may be another platform's under an emulator.
func TestMain(m *testing.M) {
	if os.Getenv("BACKTEST_ON_PATH") != "" {
		os.Exit(m.Run())
	}
	testscript.Main(m, map[string]func(){"backtest": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PRICES", examplePrices())
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"refuses": refuses},
	})
}

// refuses STATUS PATTERN ARGS... checks that backtest ends with that status, a last line that matches,
// nothing on standard output and no report.
func refuses(ts *testscript.TestScript, _ bool, args []string) {
	exit, failed := errors.AsType[*exec.ExitError](ts.Exec("backtest", append(args[2:], "--quiet")...))
	message := ts.ReadFile("stderr")
	_, err := os.Stat(ts.MkAbs("backtest-report"))
	if !failed || strconv.Itoa(exit.ExitCode()) != args[0] || !regexp.MustCompile(`^backtest: .*`+args[1]+`.*\n$`).MatchString(message) ||
		ts.ReadFile("stdout") != "" || err == nil {
		ts.Fatalf("got %v and %q", exit, message)
	}
}

func examplePrices() string { return filepath.Join(testenv.Root(), "examples", "prices.csv") }

// A workspace is a folder in which to run the program.
type workspace struct {
	*testing.T
	dir string
}

func newWorkspace(t *testing.T) workspace { return workspace{t, t.TempDir()} }

func (w workspace) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(w.Context(), program, args...)
	cmd.Dir = w.dir
	return cmd
}

func (w workspace) try(args ...string) (stdout, stderr string, err error) {
	var out, notes strings.Builder
	cmd := w.command("backtest", args...)
	cmd.Stdout, cmd.Stderr = &out, &notes
	err = cmd.Run()
	return out.String(), notes.String(), err
}

func (w workspace) run(args ...string) (stdout string) {
	w.Helper()
	stdout, stderr, err := w.try(args...)
	if err != nil {
		w.Fatalf("backtest %q: %v\n%s", args, err, stderr)
	}
	return stdout
}

func (w workspace) write(name, contents string) {
	w.Helper()
	if err := os.WriteFile(filepath.Join(w.dir, name), []byte(contents), 0o644); err != nil {
		w.Fatal(err)
	}
}

func (w workspace) read(name string) string {
	w.Helper()
	if !filepath.IsAbs(name) {
		name = filepath.Join(w.dir, name)
	}
	contents, err := os.ReadFile(name)
	if err != nil {
		w.Fatal(err)
	}
	return string(contents)
}

// A record is a row of a CSV file, by heading.
type record map[string]string

func (w workspace) records(contents string) (records []record) {
	w.Helper()
	rows, err := csv.NewReader(strings.NewReader(contents)).ReadAll()
	if err != nil {
		w.Fatal(err)
	}
	for _, row := range rows[1:] {
		r := record{}
		for i, cell := range row {
			r[rows[0][i]] = cell
		}
		records = append(records, r)
	}
	return records
}

// summary runs the main job, and returns its summary by strategy.
func (w workspace) summary(args ...string) map[string]record {
	w.Helper()
	w.run(append(args, "--format", "csv")...)
	byLabel := map[string]record{}
	for _, r := range w.records(w.read("backtest-report/summary.csv")) {
		byLabel[r["strategy"]] = r
	}
	return byLabel
}

func (w workspace) number(cell string) float64 {
	w.Helper()
	x, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		w.Fatal(err)
	}
	return x
}

func (w workspace) near(what, cell string, want, tolerance float64) {
	w.Helper()
	if got := w.number(cell); !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		w.Errorf("%s is %v, want %v", what, got, want)
	}
}

// facts is part of run.json.
type facts struct {
	Kind            string
	Assets, Periods int
	PeriodsPerYear  float64 `json:"periods_per_year"`
	Gap             float64 `json:"bcrp_gap"`
}

func (w workspace) facts() (f facts) {
	w.Helper()
	if err := json.Unmarshal([]byte(w.read("backtest-report/run.json")), &f); err != nil {
		w.Fatal(err)
	}
	return f
}
