package provenance

import (
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// commandLine quotes arguments for a POSIX shell. shellquote does not escape a leading #, which would start a comment.
func commandLine(arguments []string) string {
	words := slices.Clone(arguments)
	for i, word := range words {
		words[i] = shellquote.Join(word)
		if strings.HasPrefix(words[i], "#") {
			words[i] = `\` + words[i]
		}
	}
	return strings.Join(words, " ")
}
