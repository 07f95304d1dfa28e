package strategies

import (
	"fmt"
	"strings"
)

// Lookup is [Catalogue.Find] with an error that suggests the nearest name.
func (c *Catalogue) Lookup(name string) (*Definition, error) {
	if d, found := c.Find(name); found {
		return d, nil
	}
	if IsHindsight(name) || c.Members(name) != nil {
		return nil, fmt.Errorf("%s takes no parameters", name)
	}
	hint, nearest := "", 3
	for _, known := range append(c.Members(allGroup), c.Groups()...) {
		if distance := editDistance(strings.ToLower(name), known); distance < min(nearest, len(name)) {
			hint, nearest = fmt.Sprintf(" (did you mean %s?)", known), distance
		}
	}
	return nil, fmt.Errorf("unknown strategy %q%s; backtest list shows them all", name, hint)
}

// editDistance counts the insertions, deletions and substitutions between two words.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
