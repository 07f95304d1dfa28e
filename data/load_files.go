package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/data/internal/table"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// readFiles reads one file on all cores, or many files side by side.
func (l *loader) readFiles(ctx context.Context, paths []string) error {
	files, skipped, err := l.listFiles(paths)
	if err != nil {
		return err
	}
	bytesRead := l.startProgress(files)
	for _, f := range files {
		f.options.Source.BytesRead = bytesRead
	}
	batches := l.batch(files)
	tables, failures := make([]*table.Table, len(batches)), make([]error, len(batches))
	isFatal := func(i int) bool {
		return failures[i] != nil && (len(batches[i].paths) > 1 || !batches[i].found || !holdsNothing(failures[i]))
	}
	var failed atomic.Int64 // counted from 1
	parallel.Each(len(batches), func(i int) {
		if at := int(failed.Load()); at > 0 && at <= i || ctx.Err() != nil {
			return // earlier files still finish, so the same error is reported each time
		}
		tables[i], failures[i] = table.Read(ctx, batches[i].paths, batches[i].options, max(parallel.Workers()/len(batches), 1))
		if isFatal(i) {
			failed.Store(int64(i + 1))
		}
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for i, b := range batches {
		switch {
		case isFatal(i):
			return source.InFile(b.path, failures[i])
		case failures[i] != nil:
			skipped, l.reading.Inputs = append(skipped, b.path), append(l.reading.Inputs, Input{Name: b.path})
		default:
			l.tables, l.reading.Inputs = append(l.tables, tables[i]), append(l.reading.Inputs, tables[i].Inputs...)
		}
	}
	if len(l.tables) == 0 && len(files) > 0 {
		return source.InFile(files[0].path, failures[0])
	}
	if len(skipped) > 0 {
		l.reading.note("skipped what holds no table of data: " + text.List(skipped))
	}
	return nil
}

// A batch is a group of files that are read as one table: the first file, and the paths of all of them.
type batch struct {
	file
	paths []string
}

// batch groups neighbouring parts of a Parquet table, so that the layout is found once for the group and not for each
// small part. All the files of a batch are open at the same time.
func (l *loader) batch(files []file) (batches []batch) {
	const mostParts = 32
	previous := ""
	for _, f := range files {
		name, last := "", len(batches)-1
		if f.found && !l.readsPartsAlone && filepath.Ext(f.path) == ".parquet" && source.IsPart(f.path) {
			name = source.AssetOfFile(f.path)
		}
		if name != "" && name == previous && f.options == batches[last].options && len(batches[last].paths) < mostParts {
			batches[last].paths, l.hasBatches = append(batches[last].paths, f.path), true
		} else {
			batches = append(batches, batch{f, []string{f.path}})
		}
		previous = name
	}
	return batches
}

// startProgress returns a counter of the bytes read. It is nil if no progress is shown, or if an input is a pipe,
// whose size is unknown.
func (l *loader) startProgress(files []file) *atomic.Int64 {
	if l.Progress == nil || l.stopProgress != nil {
		return nil
	}
	size, read := 0, new(atomic.Int64)
	for _, f := range files {
		bytes, known := source.Size(f.path)
		if !known {
			return nil
		}
		size += int(bytes)
	}
	l.stopProgress = l.Progress(read, size)
	return read
}

func holdsNothing(err error) bool {
	return errors.Is(err, layout.ErrNoRows) || errors.Is(err, layout.ErrEmpty)
}

// A file is one input, and whether it was found in a folder rather than named.
type file struct {
	path    string
	options *layout.Options
	found   bool
}

// listFiles replaces each folder by the data files in it, and returns the names of other entries too.
func (l *loader) listFiles(paths []string) (files []file, skipped []string, err error) {
	for i, typed := range paths {
		if slices.Index(paths, typed) < i {
			return nil, nil, option.Invalid("Data", "{Data}: %s is given twice", source.Show(typed))
		}
		path, own := SplitPath(typed)
		options := l.stages
		if len(paths) > 1 {
			if options, err = l.optionsOf(path, own); err != nil {
				return nil, nil, err
			}
		}
		if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
			files = append(files, file{path: path, options: options})
			continue
		}
		found, others, err := listFolder(path)
		if err == nil && found == nil {
			err = errors.New("the folder has no .csv, .tsv, .txt, .gz, .zip, .parquet or .xlsx file")
		}
		if err != nil {
			return nil, nil, source.InFile(path, source.WithoutPath(err))
		}
		for _, path := range found {
			files = append(files, file{path, options, true})
		}
		skipped = append(skipped, others...)
	}
	if len(files) > capacity.MaxFiles {
		return nil, nil, fmt.Errorf("more than the limit of %d files", capacity.MaxFiles)
	}
	return wantedFiles(files, l.wanted), skipped, nil
}

// listFolder returns the data files in a folder and its partitions, and the names of the other entries.
func listFolder(folder string) (paths, others []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(folder, entry.Name())
		isFile := entry.Type().IsRegular()
		switch {
		case name[0] == '.' || strings.HasPrefix(name, "~$"): // hidden, or a spreadsheet's lock
		case name[0] == '_' && !source.IsDataFile(name): // such as _SUCCESS
		case !isFile && source.IsPartition(name) && !source.IsDataFile(name):
			inner, more, failure := listFolder(path)
			paths = append(paths, inner...)
			others = append(others, more...)
			err = cmp.Or(err, failure)
		case entry.IsDir() || !source.IsDataFile(name) && !source.IsPart(path) || strings.HasPrefix(strings.ToLower(name), "readme."):
			others = append(others, name)
		default:
			paths = append(paths, path)
		}
	}
	return paths, others, err
}

// wantedFiles leaves out a folder's files that the names alone show to be unwanted.
func wantedFiles(files []file, wanted *layout.Selection) []file {
	named := map[string]bool{}
	for _, f := range files {
		named[layout.Fold(source.AssetOfFile(f.path))] = f.found && !source.IsPart(f.path)
	}
	byName := len(wanted.Include) > 0 && !slices.ContainsFunc(wanted.Include, func(name string) bool { return !named[layout.Fold(name)] })
	return slices.DeleteFunc(files, func(f file) bool {
		name := source.AssetOfFile(f.path)
		return f.found && !source.IsPart(f.path) && (wanted.Excludes(name) && !wanted.SetsAside(name) || byName && !wanted.Admits(name))
	})
}

// optionsOf returns the options for one of several paths. Which assets to keep is said for all of them at once.
func (l *loader) optionsOf(path, own string) (*layout.Options, error) {
	o := l.Options
	keys := slices.DeleteFunc(slices.Clone(tableKeys), func(key string) bool { return key == "assets" || key == "exclude" })
	if err := o.setAll(path, own, keys); err != nil {
		return nil, err
	}
	stages, err := o.forStages()
	if err != nil {
		return nil, err
	}
	stages.Wanted = l.wanted
	return stages, nil
}
