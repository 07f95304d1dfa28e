package source

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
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
