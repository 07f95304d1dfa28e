package dates

import "testing"

func FuzzStamp(f *testing.F) {
	f.Add("Jan 2, 2020 4:00 PM")
	f.Add("2020-01-02T10:00:00.5+01:00")
	f.Fuzz(func(t *testing.T, cell string) {
		if s, ok := ParseStamp([]byte(cell), CalendarDigits); ok && (s.clock < 0 || s.clock >= MillisPerDay) {
			t.Fatalf("%q is %+v", cell, s)
		}
	})
}
