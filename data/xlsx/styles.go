package xlsx

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// A meaning is what a format code says that a number is. Nothing else tells a date from a number.
type meaning uint8

const (
	plain    meaning = iota
	date             // or a time of day
	month            // a date that shows only its month and year
	fraction         // shown as a percentage: 0.015 as 1.5%
	percent          // shown with a percent sign as text: 1.5 as 1.5%
)

// builtIn returns the meaning of a format that has a number and no code (ECMA-376, 18.8.30).
func builtIn(id int) meaning {
	switch {
	case id == 9 || id == 10 || id == 67 || id == 68:
		return fraction
	case id == 17:
		return month
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 45 && id <= 47, id >= 50 && id <= 58, id >= 71 && id <= 81:
		return date
	}
	return plain
}

var (
	// literal matches quoted and escaped text, padding, and colours, conditions and locales.
	literal = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]`)
	// shownPercent matches a percent sign that is only text.
	shownPercent = regexp.MustCompile(`"\s*%[^"]*"|\\%`)
)

// meaningOf reads a format code by its first section, which is for positive numbers.
func meaningOf(code string) meaning {
	tokens, _, _ := strings.Cut(strings.ToLower(literal.ReplaceAllString(code, "")), ";")
	switch {
	case strings.Contains(tokens, "%"):
		return fraction
	case strings.ContainsAny(tokens, "ymdhs") && !strings.ContainsAny(strings.ReplaceAll(tokens, "s.0", ""), "#?") &&
		!strings.HasPrefix(tokens, "0") && !strings.Contains(tokens, "general") && !strings.Contains(tokens, "standard"):
		if strings.Contains(tokens, "m") && strings.Contains(tokens, "y") && !strings.ContainsAny(tokens, "dh") {
			return month
		}
		return date
	case shownPercent.MatchString(code):
		return percent
	}
	return plain
}

// spell writes a formatted number as text: a percentage with its exact digits, or a count of days as a date and time.
func (m meaning) spell(number float64, from1904 bool) string {
	const secondsPerDay = 24 * 60 * 60
	origin, layout := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC), time.DateTime
	switch {
	case m == fraction || m == percent:
		shown := decimal.NewFromFloat(number)
		if m == fraction {
			shown = shown.Shift(2)
		}
		return strconv.FormatFloat(shown.InexactFloat64(), 'g', -1, 64) + "%"
	case number >= 0 && number < 1:
		layout = time.TimeOnly
	case from1904:
		origin = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	case number > 0 && number < 60: // the system counts 29 February 1900, which never was
		number++
	}
	return time.Unix(origin.Unix()+int64(math.Round(number*secondsPerDay)), 0).UTC().Format(layout)
}
