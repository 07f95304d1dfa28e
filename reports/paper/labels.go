package paper

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
)

// shorten cuts the middle out of a text that is too wide, since labels tend to differ at either end.
func shorten(text string, size, room vg.Length) string {
	letters := []rune(text)
	for kept := min(len(letters)-1, 100); kept > 1 && style(size).Width(text) > room; kept-- {
		text = string(letters[:kept/2]) + "…" + string(letters[len(letters)-(kept+1)/2:])
	}
	return text
}

// shortenAll shortens labels so that they still differ. Those that would look alike keep the parameters that tell them
// apart, and are numbered if even that fails. The page's shortenAll does the same.
func shortenAll(labels []string, room vg.Length) []string {
	short := make([]string, len(labels))
	for i, label := range labels {
		short[i] = shorten(label, textSize, room)
	}
	rewriteAlike := func(rewrite func(i int, others []string) string) {
		before := slices.Clone(short)
		for i := range labels {
			var others []string
			for j, other := range labels {
				if before[j] == before[i] && other != labels[i] {
					others = append(others, other)
				}
			}
			if others != nil {
				short[i] = shorten(rewrite(i, others), textSize, room)
			}
		}
	}
	rewriteAlike(func(i int, others []string) string {
		name, _, _ := strings.Cut(labels[i], ":")
		telling := slices.DeleteFunc(strings.Split(labels[i], ":"), func(piece string) bool {
			return !slices.ContainsFunc(others, func(other string) bool { return !slices.Contains(strings.Split(other, ":"), piece) })
		})
		rest := "…" + strings.Join(telling, ":")
		if style(textSize).Width(name+rest) <= room {
			return name + rest
		}
		return rest
	})
	rewriteAlike(func(i int, _ []string) string { return fmt.Sprintf("%s #%d", labels[i], i+1) })
	return short
}
