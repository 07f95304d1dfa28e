package data

import (
	"archive/zip"
	"strings"
	"testing"
)

func TestOtherFormatsAreNamed(t *testing.T) {
	archive := func(names ...string) string {
		var content strings.Builder
		w := zip.NewWriter(&content)
		for _, name := range names {
			if _, err := w.Create(name); err != nil {
				t.Fatal(err)
			}
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		return content.String()
	}
	rest := strings.Repeat("\x00", 200)
	for content, want := range map[string]string{
		"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + rest:                "(.xls)",
		"<stata_dta><header><release>118":                        "Stata",
		rest[:12] + "\xc2\xea\x81\x60\xb3\x14\x11\xcf" + rest:    ".sas7bdat",
		"X\n\x00\x00\x00\x03" + rest:                             ".rds",
		"ARROW1" + rest:                                          "Feather",
		"\x89HDF\r\n\x1a\n" + rest:                               "HDF5",
		"MATLAB 7.3 MAT-file" + rest[:105] + "\x00\x02IM" + rest: "version 7.3",
		"\x80\x05\x95" + rest:                                    "pickle",
		"BZh11AY&SY" + rest:                                      "bzip2",
		archive("mimetype", "META-INF/manifest.xml"):             "(.ods)",
		archive("xl/styles.bin", "xl/workbook.bin"):              "(.xlsb)",
	} {
		_, _, err := loadText(content, Options{})
		wantError(t, err, want, "; ")
	}
}
