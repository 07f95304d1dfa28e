package parquet

import (
	"encoding/base64"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // so that a file gives the same dates on every system

	"github.com/parquet-go/parquet-go"
	thrift "github.com/parquet-go/parquet-go/format"

	"example.com/backtest/data/format"
)

// A column turns the values of one Parquet column into cells.
type column struct {
	name   string
	index  int
	values parquet.ColumnChunkValueReader
	// spell appends a value that is text, a date or a decimal. It is nil for plain numbers.
	spell func(text []byte, v parquet.Value) []byte
	text  []byte // of the batch
	// A long table repeats its dates, so the latest one is spelled only once.
	latest     int64
	latestText []byte
}

// columnsOf leaves out lists, and puts pandas' unnamed index first and nameless, as its CSV files do.
func columnsOf(file *parquet.File) ([]*column, error) {
	periods := periodsOf(file)
	var index, named []*column
	for _, leaf := range file.Root().Columns() {
		if !leaf.Leaf() || leaf.MaxRepetitionLevel() > 0 {
			continue
		}
		c := &column{name: leaf.Name(), index: leaf.Index(), spell: spellerOf(leaf.Type(), file)}
		if frequency, isPeriod := periods[c.name]; isPeriod {
			if c.spell = periodSpeller(frequency); c.spell == nil {
				return nil, fmt.Errorf("it has pandas periods of frequency %s, which need to_timestamp() first", frequency)
			}
		}
		if strings.HasPrefix(c.name, "__index_level_") {
			c.name, index = "", append(index, c)
		} else {
			named = append(named, c)
		}
	}
	return append(index, named...), nil
}

func (c *column) convert(cell *format.Cell, v parquet.Value) {
	cell.IsNumber = c.spell == nil && !v.IsNull()
	switch kind := v.Kind(); {
	case v.IsNull():
		cell.Text = nil
	case c.spell != nil:
		if isInteger := kind == parquet.Int32 || kind == parquet.Int64; !isInteger || c.latestText == nil || integer(v) != c.latest {
			start := len(c.text)
			c.text = c.spell(c.text, v)
			c.latest, c.latestText = integer(v), c.text[start:]
		}
		cell.Text = c.latestText
	case kind == parquet.Double:
		cell.Number = v.Double()
	case kind == parquet.Float:
		cell.Number = float64(v.Float())
	default:
		cell.Number = float64(integer(v))
	}
}

func integer(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

const secondsPerDay = 24 * 60 * 60

func spellerOf(t parquet.Type, file *parquet.File) func([]byte, parquet.Value) []byte {
	var logical thrift.LogicalTypeValue
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value
	}
	switch logical := logical.(type) {
	case *thrift.DateType:
		return func(text []byte, v parquet.Value) []byte {
			return appendTime(text, time.Unix(integer(v)*secondsPerDay, 0).UTC())
		}
	case *thrift.TimestampType:
		perSecond, zone := ticksPerSecond(logical.Unit), time.UTC
		if logical.IsAdjustedToUTC {
			zone = zoneOf(file)
		}
		return func(text []byte, v parquet.Value) []byte {
			return appendTime(text, time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*(1e9/perSecond)).In(zone))
		}
	case *thrift.TimeType:
		perSecond := ticksPerSecond(logical.Unit)
		return func(text []byte, v parquet.Value) []byte {
			return time.Unix(0, integer(v)*(1e9/perSecond)).UTC().AppendFormat(text, "15:04:05.999")
		}
	case *thrift.DecimalType:
		return func(text []byte, v parquet.Value) []byte {
			return strconv.AppendInt(append(appendUnscaled(text, v), 'e'), -int64(logical.Scale), 10)
		}
	case *thrift.Float16Type:
		return func(text []byte, _ parquet.Value) []byte { return append(text, "16-bit float"...) }
	}
	switch t.Kind() {
	case parquet.Int96: // the timestamp of Spark and Impala: nanoseconds, then a Julian day
		return func(text []byte, v parquet.Value) []byte {
			const julian1970 = 2440588
			words := v.Int96()
			return appendTime(text, time.Unix((int64(words[2])-julian1970)*secondsPerDay, int64(words[1])<<32|int64(words[0])).UTC())
		}
	case parquet.Boolean:
		return func(text []byte, v parquet.Value) []byte { return strconv.AppendBool(text, v.Boolean()) }
	case parquet.ByteArray, parquet.FixedLenByteArray:
		return func(text []byte, v parquet.Value) []byte { return append(text, v.ByteArray()...) }
	}
	return nil
}

func ticksPerSecond(unit thrift.TimeUnit) int64 {
	switch unit.Value.(type) {
	case *thrift.MilliSeconds:
		return 1e3
	case *thrift.MicroSeconds:
		return 1e6
	}
	return 1e9
}

// appendTime leaves the zone off UTC. RFC 3339 is the layout that package time writes fastest.
func appendTime(text []byte, t time.Time) []byte {
	text = t.AppendFormat(text, time.RFC3339Nano)
	if t.Location() == time.UTC {
		return text[:len(text)-len("Z")]
	}
	return text
}

func appendUnscaled(text []byte, v parquet.Value) []byte {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return strconv.AppendInt(text, integer(v), 10)
	}
	raw := v.ByteArray()
	n := new(big.Int).SetBytes(raw)
	if len(raw) > 0 && raw[0] > math.MaxInt8 { // two's complement
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
	}
	return n.Append(text, 10)
}

// zoneOf returns the time zone that pandas or Polars noted, or UTC. Without it, midnight in Tokyo
// would fall on the day before. The name is plain text within Arrow's binary schema.
func zoneOf(file *parquet.File) *time.Location {
	encoded, _ := file.Lookup("ARROW:schema")
	schema, _ := base64.StdEncoding.DecodeString(encoded)
	pandas, _ := file.Lookup("pandas")
	for word := range strings.FieldsFuncSeq(string(schema)+" "+pandas, func(r rune) bool { return r <= '"' || r > 'z' }) {
		if offset, err := time.Parse("-07:00", word); err == nil {
			_, seconds := offset.Zone()
			return time.FixedZone("", seconds)
		}
		if region, _, found := strings.Cut(word, "/"); found && strings.Contains(regions, " "+region+" ") {
			if zone, err := time.LoadLocation(word); err == nil {
				return zone
			}
		}
	}
	return time.UTC
}

const regions = " Africa America Asia Atlantic Australia Brazil Canada Etc Europe Indian Pacific US "
