package output

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const (
	folderLockName = ".backtest-lock"
	markerName     = ".backtest-busy"
)

// A fileLock is an exclusive lock that the system drops when its process dies.
type fileLock interface {
	Lock() error
	TryLock() (bool, error)
	Unlock() error
	Stat() (fs.FileInfo, error)
}

// newLock opens its file for writing, without which NFS refuses an exclusive lock. Tests replace it.
var newLock = func(path string) fileLock {
	return flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
}

// hasNoLocks reports whether an error says that the file system cannot lock, as Lustre and NFS may be mounted.
func hasNoLocks(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK)
}

// lockFolder creates a folder if need be, and waits for its lock.
func lockFolder(dir string) (unlock func(), err error) {
	path := filepath.Join(dir, folderLockName)
	for {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return nil, err
		}
		lock := newLock(path)
		if err := lock.Lock(); hasNoLocks(err) {
			defer os.Remove(path) //nolint:errcheck // another run may have removed it
			return markFolder(dir)
		} else if err != nil {
			if _, gone := os.Stat(dir); errors.Is(gone, fs.ErrNotExist) {
				continue // a failed run has just removed the folder that it made
			}
			return nil, err
		}
		// The last holder removes the file, so the one that is now locked may no longer have the name.
		held, err := lock.Stat()
		if named, _ := os.Stat(path); err == nil && os.SameFile(held, named) {
			return func() { unlockAndRemove(lock, path) }, nil
		}
		if err := errors.Join(err, lock.Unlock()); err != nil {
			return nil, err
		}
	}
}

// unlockAndRemove removes the file while it is locked or, on Windows, once nobody has it open.
func unlockAndRemove(lock fileLock, path string) {
	stillOpen := os.Remove(path) != nil
	_ = lock.Unlock() // at worst it lasts until the process ends
	if stillOpen {
		_ = os.Remove(path)
	}
}

// markFolder is the lock for a file system that has no locks. It makes a marker subfolder, which only one run can do
// at a time. A run holds the marker for a few renames, so a marker that is a minute old was left by a killed run.
func markFolder(dir string) (unmark func(), err error) {
	const stale = time.Minute
	path := filepath.Join(dir, markerName)
	for began := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		if err := os.Mkdir(path, 0o777); err == nil {
			return func() { _ = os.Remove(path) }, nil
		} else if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		// The file system's clock may be ahead of this one.
		if info, err := os.Stat(path); err == nil && max(time.Since(info.ModTime()), time.Since(began)) > stale {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			began = time.Now()
		}
	}
}
