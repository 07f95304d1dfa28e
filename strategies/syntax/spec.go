// Package syntax takes apart the text of specs, such as "hedge(ogd,eg):eta=0.1", and of swept values, such
// as "0.1..1@10". It knows no strategy: package strategies gives the parts their meaning.
package syntax

import (
	"fmt"
	"iter"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Split cuts a list at the commas outside parentheses and quoted labels, and drops blank parts.
func Split(list string) (parts []string, err error) {
	depth, start := 0, 0
	for i, char := range outsideQuotes(list + ",") {
		switch {
		case char == '(':
			depth++
		case char == ')':
			depth--
		case char == ',' && depth == 0:
			if part := strings.TrimSpace(list[start:i]); part != "" {
				parts = append(parts, part)
			}
			start = i + 1
		}
		if depth < 0 {
			break
		}
	}
	if depth != 0 {
		return nil, fmt.Errorf("the parentheses in %q do not match", list)
	}
	return parts, nil
}

// A Spec is the parts of name(experts):key=value:key=value.
type Spec struct {
	Name string
	// Experts is the list in parentheses, if HasExperts.
	Experts    string
	HasExperts bool
	// Pieces is the text between the colons: the name with its experts, and then each key=value.
	Pieces []string
}

// Parse takes apart a spec that [Split] returned.
func Parse(text string) (Spec, error) {
	end := strings.IndexAny(text+":", "(:")
	s := Spec{Name: strings.TrimSpace(text[:end]), HasExperts: strings.HasPrefix(text[end:], "(")}
	if s.HasExperts {
		closing := end + closingOf(text[end:])
		if closing < end {
			return s, fmt.Errorf("the parentheses in %q do not match", text)
		}
		s.Experts = text[end+1 : closing]
		end = closing + 1
	}
	s.Pieces = strings.Split(text[end:], ":")
	if strings.TrimSpace(s.Pieces[0]) != "" {
		return s, fmt.Errorf("%q: a colon must come before each parameter", text)
	}
	s.Pieces[0] = text[:end] + s.Pieces[0]
	return s, nil
}

// closingOf returns the position of the parenthesis that closes the first, or -1.
func closingOf(text string) int {
	depth := 0
	for i, char := range outsideQuotes(text) {
		switch char {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return -1
}

// Suggest returns " (did you mean NAME?)" for the known name nearest to a mistyped one, if any is near.
func Suggest(name string, known []string) (hint string) {
	nearest := min(3, len(name))
	for _, other := range known {
		if distance := levenshtein.ComputeDistance(strings.ToLower(name), other); distance < nearest {
			hint = fmt.Sprintf(" (did you mean %s?)", other)
			nearest = distance
		}
	}
	return hint
}

// outsideQuotes yields the characters that are neither spaces nor in a quoted label, with their positions.
func outsideQuotes(text string) iter.Seq2[int, rune] {
	return func(yield func(int, rune) bool) {
		quotedUntil, last := 0, ','
		for i, char := range text {
			if i < quotedUntil || unicode.IsSpace(char) {
				continue
			}
			if char == '"' && (last == ',' || last == '(') {
				quotedUntil = i + len(quotedLabel.FindString(text[i:]))
			} else if !yield(i, char) {
				return
			}
			last = char
		}
	}
}
