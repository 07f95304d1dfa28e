package data

import (
	"slices"
	"strings"
	"sync"
)

// A selection applies --assets and --exclude, which take names in any letter case.
type selection struct {
	include, exclude   []string
	included, excluded map[string]bool // in lower case
	aside              string          // is read although it is left out; in lower case

	guard sync.Mutex
	seen  interner[string] // every name that was asked about
}

func newSelection(include, exclude []string, aside string) *selection {
	set := func(names []string) map[string]bool {
		members := map[string]bool{}
		for _, name := range names {
			members[fold(name)] = true
		}
		return members
	}
	return &selection{include: include, exclude: exclude, included: set(include), excluded: set(exclude), aside: fold(aside)}
}

func fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// admits reports whether an asset that has these names is to be read.
func (s *selection) admits(names ...string) bool { return s.keeps(names...) || s.setsAside(names...) }

func (s *selection) setsAside(names ...string) bool {
	return s.aside != "" && slices.ContainsFunc(names, func(name string) bool { return fold(name) == s.aside }) && !s.keeps(names...)
}

// keeps reports whether an asset that has these names belongs in the market.
func (s *selection) keeps(names ...string) bool {
	if len(s.include)+len(s.exclude) == 0 {
		return true
	}
	s.guard.Lock()
	defer s.guard.Unlock()
	in, out := len(s.include) == 0, false
	for _, name := range names {
		s.seen.number(name)
		in, out = in || s.included[fold(name)], out || s.excluded[fold(name)]
	}
	return in && !out
}

func (s *selection) excludes(name string) bool { return s.excluded[fold(name)] && !s.keeps(name) }

// check reports a name that matched no asset, since that is most likely a slip.
func (s *selection) check() error {
	known := map[string]bool{}
	for _, name := range s.seen.keys {
		known[fold(name)] = true
	}
	for i, name := range slices.Concat(s.include, s.exclude) {
		if flag := "--assets"; !known[fold(name)] {
			if i >= len(s.include) {
				flag = "--exclude"
			}
			return optionErrorf(flag, "the data has no asset %s; it has %s", quote(name), listed(slices.Sorted(slices.Values(s.seen.keys))))
		}
	}
	return nil
}
