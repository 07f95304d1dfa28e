package parquet_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	library "github.com/parquet-go/parquet-go"

	"example.com/backtest/data"
	"example.com/backtest/data/format"
	"example.com/backtest/data/parquet"
)

func load(content []byte) (*data.Market, error) {
	o := data.Options{Stdin: bytes.NewReader(content), Formats: []format.Format{parquet.Format}}
	m, _, err := data.Load(context.Background(), []string{"-"}, o)
	return m, err
}

// The samples hold A at 1000, 1100, 990 and B at nothing, 25.5, 51, as each program writes them.
func TestSamples(t *testing.T) {
	for _, name := range []string{"pandas-tokyo", "pandas-fields", "pandas-index", "polars-long", "polars-zones", "spark-int96"} {
		content, err := os.ReadFile(filepath.Join("testdata", name+".parquet"))
		if err != nil {
			t.Fatal(err)
		}
		m, err := load(content)
		if err != nil {
			t.Fatal(name, err)
		}
		if got := fmt.Sprintln(m.Assets, m.Relatives,
			m.Times[0].Format(time.DateTime)); got != "[A B] [1.1 1 0.9 2] 2020-01-15 00:00:00\n" {
			t.Error(name, got)
		}
		if _, err := load(content[:len(content)-9]); err == nil || !strings.Contains(err.Error(), "cannot be read as Parquet") {
			t.Error(name, "cut short gave", err)
		}
	}
}

func TestPandasPeriods(t *testing.T) {
	type row struct {
		Date int64
		A    float64
	}
	for frequency, want := range map[string]string{
		"D": "1970-01-03", "W-SUN": "1970-01-11", "M": "1970-03-31", "Q-DEC": "1970-09-30", "Y-DEC": "1972-12-31", "h": "to_timestamp",
	} {
		var content bytes.Buffer
		note := library.KeyValueMetadata("pandas", `{"columns": [{"field_name": "Date", "numpy_type": "period[`+frequency+`]"}]}`)
		if err := library.Write(&content, []row{{1, 10}, {2, 20}}, note); err != nil {
			t.Fatal(err)
		}
		m, err := load(content.Bytes())
		got := fmt.Sprint(err)
		if err == nil {
			got = m.Times[1].String()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", frequency, got, want)
		}
	}
}

func FuzzArrowSchema(f *testing.F) {
	content, err := os.ReadFile(filepath.Join("testdata", "polars-zones.parquet"))
	if err != nil {
		f.Fatal(err)
	}
	file, err := library.OpenFile(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		f.Fatal(err)
	}
	encoded, _ := file.Lookup("ARROW:schema")
	schema, _ := base64.StdEncoding.DecodeString(encoded)
	f.Add(schema)
	f.Fuzz(func(t *testing.T, schema []byte) {
		var content bytes.Buffer
		note := library.KeyValueMetadata("ARROW:schema", base64.StdEncoding.EncodeToString(schema))
		if err := library.Write(&content, []struct{ A float64 }{{10}, {20}}, note); err != nil {
			t.Fatal(err)
		}
		if m, err := load(content.Bytes()); err == nil && m.Row(1)[0] != 2 {
			t.Error("the schema changed a value:", m.Row(1))
		}
	})
}
