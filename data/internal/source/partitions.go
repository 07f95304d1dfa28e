package source

import (
	"cmp"
	"errors"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/backtest/data/format"
)

// IsPartition reports the name of a folder that holds a part of a table, as Hive writes them: ticker=AAPL.
func IsPartition(name string) bool { return strings.Index(name, "=") > 0 && name[0] != '.' }

// partName matches the names that Spark, Arrow, Dask, DuckDB and Polars give to the files of one table.
var partName = regexp.MustCompile(`^((part|data|chunk)[-_.]\d+([-_.].*)?|[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}.*|0000\d{4})$`)

// IsPart reports a file that is one part of a table.
func IsPart(path string) bool {
	return partName.MatchString(withoutExtensions(filepath.Base(path))) || IsPartition(filepath.Base(filepath.Dir(path)))
}

// partitionsOf returns the keys and values in the names of the folders above a file, and the folder above those.
func partitionsOf(path string) (keys, values []string, root string) {
	unescaped := func(name string) string {
		plain, _ := url.PathUnescape(name)
		return cmp.Or(plain, name)
	}
	for root = filepath.Dir(path); IsPartition(filepath.Base(root)); root = filepath.Dir(root) {
		key, value, _ := strings.Cut(filepath.Base(root), "=")
		keys, values = append(keys, unescaped(key)), append(values, unescaped(strings.TrimPrefix(value, "__HIVE_DEFAULT_PARTITION__")))
	}
	return keys, values, root
}

// assetOfPart names the one asset of a part: by the values of the folders that are not of time, or else by the table's folder.
func assetOfPart(path string) string {
	keys, values, root := partitionsOf(path)
	var names []string
	for i, key := range keys {
		if !timeKey.MatchString(key) {
			names = append(names, values[i])
		}
	}
	root, _ = filepath.Abs(root)
	return cmp.Or(strings.Join(names, " "), withoutExtensions(filepath.Base(root)))
}

var timeKey = regexp.MustCompile(`(?i)date|year|quarter|month|week|day|hour|bucket|^(dt|ds|y|m|d|yr|ym|part)$`)

// A keyedSheet has the values in the names of its partitions as further columns.
type keyedSheet struct {
	format.Columns
	width int // without those
	keys  []format.Cell
	rows  []int // of each part
}

// addPartitionKeys adds to a sheet the columns that its folders stand for, unless it has them already.
func addPartitionKeys(sheet *format.Sheet, path string) {
	names, values, _ := partitionsOf(path)
	if names == nil {
		return
	}
	k, next := &keyedSheet{Columns: sheet.Columns, width: -1}, sheet.Next
	if sheet.Columns != nil {
		k.rows, sheet.Columns = k.Parts(), k
	}
	var row []format.Cell
	sheet.Next = func() ([]format.Cell, error) {
		cells, err := next()
		row = append(row[:0], cells...)
		if k.width >= 0 || err != nil {
			row = append(row, make([]format.Cell, max(k.width-len(row), 0))...)
			return append(row, k.keys...), err
		}
		k.width = len(row)
		for i, name := range names {
			at := slices.IndexFunc(row, func(c format.Cell) bool { return string(c.Text) == name })
			if at < 0 {
				at, row, k.keys = len(row), append(row, format.Cell{Text: []byte(name)}), append(k.keys, format.Cell{Text: []byte(values[i])})
			}
			sheet.Keys = append(sheet.Keys, at)
		}
		return row, nil
	}
}

func (k *keyedSheet) Numbers(part, column int, dst []float64, stride int) error {
	if column < k.width {
		return k.Columns.Numbers(part, column, dst, stride)
	}
	key, err := strconv.Atoi(string(k.keys[column-k.width].Text))
	for row := range k.rows[part] {
		dst[row*stride] = float64(key)
	}
	return err
}

func (k *keyedSheet) Codes(part, column int, dst []int32) ([]format.Cell, error) {
	if column < k.width {
		return k.Columns.Codes(part, column, dst)
	}
	clear(dst)
	return k.keys[column-k.width:][:1], nil
}

func (k *keyedSheet) Cells(part, column int, visit func(*format.Cell) error) error {
	if column < k.width {
		return k.Columns.Cells(part, column, visit)
	}
	return errors.ErrUnsupported
}
