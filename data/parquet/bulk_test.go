package parquet_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	library "github.com/parquet-go/parquet-go"

	"example.com/backtest/data"
	"example.com/backtest/data/format"
	"example.com/backtest/data/parquet"
)

// readEachWay returns what a file gives by columns and by rows, and how many rows the first way took.
func readEachWay(content []byte) (results [2]string, rows int) {
	for way := range results {
		watched := format.Format{Name: format.ParquetFile,
			Open: func(file io.ReaderAt, size int64, choice format.Choice) (*format.Sheet, error) {
				sheet, err := parquet.Format.Open(file, size, choice)
				if err == nil && way == 1 {
					sheet.Columns = nil
				} else if err == nil {
					next := sheet.Next
					sheet.Next = func() ([]format.Cell, error) { rows++; return next() }
				}
				return sheet, err
			}}
		m, reading, err := data.Load(context.Background(), []string{"-"},
			data.Options{Stdin: bytes.NewReader(content), Formats: []format.Format{watched}})
		results[way] = fmt.Sprint(err)
		if err == nil {
			results[way] = fmt.Sprint(m.Assets, m.Times, m.Relatives, m.Absences, reading.Lines())
		}
	}
	return results, rows
}

func written[Row any](t testing.TB, rows []Row, groupRows int64, options ...library.WriterOption) []byte {
	var content bytes.Buffer
	if err := library.Write(&content, rows,
		append(options, library.MaxRowsPerRowGroup(groupRows), library.PageBufferSize(256))...); err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

func samplesOfEachEncoding(t testing.TB) map[string][]byte {
	type crsp struct {
		Permno int32    `parquet:"PERMNO,dict"`
		Ticker *string  `parquet:"TICKER,dict,zstd"`
		Date   int32    `parquet:"date,date"`
		Return *float64 `parquet:"RET,snappy"`
	}
	type long struct {
		Date   string  `parquet:"date,dict"`
		Symbol string  `parquet:"symbol,plain"`
		Close  float32 `parquet:"close,dict"`
	}
	type wide struct {
		Date int64  `parquet:"date,timestamp(millisecond),delta"`
		A    *int64 `parquet:"A"`
		B    int32  `parquet:"B,dict"`
	}
	random := rand.New(rand.NewPCG(1, 2))
	var crsps []crsp
	var longs []long
	var wides []wide
	for i := range 600 {
		c, w := crsp{
			Permno: int32(10005 - i/100), Date: int32(18000 + i%100 + i/50),
		}, wide{Date: int64(18000+i) * 86400_000, B: int32(100 + i%7)}
		if random.IntN(8) > 0 {
			c.Ticker, c.Return, w.A = new(fmt.Sprint("T", i/70)), new(random.NormFloat64()/50), new(int64(500+i))
		}
		crsps, wides = append(crsps, c), append(wides, w)
		longs = append(longs, long{fmt.Sprintf("%d-01-15", 1900+i/6), "S" + string(rune('A'+i%6)), float32(50 + i%11)})
	}
	samples := map[string][]byte{"crsp": written(t, crsps, 170), "long": written(t, longs, 1000), "wide": written(t, wides, 250)}
	columns, many := library.Group{"Date": library.Date()}, make([]map[string]any, 300)
	for i := range many {
		many[i] = map[string]any{"Date": int32(18000 + i)}
		for asset := range 40 {
			name := fmt.Sprint("S", asset)
			columns[name] = library.Optional(library.Leaf(library.DoubleType))
			if random.IntN(8) > 0 {
				many[i][name] = 50 + random.Float64()
			}
		}
	}
	columns["Long"], columns["Short"] = library.Optional(library.Int(64)), library.Encoded(library.Int(32), &library.RLEDictionary)
	for i, w := range wides[:len(many)] {
		many[i]["Short"] = w.B
		if w.A != nil {
			many[i]["Long"] = *w.A
		}
	}
	samples["many"] = written(t, many, 200, library.NewSchema("many", columns))
	samples["twice"] = written(t, append(longs, longs[300]), 170)
	longs[500].Date = "soon"
	samples["irregular"] = written(t, longs, 170)
	return samples
}

func TestColumnsGiveWhatRowsDo(t *testing.T) {
	for name, content := range samplesOfEachEncoding(t) {
		results, rows := readEachWay(content)
		if results[0] != results[1] {
			t.Errorf("%s: by columns\n%s\nby rows\n%s", name, results[0], results[1])
		}
		if byRows := rows > 100; byRows != (name == "irregular") {
			t.Errorf("%s: %d rows were read one by one", name, rows)
		}
	}
}

func FuzzColumns(f *testing.F) {
	for _, content := range samplesOfEachEncoding(f) {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		// By rows, damage in a column that is left out is an error too.
		if results, _ := readEachWay(content); results[0] != results[1] && results[1][0] == '[' {
			t.Errorf("by columns\n%s\nby rows\n%s", results[0], results[1])
		}
	})
}
