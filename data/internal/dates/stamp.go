// Package dates reads dates and times, and works out the calendar that a series of them follows.
package dates

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"example.com/backtest/data/internal/cells"
)

// A Stamp is a date as one cell spells it. Which number is the day may depend on the whole column.
type Stamp struct {
	clock int32    // milliseconds into the day, or the number of a period
	Parts [3]int16 // year, month, day, unless the form leaves that open
	zone  int8     // quarter hours east of Greenwich, or noZone
	Form  StampForm
}

// NoZone is the zone of a time that names none.
const NoZone = math.MinInt8

// StampForm says how much time a stamp covers, and what it leaves open.
type StampForm uint8

// The forms.
const (
	WholeDay     StampForm = iota // 2020-01-31, 31 Jan 2020
	TimeOfDay                     // 2020-01-31 16:00
	WholeMonth                    // 2020-01, dated by its last day
	WholeQuarter                  // 2020Q1
	WholeYear                     // 2020
	PeriodCount                   // 17
	FormMask     StampForm = 7

	OpenOrder StampForm = 8  // 01/02/2020: the parts are as written
	ShortYear StampForm = 16 // the year has two digits
)

// A NumericDate says what a date that is one number counts.
type NumericDate int

// The numeric dates.
const (
	CalendarDigits NumericDate = iota // 20200131, 202001, 2020
	EpochCount                        // seconds, or thousandths of those, since 1970
	SerialDays                        // a spreadsheet's days since 1900
	MatlabDays                        // since the year 0
	SixDigits                         // 200131, or its parts in another order
	PointMonths                       // 2020.01, and 2020.1 for October
	PeriodNumbers
)

// daysTo1970 holds what each count of days gives 1 January 1970.
var daysTo1970 = [...]float64{SerialDays: 25569, MatlabDays: 719529}

// DayOf returns the time of a count of days.
func DayOf(count float64, numeric NumericDate) time.Time {
	return time.Unix(int64(unixSeconds(count, numeric)), 0).UTC()
}

// unixSeconds returns a count of days as whole seconds from 1970.
func unixSeconds(count float64, numeric NumericDate) float64 {
	return math.Round((count - daysTo1970[numeric]) * secondsPerDay)
}

// ParseStamp reads a date, with or without a time of day.
func ParseStamp(text []byte, numeric NumericDate) (s Stamp, ok bool) {
	s.zone = NoZone
	if len(text) == 21 && text[10] == '/' { // an interval, as pandas writes a week, is dated by its end
		text = text[11:]
	}
	if len(text) >= 10 && text[4] == '-' && text[7] == '-' && (len(text) == 10 || !cells.IsDigit(text[10])) {
		year, month, day := DigitsValue(text[:4]), DigitsValue(text[5:7]), DigitsValue(text[8:10])
		if year > 0 && month > 0 && day > 0 {
			s.Parts = [3]int16{int16(year), int16(month), int16(day)}
			return s, s.ReadClock(text[10:]) && s.Plausible()
		}
	}
	if len(bytes.Trim(text, "0123456789")) <= 1 || numeric == EpochCount {
		if value, err := strconv.ParseFloat(strings.Replace(string(text), ",", ".", 1), 64); err == nil {
			return NumericStamp(value, numeric)
		}
	}
	date, clock := text, text[:0]
	if colon := bytes.IndexByte(text, ':'); colon > 0 {
		date = bytes.TrimRight(text[:colon], "0123456789")
		clock = text[len(date):]
	} else if len(text) >= 13 && DigitsValue(text[:8]) > 0 && !cells.IsDigit(text[8]) {
		date, clock = text[:8], text[9:]
	}
	return s, s.readDate(date) && s.ReadClock(clock) && s.Plausible()
}

// DigitsValue returns the number that up to nine digits spell, or -1.
func DigitsValue(text []byte) int {
	value := 0
	for _, b := range text {
		if !cells.IsDigit(b) {
			return -1
		}
		value = 10*value + int(b-'0')
	}
	if len(text) == 0 || len(text) > 9 {
		return -1
	}
	return value
}

