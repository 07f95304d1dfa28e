package output

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

const folderLockName = ".backtest-lock"

// lockFolder creates a folder if need be, and waits for its lock. The system drops the lock of a process
// that dies.
func lockFolder(dir string) (unlock func(), err error) {
	path := filepath.Join(dir, folderLockName)
	for {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return nil, err
		}
		lock := flock.New(path, flock.SetPermissions(0o666))
		if err := lock.Lock(); err != nil {
			if _, gone := os.Stat(dir); errors.Is(gone, fs.ErrNotExist) {
				continue // a failed run has just removed the folder that it made
			}
			return nil, err
		}
		// The last holder removes the file, so the one that is now locked may no longer have the name.
		held, err := lock.Stat()
		if named, _ := os.Stat(path); err == nil && os.SameFile(held, named) {
			return func() { unlockAndRemove(lock) }, nil
		}
		if err := errors.Join(err, lock.Unlock()); err != nil {
			return nil, err
		}
	}
}

// unlockAndRemove removes the file while it is locked or, on Windows, once nobody has it open.
func unlockAndRemove(lock *flock.Flock) {
	stillOpen := os.Remove(lock.Path()) != nil
	_ = lock.Unlock() // at worst it lasts until the process ends
	if stillOpen {
		_ = os.Remove(lock.Path())
	}
}
