package matlab_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/backtest/data"
	"example.com/backtest/data/format"
	"example.com/backtest/data/matlab"
	"example.com/backtest/option"
)

// load describes the market in a file, or its error.
func load(t *testing.T, content []byte, variable string) string {
	o := data.Options{Stdin: bytes.NewReader(content), Kind: data.Prices, Sheet: variable, Formats: []format.Format{matlab.Format}}
	m, _, err := data.Load(t.Context(), []string{"-"}, o)
	if err != nil {
		return option.WithFlags(err)
	} else if m.Times != nil {
		return fmt.Sprintln(m.Assets, m.Relatives, m.Times[0].Format(time.DateTime))
	}
	return fmt.Sprintln(m.Assets, m.Relatives)
}

func sample(tb testing.TB, name string) []byte {
	content, err := os.ReadFile(filepath.Join("testdata", name+".mat"))
	if err != nil {
		tb.Fatal(err)
	}
	return content
}

// SciPy's savemat wrote the samples, of A at 1000, 1100, 990 and B at nothing, 25.5, 51.
func TestSamples(t *testing.T) {
	const labelled = "[A B] [1.1 1 0.9 2] 2020-01-15 00:00:00\n"
	for _, c := range []struct{ name, variable, want string }{
		{"labelled", "", labelled}, // compressed, with a cell array of names and serial dates
		{"turned", "", labelled},   // a row per asset, a matrix of characters, and dates as 20200115
		{"joined", "", labelled},   // serial dates as the first column
		{"struct", "", "--sheet with one of s.close, s.volume"},
		{"struct", "s.close", labelled},
		{"struct", "prices", `there is no variable "prices"`},
		{"unicode", "", "[Nestlé トヨタ] [1.1 1 0.9 2]\n"},
		{"sparse", "", "save a full, real matrix"},
		{"v4", "", "is not text"},
	} {
		if got := load(t, sample(t, c.name), c.variable); !strings.Contains(got, c.want) {
			t.Errorf("%s gives %q, want %q", c.name, got, c.want)
		}
	}
}

func TestDamage(t *testing.T) {
	content := sample(t, "turned")
	if got := load(t, content[:len(content)-3], ""); !strings.Contains(got, "cannot be read as MATLAB") {
		t.Error("cut short:", got)
	}
	content = sample(t, "labelled")
	content[136+binary.LittleEndian.Uint32(content[132:])-1]++
	if got := load(t, content, ""); !strings.Contains(got, "checksum") {
		t.Error("with a wrong checksum:", got)
	}
}

// bigEndian holds the doubles [300 -> 600; 4 -> 2] as MATLAB stores whole numbers, in 16 bits.
func bigEndian(rows uint32) []byte {
	content := slices.Concat(bytes.Repeat([]byte(" "), 124), []byte("\x01\x00MI"))
	for _, word := range []uint32{14, 56, 6, 8, 6, 0, 5, 8, rows, 2, 1<<16 | 1, 'p' << 24, 3, 8, 300<<16 | 600, 4<<16 | 2} {
		content = binary.BigEndian.AppendUint32(content, word)
	}
	return content
}

func TestBigEndianInASmallerType(t *testing.T) {
	if got := load(t, bigEndian(2), ""); got != "[asset1 asset2] [2 0.5]\n" {
		t.Error(got)
	}
	if got := load(t, bigEndian(1<<30), ""); !strings.Contains(got, "malformed") {
		t.Error("with more rows than numbers:", got)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(bigEndian(2))
	for _, name := range []string{"labelled", "turned", "struct", "unicode", "sparse"} {
		f.Add(sample(f, name))
	}
	f.Fuzz(func(t *testing.T, content []byte) { load(t, content, "") })
}
