package dates

import (
	"testing"
	"time"
)

func FuzzStamp(f *testing.F) {
	f.Add("Jan 2, 2020 4:00 PM")
	f.Add("2020-01-02T10:00:00.5+01:00")
	f.Fuzz(func(t *testing.T, cell string) {
		if s, ok := ParseStamp([]byte(cell), CalendarDigits); ok && (s.clock < 0 || s.clock >= MillisPerDay) {
			t.Fatalf("%q is %+v", cell, s)
		}
	})
}

func TestDaysSince1970(t *testing.T) {
	for year := 1; year < 2500; year++ {
		for month := 1; month <= 13; month++ {
			for _, day := range []int{0, 1, 28} {
				want := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay
				if got := daysSince1970(year, month, day); int64(got) != want {
					t.Fatalf("%d-%d-%d is day %d, want %d", year, month, day, got, want)
				}
			}
		}
	}
}
