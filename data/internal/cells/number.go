package cells

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/backtest/option"
)

// A Decimal is a decimal mark.
type Decimal int

// The decimal marks.
const (
	AutoDecimal Decimal = iota
	Point
	Comma
)

// DecimalNames spells the marks.
var DecimalNames = []string{"auto", "point", "comma"}

func (d Decimal) String() string { return DecimalNames[d] }

// Symbol returns the mark's character, and for AutoDecimal one that no number holds.
func (d Decimal) Symbol() byte { return "\xff.,"[d] }

// Other returns the point for the comma, and the comma for the point.
func (d Decimal) Other() Decimal { return Point + Comma - d }

func markOf(symbol byte) Decimal {
	if symbol == ',' {
		return Comma
	}
	return Point
}

// A Number is what a cell holds.
type Number struct {
	Value   float64 // NaN if missing
	Percent bool
	// Proves is the only decimal mark under which the cell makes sense, if there is just one.
	Proves Decimal
	// Assumes is the mark of a cell such as 1,234, which was read as a decimal but may be thousands.
	Assumes Decimal
}

// The problems of a cell, worded to follow its text.
var (
	ErrNotNumber = option.Errorf("is not a number; correct the cell, or give {Missing} with its text if it means no value")
	ErrInfinite  = option.Errorf("is infinite or too large; correct the cell, or give {Missing} with its text if it means no value")
	ErrOpenMark  = option.Errorf("can be a decimal or thousands; give {Decimal} point or {Decimal} comma")
	ErrOtherMark = option.Errorf("has another decimal mark than the rest; correct the cell or give {Decimal}")
)

// A NumberParser reads numbers as people write them.
type NumberParser struct {
	Mark Decimal
	// Plain is the latest number with a decimal point, and without grouping, currency or percent sign.
	Plain []byte
}

// Parse reads a cell without padding.
func (p *NumberParser) Parse(cell []byte) (n Number, err error) {
	p.Plain = p.Plain[:0]
	start := bytes.IndexFunc(cell, func(r rune) bool { return r >= '0' && r <= '9' })
	if start < 0 {
		return Number{Value: math.NaN()}, wordError(cell)
	}
	if start > 0 && (cell[start-1] == '.' || cell[start-1] == ',') {
		start--
	}
	end := len(cell)
	for !IsDigit(cell[end-1]) {
		end--
	}
	negative, ok := false, true
	if start > 0 || end < len(cell) {
		negative, n.Percent, ok = readAffixes(Decoded(cell[:start]), Decoded(cell[end:]))
	}
	if negative {
		p.Plain = append(p.Plain, '-')
	}
	digits, exponent := cell[start:end], cell[end:end]
	for i, b := range digits {
		if b|0x20 == 'e' {
			digits, exponent = digits[:i], digits[i:]
			break
		}
	}
	if !ok || !p.appendDigits(digits, len(exponent) > 0, &n) || bytes.IndexByte(exponent, '_') >= 0 {
		return n, ErrNotNumber
	}
	p.Plain = append(p.Plain, exponent...)
	n.Value, err = strconv.ParseFloat(string(p.Plain), 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return n, ErrInfinite
	case err != nil:
		return n, ErrNotNumber
	case n.Proves != AutoDecimal && n.Proves == p.Mark.Other():
		return n, ErrOtherMark
	}
	return n, nil
}

// wordError is nil for the usual ways to say that a value is missing.
func wordError(cell []byte) error {
	if len(cell) == 0 {
		return nil
	}
	switch strings.TrimLeft(strings.ToLower(Decoded(cell)), "$€£¥ ") {
	case "na", "n/a", "n.a.", "nan", "-nan", "null", "none", "nil", "nat", "nd", "<na>", "missing", `\n`,
		"#n/a", "#na", "#n/a n/a", "#nv", ".", "..", "-", "--", "---", "–", "—", "?":
		return nil
	case "inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "-∞":
		return ErrInfinite
	}
	return ErrNotNumber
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
	return negative, percent, signs < 2 && IsCurrency(before) && IsCurrency(after)
}

// IsCurrency accepts nothing, a sign such as € or HK$, or a common code.
func IsCurrency(text string) bool {
	text = strings.TrimSpace(text)
	switch text {
	case "", "USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "NZD", "CNY", "HKD", "SGD", "INR", "KRW",
		"SEK", "NOK", "DKK", "PLN", "CZK", "BRL", "MXN", "ZAR", "USDT", "kr", "kr.", "zł", "Kč", "Rs", "Fr.":
		return true
	}
	sign, size := utf8.DecodeLastRuneInString(text)
	return unicode.Is(unicode.Sc, sign) && len(text)-size <= 2 && strings.TrimFunc(text[:len(text)-size], unicode.IsUpper) == ""
}

// appendDigits copies the digits and the decimal mark, and checks that other marks group thousands.
func (p *NumberParser) appendDigits(text []byte, scientific bool, n *Number) bool {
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
			n.Proves = mark.Other()
		case couldGroup && p.Mark == mark.Other():
		default:
			whole, fraction = text[:last], text[last+1:]
			if !couldGroup {
				n.Proves = mark
			} else if p.Mark == AutoDecimal {
				n.Assumes = mark
			}
		}
	}
	run, groups, grouper := 0, 0, rune(0)
	for i := 0; i < len(whole); {
		if IsDigit(whole[i]) {
			p.Plain = append(p.Plain, whole[i])
			i, run = i+1, run+1
			continue
		}
		r, size := utf8.DecodeRune(whole[i:])
		isMark := strings.ContainsRune(".,' ’\u00a0\u202f\u2009", r) || whole[i] == 0xa0
		if !isMark || groups > 0 && r != grouper || run == 0 || run > 3 || groups > 0 && run < 2 || whole[0] == '0' { // India groups by two
			return false
		}
		i += size
		run = 0
		groups++
		grouper = r
	}
	if len(fraction) > 0 {
		p.Plain = append(append(p.Plain, '.'), fraction...)
	}
	return (groups == 0 || run == 3) && bytes.IndexByte(fraction, '_') < 0
}

// IsMissing reports an empty cell, or one of the usual ways to say that a value is missing.
func IsMissing(cell []byte) bool {
	return !slices.ContainsFunc(cell, IsDigit) && wordError(Trim(cell)) == nil
}
