package xlsx_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"example.com/backtest/data"
	"example.com/backtest/data/format"
	"example.com/backtest/data/xlsx"
	"example.com/backtest/option"
)

// workbook has a cover sheet, then a table at B3 under a title, with the given number formats.
func workbook(t *testing.T, from1904 bool, dates, numbers string, rows [3][2]any) []byte {
	t.Helper()
	const sheet = "Prices"
	book := excelize.NewFile()
	_, err := book.NewSheet(sheet)
	err = errors.Join(err, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}),
		book.SetCellStr("Sheet1", "A1", "About"), book.SetCellStr(sheet, "A1", "Closing prices"),
		book.SetSheetRow(sheet, "B3", &[]string{"When", "A", "B"}))
	for i, row := range rows {
		day := time.Date(2020, 1, 6+i, 0, 0, 0, 0, time.UTC)
		err = errors.Join(err, book.SetSheetRow(sheet, fmt.Sprint("B", 4+i), &[]any{day, row[0], row[1]}))
	}
	for _, area := range [][3]string{{"B4", "B6", dates}, {"C4", "D6", numbers}} {
		style, styleErr := book.NewStyle(&excelize.Style{CustomNumFmt: &area[2]})
		err = errors.Join(err, styleErr, book.SetCellStyle(sheet, area[0], area[1], style))
	}
	var content bytes.Buffer
	if err := errors.Join(err, book.Write(&content)); err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

func TestWorkbooks(t *testing.T) {
	prices := [3][2]any{{1000, 0.5}, {1100, 0.25}, {990, "0,50 €"}}
	returns := [3][2]any{{nil, nil}, {0.1, -0.5}, {-0.1, 1}}
	for name, content := range map[string][]byte{
		"rounded for display": workbook(t, false, "mm/dd/yy", `"$"#,##0.0`, prices),
		"from 1904":           workbook(t, true, "d mmm yyyy", "0.00E+00", prices),
		"percentages":         workbook(t, false, "dd.mm.yyyy", "0%", returns),
	} {
		o := data.Options{Stdin: bytes.NewReader(content), Formats: []format.Format{xlsx.Format}}
		m, r, err := data.Load(context.Background(), []string{"-"}, o)
		if err != nil {
			t.Fatal(name, err)
		}
		got := fmt.Sprintf("%v %.6g %s, %s", m.Assets, m.Relatives, m.Times[0].Format(time.DateOnly), r.Notes[0])
		if got != `[A B] [1.1 0.5 0.9 2] 2020-01-06, read only the sheet "Prices" of 2` {
			t.Error(name, got)
		}
		o.Stdin = bytes.NewReader(content[:len(content)/2])
		if _, _, err := data.Load(context.Background(), []string{"-"}, o); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Error(name, "cut short gave", err)
		}
	}
}

func TestMergedCellsAndFormulas(t *testing.T) {
	const sheet = "Sheet1"
	book := excelize.NewFile()
	for i, row := range [][]any{
		{"date", "ticker", "close"}, {"2020-01-15", "A", 10}, {nil, "B", 10}, {"2020-01-16", "A", 20}, {nil, "B", 30},
	} {
		if err := book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row); err != nil {
			t.Fatal(err)
		}
	}
	load := func() (*data.Market, error) {
		content, err := book.WriteToBuffer()
		if err != nil {
			t.Fatal(err)
		}
		m, _, err := data.Load(context.Background(), []string{"-"}, data.Options{Stdin: content, Formats: []format.Format{xlsx.Format}})
		return m, err
	}
	if m, err := load(); err != nil || fmt.Sprint(m.Assets, m.Relatives) != "[A B] [2 3]" {
		t.Error(m, err)
	}
	if err := book.SetCellFormula(sheet, "C6", "C5*2"); err != nil {
		t.Fatal(err)
	}
	if _, err := load(); err == nil || !strings.Contains(err.Error(), "line 6, column 1") {
		t.Error(err)
	}
}

// describe returns the assets, relatives and first date of a workbook, or its error.
func describe(t *testing.T, content []byte, sheet string) string {
	o := data.Options{Stdin: bytes.NewReader(content), Sheet: sheet, Formats: []format.Format{xlsx.Format}}
	m, _, err := data.Load(t.Context(), []string{"-"}, o)
	if err != nil {
		return option.WithFlags(err)
	}
	return fmt.Sprintln(m.Assets, m.Relatives, m.Times[0].Format(time.DateOnly))
}

