package data

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/charset"
)

// A cursor cuts delimited text into cells. The text is whole lines, with slack after it.
type cursor struct {
	text      []byte
	at        int
	separator byte
	// line counts from 1. It is the caller's job to add the line feeds that end rows.
	line int
}

// cell returns the next cell without its quotes and padding, and whether it ends the row.
func (c *cursor) cell() (content []byte, last bool) {
	text, start := c.text, c.at
	for text[start] == ' ' {
		start++
	}
	end := start
	if text[start] == '"' {
		end = c.skipQuoted(start)
	}
	closed := end
	padded, separators := text[:len(text)+slack], uint64(c.separator)*lanes
	for text[end] != c.separator && text[end] != '\n' {
		end += 1 + stopAt(word(padded, end+1), separators)
	}
	c.at, last = end+1, text[end] == '\n'
	content = trim(text[start:end])
	if closed > start && len(content) == closed-start {
		content = trim(content[1 : len(content)-1])
		if bytes.IndexByte(content, '"') >= 0 {
			content = bytes.ReplaceAll(content, []byte(`""`), []byte(`"`))
		}
	}
	return content, last
}

// skipQuoted returns the position after the closing quote. Without one, the opening quote is plain text.
func (c *cursor) skipQuoted(open int) int {
	feeds := 0
	for at := open + 1; at < len(c.text); at++ {
		switch {
		case c.text[at] == '\n':
			feeds++
		case c.text[at] != '"':
		case c.text[at+1] == '"':
			at++
		case c.text[at+1] == c.separator || c.text[at+1] <= ' ':
			c.line += feeds
			return at + 1
		default:
			return open
		}
	}
	return open
}

func trim(text []byte) []byte {
	if n := len(text); n == 0 || text[0]-'!' < 0x5f && text[n-1]-'!' < 0x5f {
		return text
	}
	return bytes.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' })
}

// row returns the cells of the next row, or the first of them if there are more than any table has.
func (c *cursor) row() []Cell {
	var cells []Cell
	for last := false; !last; {
		var content []byte
		content, last = c.cell()
		if len(cells) < maxColumns && (c.separator != ' ' || len(content) > 0 || !last) {
			cells = append(cells, Cell{Text: content})
		}
	}
	c.line++
	return cells
}

// skipBlankRow passes over the next row if it holds nothing but separators, quotes and spaces.
func (c *cursor) skipBlankRow() bool {
	for at, b := range c.text[c.at:] {
		if b == '\n' {
			c.at, c.line = c.at+at+1, c.line+1
			return true
		}
		if b != c.separator && b != ' ' && b != '\r' && b != '\t' && b != '"' {
			break
		}
	}
	return false
}

// skipComment passes over the next line if it starts with "# ".
func (c *cursor) skipComment() bool {
	rest := c.text[c.at:]
	if rest[0] != '#' || rest[1] != ' ' {
		return false
	}
	c.at, c.line = c.at+bytes.IndexByte(rest, '\n')+1, c.line+1
	return true
}

// decoded turns a cell into a string. Numbers and separators are the same in every encoding that
// reaches here, so only names need this.
func decoded(text []byte) string {
	if !slices.ContainsFunc(text, func(b byte) bool { return b >= 0x80 }) {
		return string(text)
	}
	encoding, _, _ := charset.DetermineEncoding(append(slices.Clip(text), ' '), "")
	text, _ = encoding.NewDecoder().Bytes(text) // replaces what it cannot decode
	return strings.TrimSpace(string(text))
}

// findSeparator returns the separator that most rows of numbers have.
func findSeparator(text []byte) byte {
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
			case isDigit(b):
				digits++
			case isLetter(b):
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
			if all[i] += has[i]; digits > letters {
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

func isDigit(b byte) bool  { return b-'0' < 10 }
func isLetter(b byte) bool { return (b|0x20)-'a' < 26 }
