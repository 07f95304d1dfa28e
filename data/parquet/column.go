package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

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

// columnsOf leaves out lists, and puts the columns of pandas' index first, as its CSV files do. It
// returns how many those are.
func columnsOf(file *parquet.File) (columns []*column, keys int, err error) {
	notes := notesOf(file)
	var index, others []*column
	for _, leaf := range file.Root().Columns() {
		if !leaf.Leaf() || leaf.MaxRepetitionLevel() > 0 {
			continue
		}
		c, n := &column{name: leaf.Name(), index: leaf.Index()}, notes[leaf.Name()]
		zone, err := n.location()
		if err != nil {
			return nil, 0, err
		}
		c.spell = spellerOf(leaf.Type(), zone)
		if n.period != "" {
			c.spell = periodSpeller(n.period)
			if c.spell == nil {
				return nil, 0, format.Refuse("has pandas periods of frequency %q; save them with to_timestamp()", n.period)
			}
		}
		if strings.HasPrefix(c.name, "__index_level_") || c.name == "__null_dask_index__" {
			c.name, n.isIndex = "", true
		}
		if n.isIndex {
			index = append(index, c)
		} else {
			others = append(others, c)
		}
	}
	return append(index, others...), len(index), nil
}

// read visits the next cells, as many as there is room for in values. Their text lasts until the next call.
func (c *column) read(values []parquet.Value, visit func(*format.Cell) error) error {
	var cell format.Cell
	for c.text, c.latestText = c.text[:0], nil; len(values) > 0; {
		n, err := c.values.ReadValues(values)
		if errors.Is(err, io.EOF) && n == 0 {
			return fmt.Errorf("column %q ends early", c.name)
		} else if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		for _, value := range values[:n] {
			c.convert(&cell, value)
			if err := visit(&cell); err != nil {
				return err
			}
		}
		values = values[n:]
	}
	return nil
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

func spellerOf(t parquet.Type, zone *time.Location) func([]byte, parquet.Value) []byte {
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
		perSecond := ticksPerSecond(logical.Unit)
		if !logical.IsAdjustedToUTC {
			zone = time.UTC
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
	case *thrift.IntType:
		if !logical.IsSigned && logical.BitWidth == 32 {
			return func(text []byte, v parquet.Value) []byte { return strconv.AppendUint(text, uint64(v.Uint32()), 10) }
		}
	case *thrift.Float16Type:
		return func(text []byte, v parquet.Value) []byte {
			return strconv.AppendFloat(text, halfToFloat(binary.LittleEndian.Uint16(v.ByteArray())), 'e', 16, 64)
		}
	}
	switch t.Kind() {
	case parquet.Int96: // the timestamp of Spark and Impala: nanoseconds, then a Julian day
		return func(text []byte, v parquet.Value) []byte {
			const julian1970 = 2440588
			words := v.Int96()
			return appendTime(text, time.Unix((int64(words[2])-julian1970)*secondsPerDay, int64(words[1])<<32|int64(words[0])).In(zone))
		}
	case parquet.Boolean:
		return func(text []byte, v parquet.Value) []byte { return strconv.AppendBool(text, v.Boolean()) }
	case parquet.ByteArray, parquet.FixedLenByteArray:
		return func(text []byte, v parquet.Value) []byte { return append(text, v.ByteArray()...) }
	}
	return nil
}

// halfToFloat decodes IEEE 754's binary16: a sign, five bits of exponent and ten of fraction.
func halfToFloat(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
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
