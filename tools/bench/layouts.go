//go:build unix

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
)

// A layout writes a wide table of dated prices in another form.
type layout struct {
	name, suffix string
	write        func(path string, rows [][]string)
}

var layouts = []layout{
	{"gzip", ".csv.gz", func(path string, rows [][]string) {
		writeFile(path, func(w io.Writer) {
			compressed := gzip.NewWriter(w)
			check(cmp.Or(csv.NewWriter(compressed).WriteAll(rows), compressed.Close()))
		})
	}},
	{"quoted cells, semicolons and decimal commas", ".csv", func(path string, rows [][]string) {
		writeFile(path, func(w io.Writer) {
			for _, cells := range rows {
				fmt.Fprintf(w, "\"%s\"\r\n", strings.ReplaceAll(strings.Join(cells, `";"`), ".", ","))
			}
		})
	}},
	{"a long table", ".csv", func(path string, rows [][]string) {
		writeFile(path, func(w io.Writer) {
			fmt.Fprintln(w, "symbol,date,close")
			for column := 1; column < len(rows[0]); column++ {
				writeColumn(w, rows[0][column]+",", rows, column)
			}
		})
	}},
	{"a folder of files", "", func(path string, rows [][]string) {
		check(os.Mkdir(path, 0o755))
		for column := 1; column < len(rows[0]); column++ {
			writeFile(filepath.Join(path, rows[0][column]+".csv"), func(w io.Writer) {
				fmt.Fprintln(w, "Date,Close")
				writeColumn(w, "", rows, column)
			})
		}
	}},
	{"Parquet", ".parquet", writeParquet},
	{"Excel", ".xlsx", writeExcel},
}

func (b *bench) rewrite(prices string, form layout) string {
	path := b.path("rewritten" + form.suffix)
	check(os.RemoveAll(path))
	form.write(path, must(csv.NewReader(bytes.NewReader(must(os.ReadFile(prices)))).ReadAll()))
	return path
}

func writeFile(path string, write func(io.Writer)) {
	file := must(os.Create(path))
	buffered := bufio.NewWriter(file)
	write(buffered)
	check(cmp.Or(buffered.Flush(), file.Close()))
}

func writeColumn(w io.Writer, prefix string, rows [][]string, column int) {
	for _, cells := range rows[1:] {
		fmt.Fprint(w, prefix, cells[0], ",", cells[column], "\n")
	}
}

func writeParquet(path string, rows [][]string) {
	// A group sorts its columns by name, which keeps the date first and the synthetic assets in order.
	columns := parquet.Group{"Date": parquet.String()}
	for _, name := range rows[0][1:] {
		columns[name] = parquet.Leaf(parquet.DoubleType)
	}
	writeFile(path, func(w io.Writer) {
		writer := parquet.NewWriter(w, parquet.NewSchema("prices", columns), parquet.Compression(&parquet.Snappy))
		for _, cells := range rows[1:] {
			values := parquet.Row{parquet.ByteArrayValue([]byte(cells[0])).Level(0, 0, 0)}
			for _, cell := range cells[1:] {
				values = append(values, parquet.DoubleValue(must(strconv.ParseFloat(cell, 64))).Level(0, 0, len(values)))
			}
			must(writer.WriteRows([]parquet.Row{values}))
		}
		check(writer.Close())
	})
}

func writeExcel(path string, rows [][]string) {
	book := excelize.NewFile()
	sheet := must(book.NewStreamWriter("Sheet1"))
	for r, cells := range rows {
		values := make([]any, len(cells))
		for c, cell := range cells {
			values[c] = cell
			if r > 0 && c > 0 {
				values[c] = must(strconv.ParseFloat(cell, 64))
			}
		}
		check(sheet.SetRow(fmt.Sprint("A", r+1), values))
	}
	check(cmp.Or(sheet.Flush(), book.SaveAs(path), book.Close()))
}
