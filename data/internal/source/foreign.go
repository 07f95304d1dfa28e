package source

import (
	"archive/zip"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// magicBytes is how much of a file's start tells its format.
const magicBytes = 264

// foreignFormats lists what is not read, by the bytes that it has at an offset.
var foreignFormats = []struct {
	offset       int
	magics       []string
	name, advice string
}{
	{0, []string{"\xd0\xcf\x11\xe0"}, "an old (.xls) or password-protected Excel file", "save it as .xlsx without a password, or as CSV"},
	{0, []string{"<stata_dta>"}, "a Stata .dta file", "save it as CSV with export delimited"},
	{12, []string{"\xc2\xea\x81\x60\xb3\x14\x11\xcf"}, "a SAS .sas7bdat file", "save it as CSV with PROC EXPORT"},
	{0, []string{"HEADER RECORD*******LIB"}, "a SAS transport (.xpt) file", "save it as CSV with PROC EXPORT"},
	{0, []string{"$FL2@(#)", "$FL3@(#)"}, "an SPSS .sav file", "save it as CSV"},
	{0, []string{"X\n\x00\x00\x00"}, "an R .rds file", "save it with write.csv"},
	{0, []string{"RDX2\n", "RDX3\n"}, "an R .RData file", "save the table with write.csv"},
	{0, []string{"ARROW1\x00", "FEA1\x00", "\xff\xff\xff\xff"}, "a Feather or Arrow file", "save it as Parquet or CSV"},
	{124, []string{"\x00\x02IM", "\x02\x00MI"}, "a MATLAB file of version 7.3, which is HDF5", "save it with save -v7"},
	{0, []string{"\x89HDF\r\n"}, "an HDF5 file", "save the table as Parquet or CSV"},
	{0, []string{"\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05"}, "a Python pickle", "save it with to_parquet or to_csv"},
	{0, []string{"\x93NUMPY"}, "a NumPy array", `save it with savetxt(delimiter=",")`},
	{0, []string{"SQLite format 3\x00"}, "an SQLite database", "save the table as CSV"},
	{0, []string{"Obj\x01"}, "an Avro file", "save it as Parquet or CSV"},
	{0, []string{"PARE\x15", "PARE\x00"}, "an encrypted Parquet file", "save it without encryption"},
	{0, []string{"version https://git-lfs"}, "a Git LFS pointer, and not the data", "fetch them with git lfs pull"},
	{0, []string{"%PDF-"}, "a PDF document", "get the table as CSV"},
	{0, []string{"\x28\xb5\x2f\xfd"}, "compressed with Zstandard", unpackAdvice},
	{0, []string{"\xfd7zXZ"}, "compressed with xz", unpackAdvice},
	{4, []string{"1AY&SY"}, "compressed with bzip2", unpackAdvice},
	{0, []string{"\x04\x22\x4d\x18"}, "compressed with LZ4", unpackAdvice},
	{0, []string{"7z\xbc\xaf"}, "a 7-Zip archive", unpackAdvice},
	{0, []string{"Rar!\x1a"}, "a RAR archive", unpackAdvice},
	{257, []string{"ustar\x00", "ustar  \x00"}, "a tar archive", "unpack it and give the file or folder to read"},
}

const unpackAdvice = "unpack it first, or use gzip"

// checkForeign names a format that is not read, given the start of a file.
func checkForeign(start string) error {
	for _, f := range foreignFormats {
		if hasAnyPrefix(start[min(f.offset, len(start)):], f.magics...) {
			return fmt.Errorf("is %s; %s", f.name, f.advice)
		}
	}
	return nil
}

// checkForeignPart names a format that is not read, given a part of a zip archive.
func checkForeignPart(part *zip.File) error {
	switch {
	case part.Name == "META-INF/manifest.xml":
		return errors.New("is an OpenDocument (.ods) file; save it as .xlsx or CSV")
	case part.Name == "xl/workbook.bin":
		return errors.New("is a binary Excel (.xlsb) file; save it as .xlsx or CSV")
	case part.Name == "Index/Document.iwa":
		return errors.New("is a Numbers file; export it as .xlsx or CSV")
	case strings.HasSuffix(part.Name, ".npy"):
		return errors.New(`is a NumPy .npz file; save the table with savetxt(delimiter=",")`)
	case part.Flags&1 != 0:
		return errors.New("is a password-protected zip archive; " + unpackAdvice)
	case part.Method != zip.Store && part.Method != zip.Deflate:
		return errors.New("is a zip archive compressed with something other than deflate; " + unpackAdvice)
	}
	return nil
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
