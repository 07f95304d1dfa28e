// Package testenv finds what some tests need from outside the repository. A missing piece skips the
// test, except in CI, where it fails it.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Root returns the repository's top folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Long reports whether to run the slow tests in full, as CI does.
func Long() bool { return os.Getenv("BACKTEST_LONG") != "" }

// Shared returns the path of a reference file in the folder "shared" beside the repository.
func Shared(tb testing.TB, name string) string {
	tb.Helper()
	path := filepath.Join(Root(), "..", "shared", name)
	_, err := os.Stat(path)
	need(tb, err)
	return path
}

// Program returns the path of an installed program.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	need(tb, err)
	return path
}

func need(tb testing.TB, err error) {
	tb.Helper()
	if err == nil {
		return
	}
	if os.Getenv("CI") != "" {
		tb.Fatal(err)
	}
	tb.Skip(err)
}
