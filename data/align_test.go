package data

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"
)

// closes writes a file of 24 closes, each twice the last.
func closes(when func(i int) time.Time) string {
	var text strings.Builder
	text.WriteString("Date,Close\n")
	for i := range 24 {
		fmt.Fprintf(&text, "%s,%d\n", when(i).UTC().Format(time.RFC3339), 10<<i)
	}
	return text.String()
}

func TestCalendarsAlign(t *testing.T) {
	day := func(month, day int) time.Time { return time.Date(2020, time.Month(month), day, 0, 0, 0, 0, time.UTC) }
	ends := func(months int) func(int) time.Time {
		return func(i int) time.Time { return day(1+months*(i+1), 0) }
	}
	businessEnds := func(months int) func(int) time.Time {
		return func(i int) time.Time {
			end := ends(months)(i)
			return end.AddDate(0, 0, -[7]int{time.Saturday: 1, time.Sunday: 2}[end.Weekday()])
		}
	}
	weekly := func(first int) func(int) time.Time { return func(i int) time.Time { return day(1, first+7*i) } }
	weekdays := func(hour time.Duration) func(int) time.Time {
		return func(i int) time.Time { return day(1, 6+i/5*7+i%5).Add(hour * time.Hour) }
	}
	for name, c := range map[string]struct {
		a, b    func(int) time.Time
		perYear float64 // 0 for an error
	}{
		"months":            {ends(1), businessEnds(1), 12},
		"quarters":          {ends(3), businessEnds(3), 4},
		"years":             {ends(12), businessEnds(12), 1},
		"Thursday, Friday":  {weekly(9), weekly(10), 52},
		"Tokyo in UTC":      {weekdays(-9), weekdays(5), 252},
		"first and last":    {ends(1), func(i int) time.Time { return day(1+i, 1) }, 0},
		"Monday and Friday": {weekly(6), weekly(10), 0},
	} {
		m, _, err := Load(context.Background(), []string{writeFiles(t, "A.csv", closes(c.a), "B.csv", closes(c.b))}, Options{})
		if c.perYear == 0 {
			wantError(t, err, "date it differently")
		} else if err != nil || m.PeriodsPerYear != c.perYear || brief(m) != "[A B] ["+strings.Repeat("2 ", 45)+"2]" {
			t.Error(name, m, err)
		}
	}
}
