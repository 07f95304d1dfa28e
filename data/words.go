package data

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// printable returns a user's text, shortened, with whatever could steer a terminal replaced.
func printable(text string, limit int) string {
	runes := []rune(text[:min(len(text), 4*limit+4)])
	if len(runes) > limit {
		runes = append(runes[:limit], '…')
	}
	for i, r := range runes {
		if !unicode.IsGraphic(r) {
			runes[i] = unicode.ReplacementChar
		}
	}
	return string(runes)
}

func showName(name string) string { return printable(name, 60) }
func showPath(path string) string { return printable(path, 1000) }
func quote(text string) string    { return `"` + showName(text) + `"` }

// listed joins the first few names, and counts the rest.
func listed(names []string) string {
	const most = 8
	shown := make([]string, min(len(names), most))
	for i := range shown {
		shown[i] = showName(names[i])
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}

// counted returns "1 row" or "2 rows".
func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}
