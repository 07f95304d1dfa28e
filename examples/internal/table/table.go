// Package table reads the examples' CSV files: a header, and then rows of numbers.
package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
)

// Read returns a file's header and rows. It needs at least one row.
func Read(path string) (header []string, rows [][]float64, err error) {
	contents, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	reader := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(contents, []byte("\ufeff"))))
	header, err = reader.Read()
	for err == nil {
		var cells []string
		cells, err = reader.Read()
		if err != nil {
			break
		}
		row := make([]float64, len(cells))
		for i, cell := range cells {
			row[i], err = strconv.ParseFloat(strings.TrimSpace(cell), 64)
			if err != nil || !(math.Abs(row[i]) < 1e100) {
				line, _ := reader.FieldPos(i)
				return nil, nil, fmt.Errorf("%s:%d:%d: %q is not a number under 1e100", path, line, i+1, cell)
			}
		}
		rows = append(rows, row)
	}
	if !errors.Is(err, io.EOF) {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(rows) == 0 {
		return nil, nil, fmt.Errorf("%s has no rows of numbers under a header", path)
	}
	return header, rows, nil
}
