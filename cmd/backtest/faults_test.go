//go:build unix

package main

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/backtest/internal/testenv"
)

// withEarlierReport returns a workspace that has a report and a file of the user's in out, and a
// function that checks that both are still whole.
func withEarlierReport(t *testing.T) (w workspace, requireWhole func()) {
	w = newWorkspace(t)
	w.write("big.csv", w.run("generate", "--assets", "30", "--periods", "6000"))
	w.run("--data", examplePrices(), "--out", "out")
	w.write("out/notes.txt", "mine")
	before := w.visibleFiles("out")
	return w, func() {
		t.Helper()
		if !maps.Equal(w.visibleFiles("out"), before) {
			t.Error("the earlier report has changed")
		}
	}
}

func (w workspace) visibleFiles(dir string) map[string]string {
	paths, _ := filepath.Glob(filepath.Join(w.dir, dir, "[^.]*")) // the pattern is valid
	files := map[string]string{}
	for _, path := range paths {
		files[filepath.Base(path)] = w.read(path)
	}
	return files
}

// failingShell runs a script that must fail, and returns its error output.
func (w workspace) failingShell(script string) string {
	w.Helper()
	var stderr strings.Builder
	cmd := w.command("sh", "-c", script)
	cmd.Stderr = &stderr
	if cmd.Run() == nil {
		w.Fatalf("%s succeeded", script)
	}
	return stderr.String()
}

func requireOneLine(t *testing.T, stderr, part string) {
	t.Helper()
	if strings.Count(stderr, "\n") != 1 || !strings.HasPrefix(stderr, "backtest: ") || !strings.Contains(stderr, part) {
		t.Errorf("the error is %q, want one line with %q", stderr, part)
	}
}

// A limit on the size of files fails a write halfway, as a full disk does.
func TestRunningOutOfSpace(t *testing.T) {
	w, requireWhole := withEarlierReport(t)
	for _, flags := range []string{"", "--save-weights", "--capital 1000000"} {
		requireOneLine(t, w.failingShell("ulimit -f 200; backtest -q --data big.csv --out out "+flags), "cannot write")
		requireWhole()
	}
}

func TestFolderThatCannotBeMade(t *testing.T) {
	w, requireWhole := withEarlierReport(t)
	requireOneLine(t, w.failingShell("backtest -q --data big.csv --out out/notes.txt/deeper"), "notes.txt")
	requireWhole()
}

// signalOnceWriting starts a long run, and signals it once it is streaming its weights.
func (w workspace) signalOnceWriting(signal os.Signal) (stderr string, err error) {
	var notes strings.Builder
	cmd := w.command("backtest", "-q", "--data", "big.csv", "-s", "bk", "--save-weights", "--out", "out")
	cmd.Stderr = &notes
	if cmd.Start() != nil {
		w.Fatal("cannot start")
	}
	w.await(func() bool {
		staged, _ := filepath.Glob(filepath.Join(w.dir, "out", ".*", "*weights.csv*")) // the pattern is valid
		return len(staged) > 0
	})
	err = cmp.Or(cmd.Process.Signal(signal), cmd.Wait())
	return notes.String(), err
}

func (w workspace) await(condition func() bool) {
	w.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatal("waited in vain")
		}
	}
}

func TestInterruptAndKill(t *testing.T) {
	w, requireWhole := withEarlierReport(t)
	stderr, err := w.signalOnceWriting(os.Interrupt)
	requireOneLine(t, stderr, "interrupted")
	if err == nil {
		t.Error("an interrupted run succeeded")
	}
	requireWhole()
	if _, err := w.signalOnceWriting(os.Kill); err == nil {
		t.Error("a killed run succeeded")
	}
	requireWhole()
	w.run("--data", "big.csv", "--out", "out")
	if left, _ := filepath.Glob(filepath.Join(w.dir, "out", ".*", "*")); len(left) > 0 {
		t.Errorf("the killed run's %v remain", left)
	}
}

