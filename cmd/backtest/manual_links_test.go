package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/backtest/internal/testenv"
)

func TestManualsLinksResolve(t *testing.T) {
	w, link := newWorkspace(t), regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	prose := func(page string) string { return fencedBlock.ReplaceAllString(w.read(page), "") }
	count := 0
	for _, page := range append(manualPages(t), filepath.Join(testenv.Root(), "CHANGELOG.md")) {
		for _, match := range link.FindAllStringSubmatch(prose(page), -1) {
			count++
			target, anchor := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", filepath.Base(page), err)
			} else if anchor != "" && !slices.Contains(anchors(prose(target)), anchor) {
				t.Errorf("%s: %s has no heading #%s", filepath.Base(page), filepath.Base(target), anchor)
			}
		}
	}
	if count < 100 {
		t.Errorf("found only %d links", count)
	}
}

// anchors names a page's headings as GitHub does: in lower case, without punctuation, and with hyphens for spaces.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}
