package data

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"
)

// A stamp is a date as one cell spells it. Which number is the day may depend on the whole column.
type stamp struct {
	clock int32    // milliseconds into the day, or the number of a period
	parts [3]int16 // year, month, day, unless the form leaves that open
	zone  int8     // quarter hours east of Greenwich, or noZone
	form  stampForm
}

const noZone = math.MinInt8

type stampForm uint8

const (
	wholeDay     stampForm = iota // 2020-01-31, 31 Jan 2020
	timeOfDay                     // 2020-01-31 16:00
	wholeMonth                    // 2020-01, dated by its last day
	wholeQuarter                  // 2020Q1
	wholeYear                     // 2020
	periodCount                   // 17
	formMask     stampForm = 7

	openOrder stampForm = 8  // 01/02/2020: the parts are as written
	shortYear stampForm = 16 // the year has two digits
)

// A numericDate says what a date that is one number counts.
type numericDate int

const (
	calendarDigits numericDate = iota // 20200131, 202001, 2020
	epochCount                        // seconds, or thousandths of those, since 1970
	serialDays                        // a spreadsheet's days since 1900
	periodNumbers
)

// parseStamp reads a date, with or without a time of day.
func parseStamp(text []byte, numeric numericDate) (s stamp, ok bool) {
	s.zone = noZone
	if len(text) >= 10 && text[4] == '-' && text[7] == '-' && (len(text) == 10 || !isDigit(text[10])) {
		year, month, day := digitsValue(text[:4]), digitsValue(text[5:7]), digitsValue(text[8:10])
		if year > 0 && month > 0 && day > 0 {
			s.parts = [3]int16{int16(year), int16(month), int16(day)}
			return s, s.readClock(text[10:]) && s.plausible()
		}
	}
	if len(bytes.Trim(text, "0123456789")) <= 1 || numeric == epochCount {
		if value, err := strconv.ParseFloat(strings.Replace(string(text), ",", ".", 1), 64); err == nil {
			return numericStamp(value, numeric)
		}
	}
	date, clock := text, text[:0]
	if colon := bytes.IndexByte(text, ':'); colon > 0 {
		date = bytes.TrimRight(text[:colon], "0123456789")
		clock = text[len(date):]
	} else if len(text) >= 13 && digitsValue(text[:8]) > 0 && !isDigit(text[8]) {
		date, clock = text[:8], text[9:]
	}
	return s, s.readDate(date) && s.readClock(clock) && s.plausible()
}

// digitsValue returns the number that up to nine digits spell, or -1.
func digitsValue(text []byte) int {
	value := 0
	for _, b := range text {
		if !isDigit(b) {
			return -1
		}
		value = 10*value + int(b-'0')
	}
	if len(text) == 0 || len(text) > 9 {
		return -1
	}
	return value
}

func numericStamp(value float64, numeric numericDate) (s stamp, ok bool) {
	s.zone = noZone
	switch numeric {
	case periodNumbers:
		s.clock, s.form = int32(value), periodCount
		return s, value >= 0 && value == float64(s.clock)
	case calendarDigits:
		return s, value < 1e8 && value == math.Trunc(value) && s.readCompact(int(value)) && s.plausible()
	case serialDays:
		const daysTo1970 = 25569
		value = math.Round((value-daysTo1970)*secondsPerDay) * 1000
	case epochCount:
		// The size tells the unit for any time after 1973, and some vendors change unit midway.
		switch size := math.Abs(value); {
		case size < 1e11:
			value = math.Round(value * 1000)
		case size >= 1e17:
			value = math.Round(value/1e3) / 1e3
		case size >= 1e14:
			value /= 1e3
		}
	}
	if !(math.Abs(value) < 2.5e14) {
		return s, false
	}
	t := time.UnixMilli(int64(value)).UTC()
	year, month, day := t.Date()
	s.parts = [3]int16{int16(year), int16(month), int16(day)}
	if s.clock = int32(t.UnixMilli() - dayNumber(t)*millisPerDay); s.clock != 0 {
		s.form = timeOfDay
	}
	return s, s.plausible()
}