func TestTwoRunsIntoOneFolderLeaveOneReport(t *testing.T) {
	w := newWorkspace(t)
	var group errgroup.Group
	for _, spec := range []string{"ogd", "pamr", "eg", "crp"} {
		group.Go(w.command("backtest", "--data", examplePrices(), "-s", spec).Run)
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	label := w.records(w.read("backtest-report/summary.csv"))[0]["strategy"]
	for name, contents := range w.visibleFiles("backtest-report") {
		if !strings.Contains(contents, label) {
			t.Errorf("%s is not from the run of %s", name, label)
		}
	}
}

func TestClosedPipes(t *testing.T) {
	w := newWorkspace(t)
	reader, writer, err := os.Pipe()
	if err := cmp.Or(err, reader.Close()); err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	generate := w.command("backtest", "generate", "--periods", "1000000")
	generate.Stdout, generate.Stderr = writer, &stderr
	if generate.Run() == nil || stderr.Len() > 0 {
		t.Errorf("generate went on, or said %q", &stderr)
	}
	run := w.command("backtest", "--data", examplePrices())
	run.Stdout, run.Stderr = writer, writer
	if err := run.Run(); run.ProcessState.ExitCode() != 1 || !strings.Contains(w.read("backtest-report/summary.csv"), "bcrp") {
		t.Errorf("the run ended with %v", err)
	}
}

func TestBadProgramsAreReportedAndLeaveNoProcess(t *testing.T) {
	const twice = "read a; echo null; read b; echo '[1,0]'; read c; echo trouble >&2; "
	for script, want := range map[string]string{
		"exit 3":              "exit status 3",
		"wait":                "no answer in 1s",
		"echo hello; wait":    `"hello"`,
		"echo '[1]'; wait":    "1 weights for 2 assets",
		"echo '[2,-1]'; wait": "negative",
		"echo '[1,1]'; wait":  "sum to 2",
		"echo '[NaN,1]'":      "a weight is NaN",
		"echo '[null,1]'":     "not an array of numbers",
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			w.write("in.csv", columns("100 110 120 130", flat(4)))
			w.write("bad.sh", "(sleep 600) & echo $! > child\n"+twice+script)
			stderr := w.failingShell("backtest -q --data in.csv --exec 'sh bad.sh' --exec-timeout 1s")
			for _, part := range []string{"exec: period 2", want, "trouble"} {
				requireOneLine(t, stderr, part)
			}
			w.awaitEndOfChild()
		})
	}
}

func TestAProgramDoesNotOutliveAKilledRun(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", columns("100 110 120 130", flat(4)))
	w.write("child", "")
	w.write("busy.sh", "sleep 600 & echo $! > child; wait")
	run := w.command("backtest", "--data", "in.csv", "--exec", testenv.Program(t, "sh")+" busy.sh")
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	w.await(func() bool { return w.read("child") != "" })
	_, _ = run.Process.Kill(), run.Wait()
	w.awaitEndOfChild()
}

// awaitEndOfChild waits until the process in the file child is gone, or dead and waiting to be reaped.
func (w workspace) awaitEndOfChild() {
	w.await(func() bool {
		state, _ := exec.Command(testenv.Program(w.T, "ps"), "-o", "stat=", "-p", strings.TrimSpace(w.read("child"))).Output()
		return len(state) == 0 || bytes.Contains(state, []byte("Z"))
	})
}

func TestSurplusAnswersAreAnError(t *testing.T) {
	w := newWorkspace(t)
	w.write("in.csv", columns("100 110 120 130", flat(4)))
	w.write("twice.sh", "while read line; do echo '[1,0]'; echo '[0,1]'; done")
	requireOneLine(t, w.failingShell("backtest -q --data in.csv --exec 'sh twice.sh'"), "more often than it was asked")
}

func needsUlimit(t *testing.T) {
	info, _ := debug.ReadBuildInfo()
	if runtime.GOOS != "linux" || slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("needs Linux, and less address space than the race detector takes")
	}
}

// Go itself takes 1.3 GB of addresses. Each of these strategies takes 320 MB, so they fit only in turn.
func TestStrategiesUnderAMemoryCap(t *testing.T) {
	needsUlimit(t)
	w := newWorkspace(t)
	w.write("wide.csv", w.run("generate", "--assets", "2000", "--periods", "3"))
	const capped = "ulimit -v 1900000; backtest -q --jobs 2 --data wide.csv "
	if said, err := w.command("sh", "-c", capped+"-s up,up:prior=jeffreys").CombinedOutput(); err != nil {
		t.Errorf("%v: %.300s", err, said)
	}
	requireOneLine(t, w.failingShell(capped+"-s ogd,up:samples=50000"), "up:samples=50000 needs 160")
	requireOneLine(t, w.failingShell(capped+"sweep -s up:samples=1..50000"), "lower samples")
}

func TestEndlessInputUnderAMemoryCap(t *testing.T) {
	needsUlimit(t)
	w := newWorkspace(t)
	for _, source := range []string{
		"yes 100", "yes $(seq -s, 100 600)", "yes 2020-01-02,A,100", "yes 100, | tr -d '\\n'",
		"printf PAR1; cat /dev/zero", "seq -s, 100000 150001; seq -s, 100000 150001",
	} {
		stderr := w.failingShell("{ " + source + "; } 2>/dev/null | (ulimit -v 2500000; backtest -q --jobs 2 --data -)")
		// Which is met first, the cap or a stated limit, depends on how the address space is laid out.
		requireOneLine(t, stderr, "standard input")
		if !strings.Contains(stderr, "limit") && !strings.Contains(stderr, "memory available") {
			t.Errorf("%s: %s", source, stderr)
		}
	}
}
