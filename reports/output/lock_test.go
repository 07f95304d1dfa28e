package output

import (
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"
)

// refusingLock is a lock on a file system that has none.
type refusingLock struct {
	fileLock
	err error
}

func (l refusingLock) Lock() error            { return l.err }
func (l refusingLock) TryLock() (bool, error) { return false, l.err }

func withoutLocks(t *testing.T, err error) {
	original := newLock
	newLock = func(path string) fileLock { return refusingLock{original(path), err} }
	t.Cleanup(func() { newLock = original })
}

func TestAFileSystemWithoutLocks(t *testing.T) {
	for _, err := range []error{syscall.ENOLCK, syscall.ENOSYS, syscall.EOPNOTSUPP} {
		t.Run(err.Error(), func(t *testing.T) {
			withoutLocks(t, err)
			TestRunsIntoOneFolderDoNotMix(t)
		})
	}
}

func TestWithoutLocksAKilledSwapIsUndone(t *testing.T) {
	withoutLocks(t, syscall.ENOLCK)
	dir, earlier := t.TempDir(), time.Now().Add(-time.Hour)
	check(t, commit(dir, contents{"a.csv": "old"}))
	killed, err := staged(dir, nil)
	check(t, err)
	check(t, manifest{FormatVersion: 1, Files: []fileRecord{{Name: "a.csv"}}}.write(killed.stage.path))
	check(t, os.Rename(killed.stage.final("a.csv"), killed.stage.aside("a.csv")))
	check(t, os.Mkdir(filepath.Join(dir, markerName), 0o777))
	check(t, os.Chtimes(filepath.Join(dir, markerName), earlier, earlier))

	f, err := staged(dir, nil)
	check(t, err)
	f.Discard()
	holds(t, dir, contents{"a.csv": "old"})
}

// Linux shows how a file was opened in the permissions of its descriptor's link.
func TestTheLockIsOpenForWriting(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux")
	}
	dir := t.TempDir()
	unlock, err := lockFolder(dir)
	check(t, err)
	defer unlock()
	links, _ := filepath.Glob("/proc/self/fd/*") // the pattern is valid
	for _, link := range links {
		target, _ := os.Readlink(link)
		if info, err := os.Lstat(link); err == nil && filepath.Base(target) == folderLockName && info.Mode()&0o200 != 0 {
			return
		}
	}
	t.Error("no descriptor of the lock is open for writing")
}
