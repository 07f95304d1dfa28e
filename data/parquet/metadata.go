package parquet

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"strings"
	"time"
	_ "time/tzdata" // so that a file gives the same dates on every system

	"github.com/parquet-go/parquet-go"

	"example.com/backtest/data/format"
)

// A note is what pandas and Arrow record about a column beyond Parquet's own schema.
type note struct {
	isIndex bool
	// zone is that of timestamps, without which midnight in Tokyo would fall on the day before.
	zone string
	// period is the frequency of pandas' periods, which are stored as bare counts.
	period string
}

// notesOf returns the notes by column.
func notesOf(file *parquet.File) map[string]note {
	var pandas struct {
		Index   []json.RawMessage `json:"index_columns"` // names, and ranges that are not stored
		Columns []struct {
			Name     string `json:"field_name"`
			Type     string `json:"numpy_type"`
			Metadata struct{ Timezone string }
		}
	}
	text, _ := file.Lookup("pandas")
	_ = json.Unmarshal([]byte(text), &pandas) // other writers leave none
	notes := map[string]note{}
	for _, c := range pandas.Columns {
		n := note{zone: c.Metadata.Timezone}
		if frequency, isPeriod := strings.CutPrefix(c.Type, "period["); isPeriod {
			n.period = strings.TrimSuffix(frequency, "]")
		}
		notes[c.Name] = n
	}
	for _, entry := range pandas.Index {
		if name := ""; json.Unmarshal(entry, &name) == nil {
			n := notes[name]
			n.isIndex = true
			notes[name] = n
		}
	}
	for name, zone := range arrowZones(file) {
		n := notes[name]
		n.zone = cmp.Or(zone, n.zone)
		notes[name] = n
	}
	return notes
}

func (n note) location() (*time.Location, error) {
	if offset, err := time.Parse("-07:00", strings.TrimPrefix(n.zone, "UTC")); err == nil {
		_, seconds := offset.Zone()
		return time.FixedZone("", seconds), nil
	}
	zone, err := time.LoadLocation(n.zone)
	if err != nil || zone == time.Local {
		return nil, format.Refuse("has times in the unknown zone %q; save them in a zone such as America/New_York, or as dates", n.zone)
	}
	return zone, nil
}

// arrowZones returns the zone of each column of timestamps in Arrow's schema, which is a FlatBuffer
// laid out by Arrow's Message.fbs and Schema.fbs. It panics if that is damaged.
func arrowZones(file *parquet.File) map[string]string {
	const (
		messageHeader, schemaFields         = 2, 1
		fieldName, fieldKind, fieldType     = 0, 2, 3
		timestampKind, timestampZone, frame = 10, 1, 4
	)
	encoded, _ := file.Lookup("ARROW:schema")
	message, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(message) == 0 {
		return nil
	}
	b := flatBuffer(strings.TrimPrefix(string(message), "\xff\xff\xff\xff")[frame:])
	fields, zones := b.child(b.child(b.follow(0), messageHeader), schemaFields), map[string]string{}
	for i := 0; fields > 0 && i < b.word(fields); i++ {
		field := b.follow(fields + 4 + 4*i)
		if kind := b.slot(field, fieldKind); kind > 0 && b[kind] == timestampKind {
			zones[b.text(b.child(field, fieldName))] = b.text(b.child(b.child(field, fieldType), timestampZone))
		}
	}
	return zones
}

// A flatBuffer's methods take and return positions in it, with 0 for what is absent.
type flatBuffer []byte

func (b flatBuffer) word(at int) int   { return int(int32(binary.LittleEndian.Uint32(b[at:]))) }
func (b flatBuffer) follow(at int) int { return at + b.word(at) }

func (b flatBuffer) slot(table, field int) int {
	offsets := b[table-b.word(table):]
	if at := 4 + 2*field; at < int(binary.LittleEndian.Uint16(offsets)) && binary.LittleEndian.Uint16(offsets[at:]) > 0 {
		return table + int(binary.LittleEndian.Uint16(offsets[at:]))
	}
	return 0
}

func (b flatBuffer) child(table, field int) int {
	if at := b.slot(table, field); at > 0 {
		return b.follow(at)
	}
	return 0
}

func (b flatBuffer) text(at int) string {
	if at == 0 {
		return ""
	}
	return string(b[at+4:][:b.word(at)])
}
