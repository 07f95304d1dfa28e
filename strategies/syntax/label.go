package syntax

import (
	"regexp"
	"strings"
)

// quotedLabel matches text in double quotes, in which a quote is doubled.
var quotedLabel = regexp.MustCompile(`^"((?:[^"]|"")*)"`)

// CutLabel takes apart Label=spec. The label is empty for a spec without one. A label in double quotes may be any
// text. Without them, it may have commas, colons and equals signs only within parentheses.
func CutLabel(text string) (label, spec string) {
	if quoted := quotedLabel.FindString(text); quoted != "" {
		spec, found := strings.CutPrefix(strings.TrimSpace(text[len(quoted):]), "=")
		if label := Unquote(quoted); found && label != "" {
			return label, strings.TrimSpace(spec)
		}
		return "", text
	}
	depth := 0
	for i, char := range outsideQuotes(text) {
		switch {
		case char == '(':
			depth++
		case char == ')':
			depth--
		case depth == 0 && (char == ':' || char == '=' && i == 0):
			return "", text
		case depth == 0 && char == '=':
			return strings.TrimSpace(text[:i]), strings.TrimSpace(text[i+1:])
		}
	}
	return "", text
}

// Unquote returns the label that a name stands for, which is the name itself unless that is in double quotes.
func Unquote(name string) string {
	if parts := quotedLabel.FindStringSubmatch(name); parts != nil && parts[0] == name {
		return strings.TrimSpace(strings.ReplaceAll(parts[1], `""`, `"`))
	}
	return name
}
