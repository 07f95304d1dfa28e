package source

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"example.com/backtest/internal/text"
)

// AssetOfFile names the one asset of a file: BRK.B of BRK.B.csv.gz. The parts of a table share one name.
func AssetOfFile(path string) string {
	if path == "-" {
		return "asset1"
	}
	if IsPart(path) {
		return assetOfPart(path)
	}
	return withoutExtensions(filepath.Base(path))
}

func withoutExtensions(name string) string {
	for (IsDataFile(name) || filepath.Ext(name) == ".mat") && filepath.Ext(name) != name {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return name
}

// InFile puts the file's name before an error about its content, unless it is there already.
func InFile(path string, err error) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if strings.HasPrefix(err.Error(), Show(path)+": ") {
		return err
	}
	return fmt.Errorf("%s: %w", Show(path), err)
}

// Show names an input in a message.
func Show(path string) string {
	if path == "-" {
		return "standard input"
	}
	return text.Short(path, 1000)
}

// IsDataFile reports a name that a folder's tables may have.
func IsDataFile(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".csv", ".tsv", ".txt", ".dat", ".gz", ".zip", ".parquet", ".pq", ".xlsx", ".xlsm", ".xls":
		return true
	}
	return false
}
