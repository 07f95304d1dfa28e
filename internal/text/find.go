package text

import (
	"slices"
	"strings"
)

// IndexFold returns the index of a name as it is spelt, or else in any letter case, or else -1.
func IndexFold(names []string, name string) int {
	if index := slices.Index(names, name); index >= 0 {
		return index
	}
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