// XlsxWriter and openpyxl wrote the samples, of A at 1000, 1100, 990 and B at nothing, 25.5, 51.
func TestSamples(t *testing.T) {
	const both = "[A B] [1.1 1 0.9 2] 2020-01-15"
	for name, want := range map[string]string{
		"pandas-openpyxl": both, "inline-1904": both, "formula-total": both, "formula-unused": "[1.1 0.9] 2020-01-15",
		"formula-used": "line 2, column 4 (C): the formula", "formula-date": "line 3, column 1 (Date): the formula",
	} {
		content, err := os.ReadFile(filepath.Join("testdata", name+".xlsx"))
		if err != nil {
			t.Fatal(err)
		}
		if got := describe(t, content, ""); !strings.Contains(got, want) {
			t.Errorf("%s gives %q, want %q", name, got, want)
		}
	}
}

func TestChoiceOfSheet(t *testing.T) {
	// Each sheet has one asset, named as the sheet is.
	for _, c := range []struct{ sheets, given, want string }{
		{"AAPL MSFT", "", "give --sheet with one of AAPL, MSFT"},
		{"AAPL MSFT", "msft", "[xMSFT]"},
		{"AAPL MSFT", "2", "[xMSFT]"},
		{"AAPL MSFT", "IBM", `there is no sheet "IBM"`},
		{"Prices Volumes", "", "give --sheet with one of Prices, Volumes"},
	} {
		book := excelize.NewFile()
		for name := range strings.FieldsSeq(c.sheets) {
			_, err := book.NewSheet(name)
			err = errors.Join(err, book.SetSheetRow(name, "A1", &[]string{"date", "x" + name}))
			for i := range 3 {
				row := []any{time.Date(2020, 1, 6+i, 0, 0, 0, 0, time.UTC), 100 + i}
				err = errors.Join(err, book.SetSheetRow(name, fmt.Sprint("A", 2+i), &row))
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		var content bytes.Buffer
		if err := errors.Join(book.DeleteSheet("Sheet1"), book.Write(&content)); err != nil {
			t.Fatal(err)
		}
		if got := describe(t, content.Bytes(), c.given); !strings.Contains(got, c.want) {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}

func TestChoiceOfASheetOfText(t *testing.T) {
	book := excelize.NewFile()
	err := book.SetCellValue("Sheet1", "A1", "Our sectors")
	for _, name := range []string{"Old", "Current"} {
		_, added := book.NewSheet(name)
		err = errors.Join(err, added)
		for i, row := range [][]string{{"asset", "group"}, {"A", name}, {"B", name}} {
			err = errors.Join(err, book.SetSheetRow(name, fmt.Sprint("A", 1+i), &row))
		}
	}
	read := func() string {
		var content bytes.Buffer
		if err := errors.Join(err, book.Write(&content)); err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(data.ReadGroups("-", data.Options{Stdin: &content, Formats: []format.Format{xlsx.Format}}))
	}
	if got := read(); !strings.Contains(got, "one of Old, Current") {
		t.Errorf("two visible sheets give %s", got)
	}
	err = book.SetSheetVisible("Old", false)
	if got := read(); !strings.Contains(got, "{A Current") {
		t.Errorf("one visible sheet gives %s", got)
	}
}

func TestUncalculatedFormulaInAList(t *testing.T) {
	book := excelize.NewFile()
	err := errors.Join(book.SetSheetRow("Sheet1", "A1", &[]string{"asset", "fee"}), book.SetCellStr("Sheet1", "A2", "A"),
		book.SetCellFormula("Sheet1", "B2", "1/1000"))
	var content bytes.Buffer
	if err := errors.Join(err, book.Write(&content)); err != nil {
		t.Fatal(err)
	}
	fees, err := data.ReadAssetValues("-", data.Fees, data.Options{Stdin: &content, Formats: []format.Format{xlsx.Format}})
	if err == nil || !strings.Contains(err.Error(), "line 2, column 2: the formula") {
		t.Error(fees, err)
	}
}

func TestUncalculatedFormulaIsNoAssetsName(t *testing.T) {
	book := excelize.NewFile()
	var err error
	for i, row := range [][]any{{"date", "ticker", "close"}, {"2020-01-15", "A", 10}, {"2020-01-16", "A", 20}, {"2020-01-16", nil, 30}} {
		err = errors.Join(err, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	var content bytes.Buffer
	if err := errors.Join(err, book.SetCellFormula("Sheet1", "B4", `UPPER("b")`), book.Write(&content)); err != nil {
		t.Fatal(err)
	}
	if got := describe(t, content.Bytes(), ""); !strings.Contains(got, "line 4, column 2 (ticker): the formula") {
		t.Error(got)
	}
}
