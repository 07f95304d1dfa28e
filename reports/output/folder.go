// Package output replaces the files of a report's folder all at once, and keeps the user's own.
package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/backtest/option"
)

// A Folder receives one report. Its files wait in a hidden subfolder until [Folder.Commit], so a run
// that fails leaves the earlier report whole. It replaces only files that an earlier run wrote and
// nobody has changed since, and never an input.
type Folder struct {
	// Durable makes Commit wait until the files are on the disk. That takes longer than a whole small run.
	Durable bool

	dir     string
	inputs  []fs.FileInfo
	created []string // folders that did not exist, innermost first
	earlier manifest // as it was on opening

	mu    sync.Mutex
	stage *stage // nil once committed or discarded
	files []*stagedFile
	open  []*os.File // the staged files and the scratch files

	committed bool
	recovered string
}

// Open prepares to write files of the given names, or patterns with *, to dir. inputs holds the paths of the files and folders
// that the run reads. It fails now, rather than after the run, if dir cannot be written or if a file would
// replace one of the user's.
func Open(dir string, inputs, names []string) (*Folder, error) {
	if dir == "" {
		return nil, option.Errorf("the folder for the reports has no name; give one with {Out}")
	}
	f := &Folder{dir: filepath.Clean(dir)}
	if err := f.protect(inputs); err != nil {
		return nil, err
	}
	f.created = missingFolders(f.dir)
	err := f.exclusively(func(earlier manifest) (err error) {
		f.earlier = earlier
		for _, pattern := range names {
			for _, name := range f.matches(pattern) {
				if err := f.mayReplace(name, f.earlier); err != nil {
					return err
				}
			}
		}
		if f.stage, err = newStage(f.dir); err != nil {
			return f.Unwritable(err)
		}
		return nil
	})
	if err != nil {
		f.removeIfNew()
		return nil, err
	}
	return f, nil
}

func (f *Folder) matches(pattern string) []string {
	if !strings.Contains(pattern, "*") {
		return []string{pattern}
	}
	names, _ := fs.Glob(os.DirFS(f.dir), pattern) // which fails only for a malformed pattern
	return names
}

