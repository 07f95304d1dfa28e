package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	stagePrefix   = ".backtest-staging-"
	stageLockName = stagePrefix + "lock"
	asidePrefix   = stagePrefix + "earlier-"
)

// A stage is the hidden subfolder in which a run writes. The run holds its lock for as long as it lives.
type stage struct {
	dir, path string // the report's folder, and the stage within it
	lock      fileLock
	stranded  bool // it holds earlier files that could not be put back
}

func stageAt(path string) *stage {
	return &stage{dir: filepath.Dir(path), path: path, lock: newLock(filepath.Join(path, stageLockName))}
}

func newStage(dir string) (*stage, error) {
	path, err := os.MkdirTemp(dir, stagePrefix)
	if err != nil {
		return nil, err
	}
	s := stageAt(path)
	if err := s.lock.Lock(); err != nil && !hasNoLocks(err) {
		s.remove()
		return nil, err
	}
	return s, nil
}

func (s *stage) incoming(name string) string { return filepath.Join(s.path, flat(name)) }
func (s *stage) aside(name string) string    { return filepath.Join(s.path, asidePrefix+flat(name)) }
func (s *stage) final(name string) string    { return filepath.Join(s.dir, name) }

// flat returns the name that a file has in the stage, which has no subfolder.
func flat(name string) string {
	return strings.NewReplacer(Figures, stagePrefix+"figure-", Tables, stagePrefix+"table-").Replace(name)
}

// swap moves all the earlier files aside before it moves any new one in, so the folder never holds a
// mixture. The manifest goes last: until then, rollBack can undo it all.
func (s *stage) swap(outgoing, incoming []string, next manifest, durable bool) (err error) {
	if err := next.write(s.path); err != nil {
		return err
	}
	if durable {
		if err := syncFile(s.incoming(manifestName)); err != nil {
			return err
		}
	}
	defer func() {
		if err != nil {
			s.stranded = s.rollBack() != nil
		}
	}()
	for _, name := range outgoing {
		if err := os.Rename(s.final(name), s.aside(name)); err != nil {
			return fmt.Errorf("%s cannot be replaced: %w", name, cause(err))
		}
	}
	for _, name := range append(incoming, manifestName) {
		if folder, _ := subfolder(name); folder != "" {
			if err := os.MkdirAll(s.final(folder), 0o777); err != nil {
				return err
			}
		}
		if err := os.Rename(s.incoming(name), s.final(name)); err != nil {
			return err
		}
	}
	for _, folder := range []string{Figures, Tables} {
		emptied := slices.ContainsFunc(outgoing, func(name string) bool { return strings.HasPrefix(name, folder) })
		if info, err := os.Lstat(s.final(folder)); err == nil && info.IsDir() && emptied {
			_ = os.Remove(s.final(folder)) // which refuses a folder that holds anything
		}
	}
	return nil
}

// rollBack undoes a swap that has begun and not ended.
func (s *stage) rollBack() error {
	next, _ := readManifest(s.path) // if this manifest is incomplete, the swap had not yet moved any file
	if next.Files == nil {
		return nil
	}
	earlier, err := readManifest(s.dir)
	if err != nil {
		return err
	}
	for _, file := range next.Files {
		kept, _ := earlier.find(file.Name)
		info, err := os.Lstat(s.final(file.Name))
		if err == nil && kept != file && !exists(s.incoming(file.Name)) && file.describes(s.dir, info) {
			if err := os.Rename(s.final(file.Name), s.incoming(file.Name)); err != nil {
				return err
			}
		}
	}
	for _, file := range earlier.Files {
		if exists(s.aside(file.Name)) && !exists(s.final(file.Name)) {
			if err := os.Rename(s.aside(file.Name), s.final(file.Name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// remove deletes the stage. What it cannot delete, or put back, the next run will.
func (s *stage) remove() {
	_ = s.lock.Unlock()
	if !s.stranded {
		_ = os.RemoveAll(s.path)
	}
}

// removeDeadStages clears up after runs that were killed. The caller holds the folder's lock.
func removeDeadStages(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), stagePrefix) {
			continue
		}
		s := stageAt(filepath.Join(dir, entry.Name()))
		if s.isDead() {
			err := s.rollBack()
			s.stranded = err != nil
			s.remove()
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// isDead reports whether the stage's run has ended, and if so takes its lock. On a file system without locks, that
// is known only if the stage has a manifest: its run was then in the swap, and would still hold the folder if it lived.
func (s *stage) isDead() bool {
	locked, err := s.lock.TryLock()
	return locked || hasNoLocks(err) && exists(s.incoming(manifestName))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
