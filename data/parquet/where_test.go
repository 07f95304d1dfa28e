package parquet_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	library "github.com/parquet-go/parquet-go"

	"example.com/backtest/data"
	"example.com/backtest/data/format"
	"example.com/backtest/data/parquet"
)

func TestRowsAreChosenAndCurrenciesChecked(t *testing.T) {
	type row struct {
		Date, Symbol, Currency string
		Close                  float64
	}
	var file bytes.Buffer
	if err := library.Write(&file,
		[]row{{"1998-12-30", "A", "FRF", 66}, {"1999-01-04", "A", "EUR", 10}, {"1999-01-05", "A", "EUR", 20}}); err != nil {
		t.Fatal(err)
	}
	load := func(where ...string) (*data.Market, error) {
		m, _, err := data.Load(t.Context(), []string{"-"},
			data.Options{Stdin: bytes.NewReader(file.Bytes()), Formats: []format.Format{parquet.Format}, Where: where})
		return m, err
	}
	if _, err := load(); err == nil || !strings.Contains(err.Error(), "from FRF to EUR") {
		t.Error(err)
	}
	if m, err := load("currency=eur"); err != nil || !slices.Equal(m.Relatives, []float64{2}) {
		t.Error(m, err)
	}
}