// NumericStamp reads a date that is one number.
func NumericStamp(value float64, numeric NumericDate) (s Stamp, ok bool) {
	s.zone = NoZone
	switch numeric {
	case PeriodNumbers:
		s.clock, s.Form = int32(value), PeriodCount
		return s, value >= 0 && value == float64(s.clock)
	case CalendarDigits:
		return s, value < 1e8 && value == math.Trunc(value) && s.readCompact(int(value)) && s.Plausible()
	case SixDigits:
		digits := int(value)
		s.Parts, s.Form = [3]int16{int16(digits / 1e4), int16(digits / 100 % 100), int16(digits % 100)}, OpenOrder|ShortYear
		return s, value >= 0 && value < 1e6 && value == float64(digits) && s.Plausible()
	case PointMonths:
		digits := math.Round(100 * value)
		return s, digits >= 1e5 && digits < 1e6 && math.Abs(100*value-digits) < 1e-6 && s.readCompact(int(digits)) && s.Plausible()
	case SerialDays, MatlabDays:
		value = unixSeconds(value, numeric) * 1000
	case EpochCount:
		value = EpochMillis(value)
	}
	if !(math.Abs(value) < 2.5e14) {
		return s, false
	}
	t := time.UnixMilli(int64(value)).UTC()
	year, month, day := t.Date()
	s.Parts = [3]int16{int16(year), int16(month), int16(day)}
	s.clock = int32(t.UnixMilli() - DayNumber(t)*MillisPerDay)
	if s.clock != 0 {
		s.Form = TimeOfDay
	}
	return s, s.Plausible()
}

// EpochMillis converts a count since 1970 to milliseconds. Its size tells its unit for any time after 1973.
func EpochMillis(count float64) float64 {
	switch size := math.Abs(count); {
	case size < 1e11:
		return math.Round(count * 1000)
	case size >= 1e17:
		return math.Round(count/1e3) / 1e3
	case size >= 1e14:
		return count / 1e3
	}
	return count
}

// readCompact reads yyyymmdd, yyyymm or yyyy.
func (s *Stamp) readCompact(digits int) bool {
	switch {
	case digits >= 1e7:
		s.Parts = [3]int16{int16(digits / 1e4), int16(digits / 100 % 100), int16(digits % 100)}
	case digits >= 1e5 && digits < 1e6:
		s.Parts, s.Form = [3]int16{int16(digits / 100), int16(digits % 100), 1}, WholeMonth
	case digits >= 1e3 && digits < 1e4:
		s.Parts, s.Form = [3]int16{int16(digits), 12, 1}, WholeYear
	default:
		return false
	}
	return true
}

