package source

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/backtest/data/format"
	"example.com/backtest/internal/text"
)

// IsPartition reports a folder named as Hive names a part of a table, such as ticker=AAPL.
func IsPartition(entry fs.DirEntry) bool {
	return !entry.Type().IsRegular() && strings.Index(entry.Name(), "=") > 0 && entry.Name()[0] != '.'
}

// partitions reads the Parquet files of a partitioned folder as one table, with the keys in the
// folders' names as its last columns.
type partitions struct {
	folder string
	files  []string
	open   func(path string) (*Source, error)
	header []string // of the first file

	current *partition // nil after the last
	number  int        // of the current file
}

// A partition is one open file.
type partition struct {
	*Source
	places []int         // in the header, of each of the file's own columns
	row    []format.Cell // as wide as the header, and holds the keys
	keys   []int
}

func openPartitions(ctx context.Context, folder string, o Options) (_ *Source, err error) {
	p := &partitions{folder: folder}
	s := &Source{}
	if !o.SkipHash {
		s.sum = p.sum
	}
	o.Pipes, o.SkipHash = nil, true
	p.open = func(path string) (*Source, error) { return Open(ctx, filepath.Join(folder, path), &o) }
	if err := p.list(""); err != nil {
		return nil, err
	} else if len(p.files) == 0 {
		return nil, errors.New("is a folder without a partitioned table; give a file")
	}
	if p.current, err = p.openFile(0); err != nil {
		return nil, InFile(p.files[0], err)
	}
	header := make([]format.Cell, len(p.header))
	for i, name := range p.header {
		header[i].Text = []byte(name)
	}
	columns := &partitionColumns{partitions: p}
	s.closers = []func() error{p.closeCurrent, columns.close}
	s.Sheet = &format.Sheet{Keys: p.current.keys, Columns: columns, Next: func() (row []format.Cell, err error) {
		if row, header = header, nil; row == nil {
			return p.next()
		}
		return row, nil
	}}
	return s, nil
}

// list adds the files below a folder. Writers mark those that hold no rows, such as _SUCCESS, by their first letter.
func (p *partitions) list(inner string) error {
	entries, err := os.ReadDir(filepath.Join(p.folder, inner))
	for _, entry := range entries {
		switch path := filepath.Join(inner, entry.Name()); {
		case err != nil:
		case IsPartition(entry):
			err = p.list(path)
		case inner != "" && entry.Name()[0] != '.' && entry.Name()[0] != '_':
			p.files = append(p.files, path)
		}
	}
	return err
}

func (p *partitions) openFile(number int) (*partition, error) {
	s, err := p.open(p.files[number])
	if err != nil {
		return nil, err
	}
	file := &partition{Source: s}
	if err := p.place(file, p.files[number]); err != nil {
		s.Close()
		return nil, err
	}
	return file, nil
}

// place finds a file's columns and keys in the header. They may be in another order, or fewer.
func (p *partitions) place(file *partition, path string) error {
	if file.formatName != format.ParquetFile {
		return errors.New("is not Parquet, as the files of a partitioned folder must be; remove it, or save the table as Parquet")
	}
	own, err := file.Sheet.Next()
	if err != nil {
		return err
	}
	var names, values []string
	for _, c := range own {
		names = append(names, string(c.Text))
	}
	file.keys = slices.Clone(file.Sheet.Keys)
	for part := range strings.SplitSeq(filepath.Dir(path), string(filepath.Separator)) {
		key, value, _ := strings.Cut(part, "=")
		if value == "__HIVE_DEFAULT_PARTITION__" {
			value = ""
		}
		at := slices.Index(names, unescaped(key))
		if at < 0 { // some writers keep the column in the file too
			at, names, values = len(names), append(names, unescaped(key)), append(values, unescaped(value))
		}
		file.keys = append(file.keys, at)
	}
	if p.header == nil {
		p.header = names
	}
	file.row = make([]format.Cell, len(p.header))
	for i, name := range names {
		at := i
		if at >= len(p.header) || p.header[at] != name {
			at = slices.Index(p.header, name)
		}
		switch {
		case at < 0:
			return fmt.Errorf("has a column %s that %s lacks; save all the parts with the same columns", text.Quote(name), Show(p.files[0]))
		case i < len(own):
			file.places = append(file.places, at)
		default:
			file.row[at].Text = []byte(values[i-len(own)])
		}
	}
	return nil
}

func unescaped(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}

func (p *partitions) next() ([]format.Cell, error) {
	for p.current != nil {
		cells, err := p.current.Sheet.Next()
		if err == nil {
			for i, cell := range cells {
				p.current.row[p.current.places[i]] = cell
			}
			return p.current.row, nil
		}
		if errors.Is(err, io.EOF) {
			err = p.closeCurrent()
			if p.number++; p.number < len(p.files) {
				p.current, err = p.openFile(p.number)
			}
		}
		if err != nil {
			return nil, InFile(p.files[p.number], err)
		}
	}
	return nil, io.EOF
}

func (p *partitions) closeCurrent() error {
	if p.current != nil {
		p.current.Close()
		p.current = nil
	}
	return nil
}

// sum returns the hash of what sha256sum prints for the files.
func (p *partitions) sum() (string, error) {
	all := sha256.New()
	for _, path := range p.files {
		one := sha256.New()
		file, err := os.Open(filepath.Join(p.folder, path))
		if err == nil {
			_, err = io.Copy(one, file)
			err = errors.Join(err, file.Close())
		}
		if err != nil {
			return "", InFile(path, WithoutPath(err))
		}
		fmt.Fprintf(all, "%x  %s\n", one.Sum(nil), filepath.ToSlash(path))
	}
	return hex.EncodeToString(all.Sum(nil)), nil
}
