package xlsx

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// checkFormulas refuses a formula that was never calculated, since its cell would pass for empty.
// The library can tell only by loading the whole sheet, so the raw XML is searched for suspects first.
func checkFormulas(book *excelize.File, sheet string) error {
	for _, cell := range suspects(book) {
		formula, _ := book.GetCellFormula(sheet, cell)
		if value, _ := book.GetCellValue(sheet, cell); formula != "" && value == "" {
			return fmt.Errorf("cell %s has a formula that no spreadsheet program has calculated", cell)
		}
	}
	return nil
}

// suspects returns the first cell of each sheet that has a formula and no result, not even empty text.
func suspects(book *excelize.File) (cells []string) {
	for path, content := range book.Pkg.Range {
		name, _ := path.(string)
		rest, _ := content.([]byte)
		for found := strings.HasPrefix(name, "xl/worksheets/"); found; {
			var before []byte
			before, rest, found = bytes.Cut(rest, []byte("</f>"))
			start := before[max(bytes.LastIndex(before, []byte("<c ")), 0):]
			next := func(tag string) bool { return bytes.HasPrefix(rest, []byte(tag)) }
			if next("</c>") || (next("<v/>") || next("<v />") || next("<v></v>")) && !bytes.Contains(start, []byte(` t="str"`)) {
				_, cell, _ := strings.Cut(string(start), ` r="`)
				cell, _, _ = strings.Cut(cell, `"`)
				cells, found = append(cells, cell), false
			}
		}
	}
	slices.Sort(cells)
	return cells
}
