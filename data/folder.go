package data

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A file is one input, and whether it was found in a folder rather than named.
type file struct {
	path  string
	found bool
}

func isDataFile(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".csv", ".tsv", ".txt", ".dat", ".gz", ".zip", ".parquet", ".pq", ".xlsx", ".xlsm", ".xls":
		return true
	}
	return false
}

// listFiles replaces each folder by the data files in it, and returns the names of other entries too.
func listFiles(paths []string, wanted *selection) (files []file, skipped []string, err error) {
	for i, path := range paths {
		if slices.Index(paths, path) < i {
			return nil, nil, optionErrorf("--data", "%s is given twice", showInput(path))
		}
		if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
			files = append(files, file{path: path})
			continue
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			return nil, nil, inFile(path, withoutPath(err))
		}
		before := len(files)
		for _, entry := range entries {
			switch name := entry.Name(); {
			case name[0] == '.' || strings.HasPrefix(name, "~$"): // hidden, or a spreadsheet's lock
			case entry.IsDir() || !isDataFile(name) || strings.EqualFold(assetOfFile(name), "readme"):
				skipped = append(skipped, name)
			default:
				files = append(files, file{filepath.Join(path, name), true})
			}
		}
		if len(files) == before {
			return nil, nil, inFile(path, errors.New("the folder has no .csv, .tsv, .txt, .gz, .zip, .parquet or .xlsx file"))
		}
	}
	if len(files) > MaxAssets {
		return nil, nil, checkSize(0, len(files))
	}
	return wantedFiles(files, wanted), skipped, nil
}

// wantedFiles leaves out a folder's files that the names alone show to be unwanted.
func wantedFiles(files []file, wanted *selection) []file {
	named := map[string]bool{}
	for _, f := range files {
		named[fold(assetOfFile(f.path))] = f.found
	}
	byName := len(wanted.include) > 0 && !slices.ContainsFunc(wanted.include, func(name string) bool { return !named[fold(name)] })
	return slices.DeleteFunc(files, func(f file) bool {
		name := assetOfFile(f.path)
		return f.found && (wanted.excludes(name) && !wanted.setsAside(name) || byName && !wanted.admits(name))
	})
}
