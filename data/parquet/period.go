package parquet

import (
	"time"

	"github.com/parquet-go/parquet-go"
)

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
