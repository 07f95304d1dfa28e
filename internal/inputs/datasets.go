package inputs

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/backtest/data"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// DataSetNames names each data set by its file, less the extension. Those that would share a name get the
// folders above them too, then the extension, and then their options, as far as it takes to tell them apart.
// A name in given, unless it is empty, takes the place of all that.
func DataSetNames(paths, given []string) ([]string, error) {
	choices := make([][]string, len(paths)) // from the shortest
	for i, typed := range paths {
		path, options := data.SplitPath(typed)
		short, stemErr := stem(path)
		full, err := filepath.Abs(path)
		if err := cmp.Or(stemErr, err); err != nil {
			return nil, err
		}
		parts := strings.Split(filepath.ToSlash(full), "/")
		for _, last := range []string{short, filepath.Base(full)} {
			parts[len(parts)-1] = last
			for from := range slices.Backward(parts) {
				choices[i] = append(choices[i], strings.Join(parts[from:], "/"))
			}
		}
		choices[i] = append(choices[i], short+options, typed)
		if i < len(given) && given[i] != "" {
			choices[i] = given[i : i+1]
		}
	}
	holders := map[string]int{}
	for _, own := range choices {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(own))) {
			holders[name]++
		}
	}
	names := make([]string, len(paths))
	for i, own := range choices {
		unique := slices.IndexFunc(own, func(name string) bool { return holders[name] == 1 })
		if unique < 0 {
			return nil, option.Invalid("Data", "{Data} %s is given twice; give each data set once", paths[i])
		}
		names[i] = own[unique]
	}
	return names, nil
}

// SignalsByDataSet returns the files of signals that each data set takes. A file with the option dataset=NAME is for that
// one alone, and any other is for all.
func SignalsByDataSet(files, names []string) ([][]string, error) {
	own := make([][]string, len(names))
	for _, typed := range files {
		before, rest, isForOne := strings.Cut(typed, ":dataset=")
		if !isForOne {
			for i := range own {
				own[i] = append(own[i], typed)
			}
			continue
		}
		chosen := -1 // the longest name that fits, since a name may have a colon
		for i, name := range names {
			if strings.HasPrefix(rest+":", name+":") && (chosen < 0 || len(name) > len(names[chosen])) {
				chosen = i
			}
		}
		if chosen < 0 {
			return nil, option.Invalid("Signal", "{Signal}: dataset=%s is not one of the data sets, %s",
				text.Printable(rest), text.List(names))
		}
		own[chosen] = append(own[chosen], before+rest[len(names[chosen]):])
	}
	return own, nil
}

// stem returns the name of a folder, or that of a file less its extension and that of any compression. It fails
// if the path does not exist, so that a mistyped path is reported before any data set is run.
func stem(path string) (string, error) {
	if path == "-" {
		return "stdin", nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	full, err := filepath.Abs(path)
	name := filepath.Base(full)
	if info.IsDir() {
		return name, err
	}
	if extension := filepath.Ext(name); slices.Contains([]string{".gz", ".zip"}, strings.ToLower(extension)) {
		name = cmp.Or(strings.TrimSuffix(name, extension), name)
	}
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name), err
}

// IsOnDisk reports whether a path is a file or folder, which unlike a pipe can be read twice.
func IsOnDisk(path string) bool {
	path, _ = data.SplitPath(path)
	info, err := os.Stat(path)
	return err == nil && (info.IsDir() || info.Mode().IsRegular())
}
