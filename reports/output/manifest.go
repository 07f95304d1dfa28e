package output

import (
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/backtest/option"
)

const (
	manifestName = ".backtest-manifest.json"
	// formatVersion is the latest of the manifest. One is written in the earliest version that has its subfolders, for
	// earlier releases to read.
	formatVersion = 3
)

// Figures and Tables start the names of the files in the report's subfolders.
const (
	Figures = "figures/"
	Tables  = "tables/"
)

// subfolder returns the subfolder of a file, or "", and the version of the manifest that brought it in.
func subfolder(name string) (folder string, version int) {
	switch {
	case strings.HasPrefix(name, Figures):
		return Figures, 2
	case strings.HasPrefix(name, Tables):
		return Tables, 3
	}
	return "", 1
}

// A manifest lists the files that runs have written to a folder.
type manifest struct {
	FormatVersion int          `json:"format_version"`
	Files         []fileRecord `json:"files"`

	lostAt int64 // if a power cut left the manifest incomplete, its modification time; Files is then empty
}

type fileRecord struct {
	Name     string `json:"name"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified_ns"`
	CRC32    uint32 `json:"crc32"`
}

// readManifest returns an empty manifest for a folder that has none.
func readManifest(dir string) (manifest, error) {
	path := filepath.Join(dir, manifestName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return manifest{}, nil
	}
	if err != nil {
		return manifest{}, err
	}
	var m manifest
	err = json.Unmarshal(text, &m)
	if err != nil && isCutShort(text) {
		info, err := os.Stat(path)
		if err != nil {
			return manifest{}, err
		}
		return manifest{lostAt: info.ModTime().UnixNano()}, nil
	}
	if m.FormatVersion > formatVersion {
		return manifest{}, option.Errorf("%s was written by a newer backtest; upgrade or choose another {Out}", path)
	}
	if err != nil || m.FormatVersion < 1 || slices.ContainsFunc(m.Files, func(r fileRecord) bool { return !isPlainName(r.Name) }) {
		return manifest{}, option.Errorf("%s is damaged; remove it and the report beside it, or choose another {Out}", path)
	}
	return m, nil
}

func (m manifest) write(dir string) error {
	slices.SortFunc(m.Files, func(a, b fileRecord) int { return strings.Compare(a.Name, b.Name) })
	m.FormatVersion = 1
	for _, file := range m.Files {
		_, version := subfolder(file.Name)
		m.FormatVersion = max(m.FormatVersion, version)
	}
	text, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, manifestName), text, 0o666)
}

func (m manifest) find(name string) (fileRecord, bool) {
	for _, file := range m.Files {
		if file.Name == name {
			return file, true
		}
	}
	return fileRecord{}, false
}

// describes reports whether a file in dir is still as it was written. It reads the file only if its time
// has changed, as copying the folder does.
func (r fileRecord) describes(dir string, info fs.FileInfo) bool {
	if !info.Mode().IsRegular() || info.Size() != r.Size {
		return false
	}
	if info.ModTime().UnixNano() == r.Modified {
		return true
	}
	file, err := os.Open(filepath.Join(dir, r.Name))
	if err != nil {
		return false
	}
	sum := crc32.NewIEEE()
	_, err = io.Copy(sum, file)
	return errors.Join(err, file.Close()) == nil && sum.Sum32() == r.CRC32
}

// isPlainName reports whether a name is that of a visible file directly in a folder, or in its [Figures] or [Tables].
func isPlainName(name string) bool {
	folder, _ := subfolder(name)
	name = strings.TrimPrefix(name, folder)
	return filepath.IsLocal(name) && filepath.Base(name) == name && name[0] != '.'
}