// readCompact reads yyyymmdd, yyyymm or yyyy.
func (s *stamp) readCompact(digits int) bool {
	switch {
	case digits >= 1e7:
		s.parts = [3]int16{int16(digits / 1e4), int16(digits / 100 % 100), int16(digits % 100)}
	case digits >= 1e5 && digits < 1e6:
		s.parts, s.form = [3]int16{int16(digits / 100), int16(digits % 100), 1}, wholeMonth
	case digits >= 1e3 && digits < 1e4:
		s.parts, s.form = [3]int16{int16(digits), 12, 1}, wholeYear
	default:
		return false
	}
	return true
}

// readDate reads up to three numbers, with a month's name or a quarter, among any punctuation.
func (s *stamp) readDate(text []byte) bool {
	var numbers, widths [3]int
	count, month, quarter := 0, 0, false
	for i := 0; i < len(text); {
		start := i
		switch {
		case isDigit(text[i]):
			for i < len(text) && isDigit(text[i]) {
				i++
			}
			if count == 3 || i-start > 8 {
				return false
			}
			numbers[count], widths[count] = digitsValue(text[start:i]), i-start
			count++
		case isLetter(text[i]) || text[i] >= 0x80:
			for i < len(text) && (isLetter(text[i]) || text[i] >= 0x80) {
				i++
			}
			name := strings.ToLower(decoded(text[start:i]))
			if named := monthNamed(name); named > 0 && month == 0 {
				month = named
			} else if quarter = quarter || name == "q"; name != "q" && !isDateFiller(name) {
				return false
			}
		case strings.IndexByte(" -/.,_'", text[i]) < 0:
			return false
		default:
			i++
		}
	}
	if count == 1 && widths[0] == 8 && month == 0 {
		return s.readCompact(numbers[0])
	}
	for _, width := range widths {
		if width == 3 || width > 4 {
			return false
		}
	}
	a, b, c := int16(numbers[0]), int16(numbers[1]), int16(numbers[2])
	if count == 2 && widths[0] == 4 {
		a, b, widths[1] = b, a, 4
	}
	switch {
	case count == 3 && month == 0:
		if s.parts = [3]int16{a, b, c}; widths[0] != 4 {
			s.form = openOrder
		}
	case count == 2 && month > 0:
		s.parts = [3]int16{b, int16(month), a}
	case count == 1 && month > 0:
		s.parts, s.form = [3]int16{a, int16(month), 1}, wholeMonth
	case count == 2 && quarter && widths[1] == 4:
		s.parts, s.form = [3]int16{b, 3 * a, 1}, wholeQuarter
	case count == 2 && widths[1] == 4 && (len(text) == 7 || bytes.IndexByte(text, '.') < 0):
		s.parts, s.form = [3]int16{b, a, 1}, wholeMonth
	default:
		return false
	}
	if widths[0] != 4 && widths[count-1] != 4 {
		s.form |= shortYear
		return widths[count-1] == 2
	}
	return true
}

// monthNamed knows English names, and their usual short forms in other western European languages.
func monthNamed(name string) int {
	for i, names := range [...]string{
		" jan january janv januar ene gen ", " feb february févr februar fev ", " mar march mars mär märz mrz ",
		" apr april avr abr ", " may mai mag mei ", " jun june juin juni giu ", " jul july juil juli lug ",
		" aug august août ago ", " sep sept september set ", " oct october okt oktober ott out ",
		" nov november ", " dec december déc dez dezember dic ",
	} {
		if at := strings.Index(names, name); at > 0 && names[at-1] == ' ' && names[at+len(name)] == ' ' {
			return i + 1
		}
	}
	return 0
}

func isDateFiller(word string) bool {
	switch word {
	case "t", "m", "st", "nd", "rd", "th", "of", "at", "de", "年", "月", "日", "",
		"mon", "tue", "tues", "wed", "thu", "thur", "thurs", "fri", "sat", "sun",
		"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday":
		return true
	}
	return false
}

