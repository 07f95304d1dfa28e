package xlsx

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"example.com/backtest/data/format"
)

func TestFormatCodes(t *testing.T) {
	for want, codes := range map[meaning][]string{
		plain: {"General", "@", "0.00E+00", `#,##0.00 "USD/oz"`, `0.0\d`, "[Red]0.00;[Blue]-0.00",
			`[$USD] #,##0.00`, `_-* #,##0.00\ [$€-407]_-`, `0.0_%`, "0.00 DM", `General" days"`},
		date: {"yyyymmdd", "[$-407]d. mmmm yyyy", `yyyy"年"m"月"d"日"`,
			"YYYY-MM-DD HH:MM:SS.000", "[$-F800]dddd\\,\\ mmmm;@", "[h]:mm"},
		month:    {"mmm-yy", "yyyy-mm", "[$-409]mmmm\\ yyyy;@"},
		fraction: {"0%", "[Green]+0.00%;[Red]-0.00%", `0.0% "p.a."`},
		percent:  {`0.00"%"`, `0.00\%`, `0.0" %"`},
	} {
		for _, code := range codes {
			if got := meaningOf(code); got != want {
				t.Errorf("%s means %d, want %d", code, got, want)
			}
		}
	}
}

// cellsOf spells the rows of a workbook that is made of a sheet's XML and its strings'.
func cellsOf(t *testing.T, sheet, shared string) (string, error) {
	var content bytes.Buffer
	w := zip.NewWriter(&content)
	for name, text := range map[string]string{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="S" id="a"/></sheets><calcPr fullCalcOnLoad="1"/></workbook>`,
		"xl/_rels/workbook.xml.rels": `<R><Relationship Id="a" Target="/xl/s.xml"/><Relationship Type="x/sharedStrings" Target="t.xml"/><Relationship Type="x/styles" Target="f.xml"/></R>`,
		"xl/f.xml":                   `<s><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="10"/><xf numFmtId="17"/></cellXfs></s>`,
		"xl/s.xml":                   sheet, "xl/t.xml": shared,
	} {
		part, err := w.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = io.WriteString(part, text)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	s, err := open(bytes.NewReader(content.Bytes()), int64(content.Len()), "")
	var spelled strings.Builder
	for err == nil {
		var row []format.Cell
		row, err = s.Next()
		for _, c := range row {
			if c.IsNumber {
				fmt.Fprint(&spelled, c.Number)
			}
			spelled.WriteString(string(c.Text) + ",")
		}
		spelled.WriteString("|")
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return spelled.String(), err
}

const sampleStrings = `<sst><si><r><t>S&amp;</t></r><r><t xml:space="preserve">P </t></r><rPh><t>no</t></rPh></si><si/><si><t>0700</t></si></sst>`

var sampleSheets = map[string]string{
	`<w><row r="2"><c r="B2" t="s"><v>0</v></c><c t="s"><v>2</v></c><c r="F2" s="1"/></row><row/><row><c><v>1E-3</v></c></row></w>`: "|,S&P ,0700,||0.001,||",
	"<x:w>\n<x:row>\n<x:c t = 'inlineStr'><x:is><x:t>a</x:t></x:is></x:c> <x:c t='b'><x:v>1</x:v></x:c></x:row></x:w>":              "a,true,||",
	`<w><row><c s="1"><v>43845.5</v></c><c s="1"><v>59</v></c><c s="2"><v>0.07</v></c><c t="e"><v>#N/A</v></c></row></w>`:           "2020-01-15 12:00:00,1900-02-28 00:00:00,7%,#N/A,||",
	`<w><row><c><f>B1>2</f><v>0</v></c></row><row><c><f t="shared" si="0"/><v>3</v></c></row></w>`:                                  "uncalculated formula,|3,||",
	`<w><row><c t="str"><f>""</f><v></v></c></row></w>`:                                                                             "||",
	`<w><row><c><f>B1</f><v/></c></row></w>`:                                                                                        "uncalculated formula,||",
	`<w><row><c s="3"><v>43831</v></c></row><row><c s="3"><v>43862</v></c></row></w>`:                                               "2020-01,|2020-02,||",
	`<w><row><c s="3"><v>43831</v></c></row><row><c s="3"><v>43832</v></c></row></w>`:                                               "2020-01-01 00:00:00,|2020-01-02 00:00:00,||",
	`<w><row r="2"/><row r="1"/></w>`:                                                                                               "out of order",
	`<w><row><c r="ZZZZ1"><v>1</v></c></row></w>`:                                                                                   "out of order",
	`<w><row><c t="s"><v>3</v></c></row></w>`:                                                                                       `row 1, column 1 holds "3"`,
	`<w><row><c><v>12`: "unexpected EOF",
}

func TestCells(t *testing.T) {
	for sheet, want := range sampleSheets {
		if got, err := cellsOf(t, sheet, sampleStrings); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %q, %v; want %q", sheet, got, err, want)
		}
	}
}

func TestALongSheetMayBeCutAnywhere(t *testing.T) {
	const (
		row   = `<row><!-- <c><v>9</v></c> --><c t="inlineStr"><is><t>a&lt;<![CDATA[<b></b>&lt;]]></t></is></c><c><v>125</v></c></row>`
		count = 2000 // rows, which fill more than one chunk
	)
	want := strings.Repeat("a<<b></b>&lt;,125,|", count) + "|"
	for shift := range len(row) {
		got, err := cellsOf(t, "<w>"+strings.Repeat(" ", shift)+strings.Repeat(row, count)+"</w>", "")
		if err != nil || got != want {
			t.Fatalf("after %d spaces, the cells take %d bytes and not %d: %v", shift, len(got), len(want), err)
		}
	}
}

func FuzzCells(f *testing.F) {
	for sheet := range sampleSheets {
		f.Add(sheet, sampleStrings)
	}
	f.Fuzz(func(t *testing.T, sheet, shared string) { _, _ = cellsOf(t, sheet, shared) })
}
