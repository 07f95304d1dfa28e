package data

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Decimal is a decimal mark.
type Decimal int

// The decimal marks.
const (
	AutoDecimal Decimal = iota
	Point
	Comma
)

var decimalNames = []string{"auto", "point", "comma"}

// String returns the spelling that [ParseDecimal] reads.
func (d Decimal) String() string { return decimalNames[d] }

// ParseDecimal reads a value of --decimal.
func ParseDecimal(name string) (Decimal, error) {
	return parseChoice[Decimal]("--decimal", name, decimalNames)
}

// symbol returns the mark's character, and for AutoDecimal one that no number holds.
func (d Decimal) symbol() byte { return "\xff.,"[d] }

func (d Decimal) other() Decimal { return Point + Comma - d }

func markOf(symbol byte) Decimal {
	if symbol == ',' {
		return Comma
	}
	return Point
}

// A number is what a cell holds.
type number struct {
	value   float64 // NaN if missing
	percent bool
	// proves is the only decimal mark under which the cell makes sense, if there is just one.
	proves Decimal
	// assumes is the mark of a cell such as 1,234, which was read as a decimal but may be thousands.
	assumes Decimal
}

var (
	errNotNumber = errors.New("is not a number; correct the cell, or empty it if the value is missing")
	errInfinite  = errors.New("is infinite or too large; correct the cell, or empty it if the value is missing")
	errOpenMark  = errors.New("can be a decimal or thousands; give --decimal point or --decimal comma")
	errOtherMark = errors.New("has another decimal mark than the rest; correct the cell or give --decimal")
)

// A numberParser reads numbers as people write them.
type numberParser struct {
	mark Decimal
	// plain is the latest number with a decimal point, and without grouping, currency or percent sign.
	plain []byte
}

func (p *numberParser) parse(cell []byte) (n number, err error) {
	p.plain = p.plain[:0]
	start := bytes.IndexFunc(cell, func(r rune) bool { return r >= '0' && r <= '9' })
	if start < 0 {
		return number{value: math.NaN()}, wordError(cell)
	}
	if start > 0 && (cell[start-1] == '.' || cell[start-1] == ',') {
		start--
	}
	end := len(cell)
	for !isDigit(cell[end-1]) {
		end--
	}
	negative, ok := false, true
	if start > 0 || end < len(cell) {
		negative, n.percent, ok = readAffixes(decoded(cell[:start]), decoded(cell[end:]))
	}
	if negative {
		p.plain = append(p.plain, '-')
	}
	digits, exponent := cell[start:end], cell[end:end]
	for i, b := range digits {
		if b|0x20 == 'e' {
			digits, exponent = digits[:i], digits[i:]
			break
		}
	}
	if !ok || !p.appendDigits(digits, len(exponent) > 0, &n) || bytes.IndexByte(exponent, '_') >= 0 {
		return n, errNotNumber
	}
	p.plain = append(p.plain, exponent...)
	n.value, err = strconv.ParseFloat(string(p.plain), 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return n, errInfinite
	case err != nil:
		return n, errNotNumber
	case n.proves != AutoDecimal && n.proves == p.mark.other():
		return n, errOtherMark
	}
	return n, nil
}

// wordError is nil for the usual ways to say that a value is missing.
func wordError(cell []byte) error {
	if len(cell) == 0 {
		return nil
	}
	switch strings.TrimLeft(strings.ToLower(decoded(cell)), "$€£¥ ") {
	case "na", "n/a", "n.a.", "nan", "-nan", "null", "none", "nil", "nat", "nd", "<na>", "missing", `\n`,
		"#n/a", "#na", "#n/a n/a", "#nv", ".", "..", "-", "--", "---", "–", "—", "?":
		return nil
	case "inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "-∞":
		return errInfinite
	}
	return errNotNumber
}

// readAffixes reads what stands before and after the digits: a sign, a currency, a percent sign.
func readAffixes(before, after string) (negative, percent, ok bool) {
	signs := 0
	if strings.Contains(before, "(") && strings.Contains(after, ")") {
		before, after = strings.Replace(before, "(", "", 1), strings.Replace(after, ")", "", 1)
		negative, signs = true, 1
	}
	if after == "-" { // as some ledgers write it
		before, after = before+after, ""
	}
	after, percent = strings.CutSuffix(strings.TrimPrefix(after, "."), "%")
	before = strings.Map(func(r rune) rune {
		if r != '+' && r != '-' && r != '−' && r != '–' {
			return r
		}
		negative, signs = r != '+', signs+1
		return -1
	}, before)
	return negative, percent, signs < 2 && isCurrency(before) && isCurrency(after)
}

// isCurrency accepts nothing, a sign such as € or HK$, or a common code.
func isCurrency(text string) bool {
	switch text = strings.TrimSpace(text); text {
	case "", "USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "NZD", "CNY", "HKD", "SGD", "INR", "KRW",
		"SEK", "NOK", "DKK", "PLN", "CZK", "BRL", "MXN", "ZAR", "USDT", "kr", "kr.", "zł", "Kč", "Rs", "Fr.":
		return true
	}
	sign, size := utf8.DecodeLastRuneInString(text)
	return unicode.Is(unicode.Sc, sign) && len(text)-size <= 2 && strings.TrimFunc(text[:len(text)-size], unicode.IsUpper) == ""
}

// appendDigits copies the digits and the decimal mark, and checks that other marks group thousands.
func (p *numberParser) appendDigits(text []byte, scientific bool, n *number) bool {
	last := -1
	for i := len(text) - 1; i >= 0 && last < 0; i-- {
		if text[i] == '.' || text[i] == ',' {
			last = i
		}
	}
	whole, fraction := text, text[:0]
	if last >= 0 {
		mark := markOf(text[last])
		couldGroup := len(text)-last == 4 && last >= 1 && last <= 3 && text[0] != '0' && !scientific
		switch {
		case bytes.IndexByte(text, text[last]) < last:
			n.proves = mark.other()
		case couldGroup && p.mark == mark.other():
		default:
			whole, fraction = text[:last], text[last+1:]
			if !couldGroup {
				n.proves = mark
			} else if p.mark == AutoDecimal {
				n.assumes = mark
			}
		}
	}
	run, groups, grouper := 0, 0, rune(0)
	for i := 0; i < len(whole); {
		if isDigit(whole[i]) {
			p.plain = append(p.plain, whole[i])
			i, run = i+1, run+1
			continue
		}
		r, size := utf8.DecodeRune(whole[i:])
		isMark := strings.ContainsRune(".,' ’\u00a0\u202f\u2009", r) || whole[i] == 0xa0
		if !isMark || groups > 0 && r != grouper || run == 0 || run > 3 || groups > 0 && run < 2 || whole[0] == '0' { // India groups by two
			return false
		}
		i, run, groups, grouper = i+size, 0, groups+1, r
	}
	if len(fraction) > 0 {
		p.plain = append(append(p.plain, '.'), fraction...)
	}
	return (groups == 0 || run == 3) && bytes.IndexByte(fraction, '_') < 0
}