// readClock reads a time of day such as 16:00, 160000, 4:00:00.5 PM or T16:00:00-05:00, or nothing.
func (s *stamp) readClock(text []byte) bool {
	if len(text) == 0 {
		return true
	}
	text = bytes.TrimLeft(text, " T_,")
	clock, rest := cutWhile(text, "0123456789:")
	hour, minute, second, ok := splitClock(clock)
	milli := 0
	if len(rest) > 0 && (rest[0] == '.' || rest[0] == ',') {
		var fraction []byte
		fraction, rest = cutWhile(rest[1:], "0123456789")
		for i := range 3 {
			if milli *= 10; i < len(fraction) {
				milli += int(fraction[i] - '0')
			}
		}
	}
	rest = trim(rest)
	if len(rest) >= 2 && rest[1]|0x20 == 'm' && (rest[0]|0x20 == 'a' || rest[0]|0x20 == 'p') {
		if hour %= 12; rest[0]|0x20 == 'p' {
			hour += 12
		}
		rest = trim(rest[2:])
	}
	s.clock = int32(((hour*60+minute)*60+second)*1000 + milli)
	if s.form&formMask == wholeDay {
		s.form |= timeOfDay
	}
	return ok && s.readZone(rest)
}

func cutWhile(text []byte, set string) (before, after []byte) {
	after = bytes.TrimLeft(text, set)
	return text[:len(text)-len(after)], after
}

// splitClock reads h, hh, hhmm, hhmmss, h:mm or h:mm:ss.
func splitClock(text []byte) (hour, minute, second int, ok bool) {
	var parts [3]int
	for i := range parts {
		width := min(len(text), 2)
		if colon := bytes.IndexByte(text, ':'); colon == 1 || colon < 0 && len(text)%2 == 1 {
			width = 1
		}
		parts[i], text = digitsValue(text[:width]), bytes.TrimPrefix(text[width:], []byte(":"))
		if len(text) == 0 {
			break
		}
	}
	ok = len(text) == 0 && min(parts[0], parts[1], parts[2]) >= 0 && parts[0] < 24 && max(parts[1], parts[2]) < 60
	return parts[0], parts[1], parts[2], ok
}

// readZone reads Z, UTC or an offset. Another zone's name, such as EST, leaves the clock as it is.
func (s *stamp) readZone(text []byte) bool {
	name, offset := cutWhile(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	if n := string(name); n == "Z" || n == "UTC" || n == "GMT" {
		s.zone = 0
	}
	if len(offset) == 0 {
		return len(name) <= 5
	}
	clock, rest := cutWhile(offset[1:], "0123456789:")
	hour, minute, _, ok := splitClock(clock)
	if s.zone = int8((hour*60 + minute) / 15); offset[0] == '-' {
		s.zone = -s.zone
	}
	return ok && (offset[0] == '-' || offset[0] == '+') && (len(rest) == 0 || rest[0] == ' ' || rest[0] == '[')
}

// plausible reports whether the stamp is a date in some order.
func (s *stamp) plausible() bool {
	if s.form&openOrder == 0 {
		return s.fits(YMD)
	}
	return s.fits(DMY) || s.fits(MDY) || s.fits(YMD)
}

func (s *stamp) fits(order DateOrder) bool {
	year, month, day := s.date(order)
	if s.form&shortYear == 0 && year < 1000 {
		return false
	}
	return month >= 1 && month <= 12 && day >= 1 && (day <= 28 || day <= daysIn(year, month))
}

// date returns the parts in the given order, if the stamp leaves that open.
func (s *stamp) date(order DateOrder) (year, month, day int) {
	a, b, c := int(s.parts[0]), int(s.parts[1]), int(s.parts[2])
	switch {
	case s.form&openOrder == 0 || order == YMD:
		return a, b, c
	case order == DMY:
		return c, b, a
	}
	return c, a, b
}

func daysIn(year, month int) int {
	return time.Date(year, time.Month(month)+1, 0, 0, 0, 0, 0, time.UTC).Day()
}
