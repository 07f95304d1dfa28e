package parquet

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
)

// periodsOf returns the frequency of each column of pandas periods, which are stored as bare counts.
func periodsOf(file *parquet.File) map[string]string {
	var pandas struct {
		Columns []struct {
			Name string `json:"field_name"`
			Type string `json:"numpy_type"`
		} `json:"columns"`
	}
	text, _ := file.Lookup("pandas")
	if !strings.Contains(text, "period[") || json.Unmarshal([]byte(text), &pandas) != nil {
		return nil
	}
	frequencies := map[string]string{}
	for _, c := range pandas.Columns {
		if frequency, isPeriod := strings.CutPrefix(c.Type, "period["); isPeriod {
			frequencies[c.Name] = strings.TrimSuffix(frequency, "]")
		}
	}
	return frequencies
}

// periodSpeller dates a period, counted from 1970, by its last day. It is nil for other frequencies.
func periodSpeller(frequency string) func([]byte, parquet.Value) []byte {
	var months, days, firstEnd int // a period's length, and the day of January 1970 on which period 0 ends
	switch frequency {
	case "D":
		days, firstEnd = 1, 1
	case "W-SUN":
		days, firstEnd = 7, -3
	case "M":
		months = 1
	case "Q-DEC":
		months = 3
	case "Y-DEC", "A-DEC":
		months = 12
	default:
		return nil
	}
	return func(text []byte, v parquet.Value) []byte {
		n := int(integer(v))
		return time.Date(1970, time.Month(1+months*(n+1)), firstEnd+days*n, 0, 0, 0, 0, time.UTC).AppendFormat(text, time.DateOnly)
	}
}