// readDate reads up to three numbers, with a month's name or a quarter, among any punctuation.
func (s *Stamp) readDate(text []byte) bool {
	var numbers, widths [3]int
	count, month, quarter := 0, 0, false
	for i := 0; i < len(text); {
		start := i
		switch {
		case cells.IsDigit(text[i]):
			for i < len(text) && cells.IsDigit(text[i]) {
				i++
			}
			if count == 3 || i-start > 8 {
				return false
			}
			numbers[count], widths[count] = DigitsValue(text[start:i]), i-start
			count++
		case cells.IsLetter(text[i]) || text[i] >= 0x80:
			for i < len(text) && (cells.IsLetter(text[i]) || text[i] >= 0x80) {
				i++
			}
			name := strings.ToLower(cells.Decoded(text[start:i]))
			if named := MonthNamed(name); named > 0 && month == 0 {
				month = named
			} else if name == "q" {
				quarter = true
			} else if !isDateFiller(name) {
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
		s.Parts = [3]int16{a, b, c}
		if widths[0] != 4 {
			s.Form = OpenOrder
		}
	case count == 2 && month > 0:
		s.Parts = [3]int16{b, int16(month), a}
	case count == 1 && month > 0:
		s.Parts, s.Form = [3]int16{a, int16(month), 1}, WholeMonth
	case count == 2 && quarter && widths[1] == 4:
		s.Parts, s.Form = [3]int16{b, 3 * a, 1}, WholeQuarter
	case count == 2 && widths[1] == 4 && (len(text) == 7 || bytes.IndexByte(text, '.') < 0):
		s.Parts, s.Form = [3]int16{b, a, 1}, WholeMonth
	default:
		return false
	}
	if widths[0] != 4 && widths[count-1] != 4 {
		s.Form |= ShortYear
		return widths[count-1] == 2
	}
	return true
}

// MonthNamed knows English names, and their usual short forms in other western European languages.
func MonthNamed(name string) int {
	for i, names := range [...]string{
		" jan january janv januar ene gen ", " feb february févr februar fev ", " mar march mars mär märz mrz ",
		" apr april avr abr ", " may mai mag mei ", " jun june juin juni giu ", " jul july juil juli lug ",
		" aug august août ago ", " sep sept september set ", " oct october okt oktober ott out ",
		" nov november ", " dec december déc dez dezember dic ",
	} {
		if strings.Contains(names, " "+name+" ") && !strings.Contains(name, " ") {
			return i + 1
		}
	}
	return 0
}

func isDateFiller(word string) bool {
	switch word {
	case "t", "m", "x", "st", "nd", "rd", "th", "of", "at", "de", "年", "月", "日", "",
		"mon", "tue", "tues", "wed", "thu", "thur", "thurs", "fri", "sat", "sun",
		"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday":
		return true
	}
	return false
}

// ReadClock reads a time of day such as 16:00, 160000, 4:00:00.5 PM or T16:00:00-05:00, or nothing.
func (s *Stamp) ReadClock(text []byte) bool {
	if len(text) == 0 {
		return true
	}
	for len(text) > 0 && (text[0] == ' ' || text[0] == 'T' || text[0] == '_' || text[0] == ',') {
		text = text[1:]
	}
	clock, rest := cutWhile(text, '0', ':')
	hour, minute, second, ok := splitClock(clock)
	milli := 0
	if len(rest) > 0 && (rest[0] == '.' || rest[0] == ',') {
		var fraction []byte
		fraction, rest = cutWhile(rest[1:], '0', '9')
		for i := range 3 {
			milli *= 10
			if i < len(fraction) {
				milli += int(fraction[i] - '0')
			}
		}
	}
	rest = cells.Trim(rest)
	if len(rest) >= 2 && rest[1]|0x20 == 'm' && (rest[0]|0x20 == 'a' || rest[0]|0x20 == 'p') {
		hour %= 12
		if rest[0]|0x20 == 'p' {
			hour += 12
		}
		rest = cells.Trim(rest[2:])
	}
	s.clock = int32(((hour*60+minute)*60+second)*1000 + milli)
	if s.Form&FormMask == WholeDay {
		s.Form |= TimeOfDay
	}
	return ok && s.readZone(rest)
}

// cutWhile cuts a text before its first byte outside least..most. A colon comes right after the digits.
func cutWhile(text []byte, least, most byte) (before, after []byte) {
	end := 0
	for end < len(text) && text[end] >= least && text[end] <= most {
		end++
	}
	return text[:end], text[end:]
}

// splitClock reads h, hh, hhmm, hhmmss, h:mm or h:mm:ss.
func splitClock(text []byte) (hour, minute, second int, ok bool) {
	var parts [3]int
	for i := range parts {
		width := min(len(text), 2)
		if colon := bytes.IndexByte(text, ':'); colon == 1 || colon < 0 && len(text)%2 == 1 {
			width = 1
		}
		parts[i], text = DigitsValue(text[:width]), bytes.TrimPrefix(text[width:], []byte(":"))
		if len(text) == 0 {
			break
		}
	}
	ok = len(text) == 0 && min(parts[0], parts[1], parts[2]) >= 0 && parts[0] < 24 && max(parts[1], parts[2]) < 60
	return parts[0], parts[1], parts[2], ok
}

// readZone reads Z, UTC or an offset. Another zone's name, such as EST, leaves the clock as it is.
func (s *Stamp) readZone(text []byte) bool {
	name, offset := cutWhile(text, 'A', 'Z')
	if n := string(name); n == "Z" || n == "UTC" || n == "GMT" {
		s.zone = 0
	}
	if len(offset) == 0 {
		return len(name) <= 5
	}
	clock, rest := cutWhile(offset[1:], '0', ':')
	hour, minute, _, ok := splitClock(clock)
	s.zone = int8((hour*60 + minute) / 15)
	if offset[0] == '-' {
		s.zone = -s.zone
	}
	return ok && (offset[0] == '-' || offset[0] == '+') && (len(rest) == 0 || rest[0] == ' ' || rest[0] == '[')
}

// Plausible reports whether the stamp is a date in some order.
func (s *Stamp) Plausible() bool {
	if s.Form&OpenOrder == 0 {
		return s.fits(YMD)
	}
	return s.fits(DMY) || s.fits(MDY) || s.fits(YMD)
}

func (s *Stamp) fits(order Order) bool {
	year, month, day := s.date(order)
	if s.Form&ShortYear == 0 && year < 1000 {
		return false
	}
	return month >= 1 && month <= 12 && day >= 1 && (day <= 28 || day <= daysIn(year, month))
}

// date returns the parts in the given order, if the stamp leaves that open.
func (s *Stamp) date(order Order) (year, month, day int) {
	a, b, c := int(s.Parts[0]), int(s.Parts[1]), int(s.Parts[2])
	switch {
	case s.Form&OpenOrder == 0 || order == YMD:
		return a, b, c
	case order == DMY:
		return c, b, a
	}
	return c, a, b
}

func daysIn(year, month int) int {
	return time.Date(year, time.Month(month)+1, 0, 0, 0, 0, 0, time.UTC).Day()
}

// ErrNotDate is worded to follow the text of a cell.
var ErrNotDate = errors.New("is not a date like the others; correct the cell, or write dates as 2020-01-31")

// DatePart reads a day or a month, which pandas may have written as 1.0.
func DatePart(text []byte, most int) (int16, error) {
	value := DigitsValue(bytes.TrimSuffix(text, []byte(".0")))
	if value < 0 && most == 12 {
		value = MonthNamed(strings.ToLower(string(text)))
	}
	if value < 1 || value > most {
		return 0, ErrNotDate
	}
	return int16(value), nil
}
