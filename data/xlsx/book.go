package xlsx

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/zip"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/capacity"
)

// A book is what the sheets of a workbook share.
type book struct {
	parts    map[string]*zip.File // by path in lower case
	sheets   []sheet
	strings  [][]byte
	meanings []meaning // by style
	from1904 bool
	// recalculates means that the writer left the formulas to the program that opens the file.
	recalculates bool
}

type sheet struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  string
}

func openBook(file io.ReaderAt, size int64) (*book, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, err
	}
	b := &book{parts: map[string]*zip.File{}}
	for _, part := range archive.File {
		b.parts[strings.ToLower(part.Name)] = part
	}
	var workbook struct {
		Sheets     []sheet `xml:"sheets>sheet"`
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad bool `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
	}
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		} `xml:"Relationship"`
	}
	if err := b.decode("xl/workbook.xml", &workbook); err != nil {
		return nil, err
	}
	if err := b.decode("xl/_rels/workbook.xml.rels", &links); err != nil {
		return nil, err
	}
	b.from1904, b.recalculates = workbook.Properties.From1904, workbook.Calculation.OnLoad
	byID, byType := map[string]string{}, map[string]string{}
	for _, link := range links.All {
		part, isAbsolute := strings.CutPrefix(link.Target, "/")
		if !isAbsolute {
			part = path.Join("xl", part)
		}
		byID[link.ID], byType[path.Base(link.Type)] = part, part
	}
	for _, s := range workbook.Sheets {
		s.part = byID[s.ID]
		b.sheets = append(b.sheets, s)
	}
	if len(b.sheets) == 0 {
		return nil, errors.New("it has no sheet")
	}
	if err := b.readStyles(byType["styles"]); err != nil {
		return nil, err
	}
	return b, b.readStrings(byType["sharedStrings"])
}

func (b *book) open(name string) (io.ReadCloser, error) {
	part := b.parts[strings.ToLower(name)]
	switch {
	case part == nil:
		return nil, fmt.Errorf("it lacks the part %q", name)
	case part.UncompressedSize64 > capacity.MaxHeldBytes:
		return nil, format.Refuse("has a sheet or text of more than the limit of %d GiB; save the table as CSV or Parquet",
			capacity.MaxHeldBytes>>30)
	}
	// A row, the styles or the strings are held whole, and any of them may fill its part.
	if err := capacity.CheckMemory(4 * int(part.UncompressedSize64)); err != nil {
		return nil, format.Refuse("%w", err)
	}
	return part.Open()
}

func (b *book) decode(name string, into any) error {
	part, err := b.open(name)
	if err != nil {
		return err
	}
	defer func() { _ = part.Close() }()
	return xml.NewDecoder(part).Decode(into)
}

func (b *book) readStyles(name string) error {
	if b.parts[strings.ToLower(name)] == nil {
		return nil
	}
	type numberFormat struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Codes []numberFormat `xml:"numFmts>numFmt"`
		Cells []numberFormat `xml:"cellXfs>xf"`
	}
	if err := b.decode(name, &styles); err != nil {
		return err
	}
	coded := map[int]meaning{}
	for _, f := range styles.Codes {
		coded[f.ID] = meaningOf(f.Code)
	}
	for _, style := range styles.Cells {
		m, hasCode := coded[style.ID]
		if !hasCode {
			m = builtIn(style.ID)
		}
		b.meanings = append(b.meanings, m)
	}
	return nil
}
