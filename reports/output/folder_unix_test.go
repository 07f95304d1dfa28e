//go:build unix

package output

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

// A limit on the size of files fails a write part of the way through, as a full disk does.
func TestAFileCutShortIsNotCommitted(t *testing.T) {
	dir := t.TempDir()
	check(t, commit(dir, contents{"wealth.csv": "old"}))
	f, err := Open(dir, nil, []string{"summary.csv"})
	check(t, err)
	w, err := f.Create("wealth.csv")
	check(t, err)

	var limit syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	_, err = w.Write([]byte(strings.Repeat("x", 2<<20)))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	refused(t, err, "wealth.csv: file too large")
	refused(t, f.Commit(), "wealth.csv: file too large")
	holds(t, dir, contents{"wealth.csv": "old"})
}

func TestAnUnwritableFolderIsRefusedAtOnce(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write anywhere")
	}
	dir := t.TempDir()
	check(t, os.Chmod(dir, 0o555))
	_, err := Open(dir, nil, []string{"summary.csv"})
	refused(t, err, "permission denied")
}
