// Package text puts users' text, counts and lists into messages.
package text

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Printable returns text with whatever could command a terminal, or hide in it, written as an escape.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// Short is [Printable] for at most so many characters, with an ellipsis for any more.
func Short(text string, most int) string {
	if runes := []rune(text[:min(len(text), 4*most+4)]); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return Printable(text)
}

// Name is [Short] for the name of an asset or a column, or the content of a cell.
func Name(name string) string { return Short(name, 60) }

// Quote is [Name] in quotation marks.
func Quote(name string) string { return `"` + Name(name) + `"` }

const mostListed = 8

// List joins the first few names, and counts the rest.
func List(names []string) string {
	shown := make([]string, min(len(names), mostListed))
	for i := range shown {
		shown[i] = Name(names[i])
	}
	if len(names) > mostListed {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-mostListed)
	}
	return strings.Join(shown, ", ")
}

// And is [List] as in a sentence: "a, b and c".
func And(names []string) string {
	if last := len(names) - 1; last > 0 && last < mostListed {
		return List(names[:last]) + " and " + Name(names[last])
	}
	return List(names)
}

// Count returns a number of things, such as "1 strategy" or "5,651 periods".
func Count(n int, thing string) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits + " " + plural(n, thing)
}

// PlainCount is [Count] without commas, to stand beside numbers of lines and periods.
func PlainCount(n int, thing string) string { return strconv.Itoa(n) + " " + plural(n, thing) }

func plural(n int, thing string) string {
	if n == 1 {
		return thing
	}
	if stem, found := strings.CutSuffix(thing, "y"); found && !strings.HasSuffix(stem, "a") {
		return stem + "ies"
	}
	if strings.HasSuffix(thing, "ch") {
		return thing + "es"
	}
	return thing + "s"
}