// Create starts a file of the report, which may be in [Figures] or [Tables]. Files may be created and written side
// by side. Commit closes those that are still open.
func (f *Folder) Create(name string) (io.WriteCloser, error) {
	if !isPlainName(name) {
		return nil, fmt.Errorf("%q cannot name a file of a report", name)
	}
	if f.mayReplace(name, f.earlier) != nil { // another run may have replaced the report since, so read the manifest again
		if err := f.exclusively(func(earlier manifest) error { return f.mayReplace(name, earlier) }); err != nil {
			return nil, err
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.stage == nil {
		return nil, fs.ErrClosed
	}
	file, err := createStaged(f.stage.incoming(name), f.dir, name)
	if err != nil {
		return nil, err
	}
	f.files = append(f.files, file)
	f.open = append(f.open, file.file)
	return file, nil
}

// Commit puts the new report in the place of the earlier one, whose other files it removes. If it fails,
// the earlier report stays.
func (f *Folder) Commit() error {
	defer f.Discard()
	f.mu.Lock()
	stage, files := f.stage, f.files
	f.mu.Unlock() // released early, so that Discard never waits for the disk or for another run
	if stage == nil {
		return fs.ErrClosed
	}
	var next manifest
	for _, file := range files {
		if err := file.Close(); err != nil {
			return err
		}
		if f.Durable {
			if err := syncFile(stage.incoming(file.record.Name)); err != nil {
				return cannotWrite(file.shown, err)
			}
		}
		next.Files = append(next.Files, file.record)
	}
	err := f.exclusively(func(earlier manifest) error { return f.replace(earlier, next) })
	if err == nil && f.Durable {
		f.syncNames()
	}
	return err
}

// IsCommitted reports whether the new report has taken the place of the earlier one.
func (f *Folder) IsCommitted() bool {
	if f == nil {
		return false
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.committed
}

// Discard drops what has not been committed, and the folder too if it is new and empty. It may be called
// at any time, even while files are being written, and again.
func (f *Folder) Discard() {
	if f == nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.stage == nil {
		return
	}
	for _, file := range f.open {
		_ = file.Close() // its content is not wanted
	}
	f.stage.remove()
	f.stage = nil
	f.removeIfNew()
}

// Scratch returns a file on the report's disk that lasts until Commit or Discard.
func (f *Folder) Scratch() (*os.File, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.stage == nil {
		return nil, fs.ErrClosed
	}
	file, err := os.CreateTemp(f.stage.path, stagePrefix)
	if err != nil {
		return nil, f.Unwritable(err)
	}
	f.open = append(f.open, file)
	return file, nil
}

// replace swaps the new report in. It checks the folder again first, since the user or another run may have written to it.
func (f *Folder) replace(earlier, next manifest) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.stage == nil {
		return fs.ErrClosed
	}
	var incoming, outgoing []string
	for _, file := range next.Files {
		if err := f.mayReplace(file.Name, earlier); err != nil {
			return err
		}
		incoming = append(incoming, file.Name)
	}
	if err := f.clearRemains(earlier, next); err != nil {
		return f.Unwritable(err)
	}
	for _, file := range earlier.Files {
		switch info, err := os.Lstat(filepath.Join(f.dir, file.Name)); {
		case err != nil || !file.describes(f.dir, info):
		case f.isInput(info):
			next.Files = append(next.Files, file)
		default:
			outgoing = append(outgoing, file.Name)
		}
	}
	if err := f.stage.swap(outgoing, incoming, next, f.Durable); err != nil {
		return f.Unwritable(err)
	}
	f.committed = true
	return nil
}

// mayReplace returns an error if a file of the user's has the name.
func (f *Folder) mayReplace(name string, earlier manifest) error {
	path := filepath.Join(f.dir, name)
	info, err := os.Lstat(path)
	record, listed := earlier.find(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return f.Unwritable(err)
	case f.isInput(info):
		return option.Errorf("%s is an input of this run and the report would replace it; choose another {Out}", path)
	case earlier.mayBeRemains(name, info):
	case !listed:
		return option.Errorf("%s is not from an earlier run and the report would replace it; move it or choose another {Out}", path)
	case !record.describes(f.dir, info):
		return option.Errorf("%s has been changed since a run wrote it and the report would replace it; "+
			"move it or choose another {Out}", path)
	}
	return nil
}

// protect records the inputs by file identity, so that a link to one is protected too. An input that does not exist
// is skipped, since the loader will report it.
func (f *Folder) protect(inputs []string) error {
	out, _ := os.Stat(f.dir)
	if out == nil {
		return nil
	}
	if !out.IsDir() {
		return option.Errorf("%s is a file; {Out} takes a folder", f.dir)
	}
	for _, path := range inputs {
		paths := []string{path}
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			paths = append(paths, filepath.Join(path, entry.Name()))
		}
		for i, path := range paths {
			info, err := os.Stat(path)
			if err != nil {
				continue
			}
			if i == 0 && os.SameFile(info, out) {
				return option.Errorf("%s holds the data, so the next run would read the report as assets; choose another {Out}", f.dir)
			}
			f.inputs = append(f.inputs, info)
		}
	}
	return nil
}

func (f *Folder) isInput(file fs.FileInfo) bool {
	return slices.ContainsFunc(f.inputs, func(input fs.FileInfo) bool { return os.SameFile(input, file) })
}

// exclusively runs a short task while no other run changes the folder. It first clears up after runs that were killed.
func (f *Folder) exclusively(task func(earlier manifest) error) error {
	unlock, err := lockFolder(f.dir)
	if err != nil {
		return f.Unwritable(err)
	}
	defer unlock()
	if err := removeDeadStages(f.dir); err != nil {
		return f.Unwritable(err)
	}
	earlier, err := readManifest(f.dir)
	if err != nil {
		return err
	}
	return task(earlier)
}

// Unwritable explains an error in writing to the folder.
func (f *Folder) Unwritable(err error) error { return cannotWrite("the reports to "+f.dir, err) }

func (f *Folder) removeIfNew() {
	for _, dir := range f.created {
		_ = os.Remove(dir) // which refuses a folder that holds anything
	}
}

func missingFolders(dir string) (missing []string) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, dir)
	}
	return missing
}
