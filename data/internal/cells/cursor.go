// Package cells cuts delimited text into cells, and reads numbers as people write them.
package cells

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html/charset"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/capacity"
)

// A Cursor cuts delimited text into cells. The text is whole lines, with slack after it.
type Cursor struct {
	Text      []byte
	At        int
	Separator byte
	// Line counts from 1. It is the caller's job to add the line feeds that end rows.
	Line int
}

// Cell returns the next cell without its quotes and padding, and whether it ends the row.
func (c *Cursor) Cell() (content []byte, last bool) {
	// The commonest cell is short, has neither quotes nor padding, and is followed by another.
	window, separators := (*[Slack]byte)(c.Text[c.At:c.At+Slack]), uint64(c.Separator)*lanes
	length := stopAt(word(window[:], 0), separators)
	if length == 8 {
		length += stopAt(word(window[:], 8), separators)
	}
	if length > 0 && length < Slack && window[length] == c.Separator && window[0]-'#' < 0x5d && window[length-1]-'#' < 0x5d {
		c.At += length + 1
		return window[:length], false
	}
	return c.anyCell()
}

func (c *Cursor) anyCell() (content []byte, last bool) {
	text, start := c.Text, c.At
	for text[start] == ' ' {
		start++
	}
	end := start
	if text[start] == '"' {
		end = c.skipQuoted(start)
	}
	closed := end
	padded, separators := text[:len(text)+Slack], uint64(c.Separator)*lanes
	for text[end] != c.Separator && text[end] != '\n' {
		end += 1 + stopAt(word(padded, end+1), separators)
	}
	c.At, last = end+1, text[end] == '\n'
	content = Trim(text[start:end])
	if closed > start && len(content) == closed-start {
		content = Trim(content[1 : len(content)-1])
		if bytes.IndexByte(content, '"') >= 0 {
			content = bytes.ReplaceAll(content, []byte(`""`), []byte(`"`))
		}
	}
	return content, last
}

// skipQuoted returns the position after the closing quote. Without one, the opening quote is plain text.
func (c *Cursor) skipQuoted(open int) int {
	feeds := 0
	for at := open + 1; at < len(c.Text); at++ {
		switch {
		case c.Text[at] == '\n':
			feeds++
		case c.Text[at] != '"':
		case c.Text[at+1] == '"':
			at++
		case c.Text[at+1] == c.Separator || c.Text[at+1] <= ' ':
			c.Line += feeds
			return at + 1
		default:
			return open
		}
	}
	return open
}

// Trim takes off white space and characters without width.
func Trim(text []byte) []byte {
	if n := len(text); n == 0 || text[0]-'!' < 0x5f && text[n-1]-'!' < 0x5f {
		return text
	}
	return bytes.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' })
}

// Row returns the cells of the next row, up to [capacity.MaxColumns] of them.
func (c *Cursor) Row() []format.Cell {
	cells := make([]format.Cell, 0, 8)
	for last := false; !last; {
		var content []byte
		content, last = c.Cell()
		if len(cells) < capacity.MaxColumns && (c.Separator != ' ' || len(content) > 0 || !last) {
			cells = append(cells, format.Cell{Text: content})
		}
	}
	c.Line++
	return cells
}

// SkipBlankRow passes over the next row if it holds nothing but separators, quotes and spaces.
func (c *Cursor) SkipBlankRow() bool {
	for at, b := range c.Text[c.At:] {
		if b == '\n' {
			c.At, c.Line = c.At+at+1, c.Line+1
			return true
		}
		if b != c.Separator && b != ' ' && b != '\r' && b != '\t' && b != '"' {
			break
		}
	}
	return false
}

// SkipComment passes over the next line if it starts with "# ".
func (c *Cursor) SkipComment() bool {
	rest := c.Text[c.At:]
	if rest[0] != '#' || rest[1] != ' ' {
		return false
	}
	c.At, c.Line = c.At+bytes.IndexByte(rest, '\n')+1, c.Line+1
	return true
}

// Decoded turns a cell into a string. Numbers and separators are the same in every encoding that
// reaches here, so only names need this.
func Decoded(text []byte) string {
	if !slices.ContainsFunc(text, func(b byte) bool { return b >= 0x80 }) {
		return string(text)
	}
	encoding, _, _ := charset.DetermineEncoding(append(slices.Clip(text), ' '), "")
	text, _ = encoding.NewDecoder().Bytes(text) // replaces what it cannot decode
	return strings.TrimSpace(string(text))
}

// FindSeparator returns the separator that most rows of numbers have.
func FindSeparator(text []byte) byte {
	// A comma may be a decimal mark and a space may be padding, so those come last.
	const candidates = "\t;|, "
	var numeric, all [len(candidates) + 1]int // lines with each candidate, then all lines
	for line := range bytes.Lines(text) {
		line = bytes.TrimRight(bytes.TrimLeft(line, " "), " \r\n")
		if len(line) == 0 || line[0] == '#' {
			continue
		}
		var has [len(numeric)]int
		has[len(candidates)] = 1
		digits, letters, quoted := 0, 0, false
		for _, b := range line[:min(len(line), 256)] {
			switch {
			case IsDigit(b):
				digits++
			case IsLetter(b):
				letters++
			case b == '"':
				quoted = !quoted
			case !quoted && b != '.':
				if i := strings.IndexByte(candidates, b); i >= 0 {
					has[i] = 1
				}
			}
		}
		for i := range has {
			all[i] += has[i]
			if digits > letters {
				numeric[i] += has[i]
			}
		}
		if numeric[len(candidates)] == 20 || all[len(candidates)] == 200 {
			break
		}
	}
	if 4*numeric[len(candidates)] < all[len(candidates)] && numeric[len(candidates)] < 3 {
		numeric = all
	}
	for i := range len(candidates) {
		if candidates[i] == ' ' && all[strings.IndexByte(candidates, ',')] > all[i] {
			break
		}
		if 2*numeric[i] > numeric[len(candidates)] {
			return candidates[i]
		}
	}
	return ','
}

// IsDigit reports an ASCII digit.
func IsDigit(b byte) bool { return b-'0' < 10 }

// IsLetter reports an ASCII letter.
func IsLetter(b byte) bool { return (b|0x20)-'a' < 26 }

// TextOf returns a cell as text, without padding.
func TextOf(c *format.Cell) []byte {
	if c.IsNumber {
		return strconv.AppendFloat(nil, c.Number, 'f', -1, 64)
	}
	return Trim(c.Text)
}
