package engine

import (
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/backtest/data"
)

func TestScheduleCloses(t *testing.T) {
	// An x is a scheduled close. The last depends on the predicted date of the next.
	for _, c := range []struct{ schedule, dates, want string }{
		{"week-end", "2024-03-26 2024-03-27 2024-03-28 2024-04-01 2024-04-02 2024-04-03", "x.x..."},
		{"week-end", "2024-03-26 2024-03-27 2024-03-28 2024-03-29 2024-03-30", "x...."},
		{"weekly", "2024-03-26 2024-03-27 2024-03-28", "x.."},
		{"month-end", "2024-08-28 2024-08-29 2024-08-30", "x.x"},
		{"Month-End", "2024-08-09 2024-08-16 2024-08-23", "x.."},
		{"quarter-end", "2024-01-31 2024-02-29 2024-03-28 2024-04-30", "x.x."},
		{"quarterly", "2024-01-31 2024-02-29 2024-03-28 2024-04-30", "x.x."},
		{"quarterly", "2024-01-01 2024-02-01 2024-03-01 2024-04-01", "x..x"},
		{"quarterly", "2024-03-28 2024-04-30 2024-05-31 2024-06-14", "x..."},
		{"yearly", "2023-06-30 2023-09-29 2023-12-29 2024-03-28", "x.x."},
		{"year-end", "2023-12-28T10 2023-12-28T11 2023-12-28T12 2023-12-29T10 2023-12-29T11", "x...."},
		{"2", "2024-01-31 2024-02-29", "x."},
	} {
		m := &data.Market{Assets: []string{"A"}}
		for date := range strings.FieldsSeq(c.dates) {
			at, err := time.Parse("2006-01-02T15"[:len(date)], date)
			if err != nil {
				t.Fatal(err)
			}
			m.Times = append(m.Times, at)
		}
		m.Relatives = slices.Repeat([]float64{1}, len(m.Times)-1)
		s, err := ParseSchedule(c.schedule)
		if err != nil || s.String() != strings.ToLower(c.schedule) {
			t.Fatal(s, err)
		}
		got := ""
		for _, trades := range s.closes(m, 0) {
			got += map[bool]string{true: "x", false: "."}[trades]
		}
		if got != c.want {
			t.Errorf("%s on %s: %s, want %s", c.schedule, c.dates, got, c.want)
		}
	}
}
