package output

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A power cut keeps a file's name and time, but may lose the end of what was written to it, or leave zeros there.

const recoveredPrefix = "backtest-recovered-"

// isCutShort reports whether a text is only the start of some JSON.
func isCutShort(text []byte) bool {
	err := json.NewDecoder(bytes.NewReader(bytes.TrimRight(text, "\x00"))).Decode(new(json.RawMessage))
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// mayBeRemains reports whether a file may be what a power cut has left of the manifest's report.
func (m manifest) mayBeRemains(name string, info fs.FileInfo) bool {
	record, listed := m.find(name)
	switch modified := info.ModTime().UnixNano(); {
	case !info.Mode().IsRegular():
		return false
	case m.lostAt != 0:
		return info.Size() == 0 || modified <= m.lostAt
	default:
		return listed && info.Size() < record.Size && (info.Size() == 0 || modified <= record.Modified)
	}
}

// clearRemains clears away what a power cut has left. Empty files are removed. The others could be the user's,
// so they are moved to a new subfolder.
func (f *Folder) clearRemains(earlier, next manifest) error {
	for _, file := range slices.Concat(next.Files, earlier.Files) {
		path := filepath.Join(f.dir, file.Name)
		info, err := os.Lstat(path)
		switch {
		case err != nil || f.isInput(info) || !earlier.mayBeRemains(file.Name, info):
			continue
		case info.Size() == 0:
			err = os.Remove(path)
		default:
			if f.recovered == "" {
				f.recovered, err = os.MkdirTemp(f.dir, recoveredPrefix)
			}
			if err == nil {
				err = os.Rename(path, filepath.Join(f.recovered, filepath.Base(path)))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Recovered returns the subfolder to which Commit has moved what a power cut left of the earlier report, or "".
func (f *Folder) Recovered() string { return f.recovered }

// syncFile waits until a file is on the disk. Tests replace it.
var syncFile = func(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// syncNames waits until the names in the folder are on the disk, and those of the folders that were made for it.
// Not every system can sync a folder.
func (f *Folder) syncNames() {
	dirs := []string{f.dir}
	for _, dir := range f.created {
		dirs = append(dirs, filepath.Dir(dir))
	}
	for _, path := range dirs {
		if dir, err := os.Open(path); err == nil {
			_, _ = dir.Sync(), dir.Close()
		}
	}
}
