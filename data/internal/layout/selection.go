package layout

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"example.com/backtest/data/internal/lists"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// A Selection applies the options Assets and Exclude, which take names in any letter case.
type Selection struct {
	Include, exclude   []string
	included, excluded map[string]bool // in lower case
	aside              string          // an asset to read although it is left out, in lower case
	linked             map[string]bool // names to read since they may be a listed asset's, in lower case

	guard sync.Mutex
	seen  lists.Interner[string] // every name that was asked about
}

// NewSelection keeps all assets if the lists are empty.
func NewSelection(include, exclude []string, aside string) *Selection {
	set := func(names []string) map[string]bool {
		members := map[string]bool{}
		for _, name := range names {
			members[Fold(name)] = true
		}
		return members
	}
	return &Selection{
		Include: include, exclude: exclude, included: set(include), excluded: set(exclude), aside: Fold(aside), linked: map[string]bool{},
	}
}

// Fold returns the form in which names are compared, whatever their letter case and Unicode form.
func Fold(name string) string { return strings.ToLower(strings.TrimSpace(norm.NFKC.String(name))) }

// Admits reports whether an asset that has these names is to be read.
func (s *Selection) Admits(names ...string) bool {
	return s.Wants(names...) || len(s.linked) > 0 && s.linked[Fold(names[0])]
}

// Wants is Admits once each asset has its one name.
func (s *Selection) Wants(names ...string) bool { return s.keeps(names...) || s.SetsAside(names...) }

// Link admits all the names that share a key with one that the options list. It returns those that
// were not admitted before.
func (s *Selection) Link(key func(name string) string) (added []string) {
	groups := map[string][]string{}
	for _, name := range s.seen.Keys {
		groups[key(name)] = append(groups[key(name)], name)
	}
	isListed := func(name string) bool {
		return s.included[Fold(name)] || s.excluded[Fold(name)] || Fold(name) == s.aside
	}
	for key, names := range groups {
		if key == "" || !slices.ContainsFunc(names, isListed) ||
			!slices.ContainsFunc(names, func(name string) bool { return s.Wants(name) }) {
			continue
		}
		for _, name := range names {
			if !s.Admits(name) {
				s.linked[Fold(name)], added = true, append(added, name)
			}
		}
	}
	slices.Sort(added)
	return added
}

// Rename makes what the options say of an asset's old name hold for its new one.
func (s *Selection) Rename(old, name string) {
	old, name = Fold(old), Fold(name)
	s.included[name], s.excluded[name] = s.included[name] || s.included[old], s.excluded[name] || s.excluded[old]
	if s.aside == old {
		s.aside = name
	}
}

// Seen returns, in lower case, the names that the input has. It is empty unless the options list some.
func (s *Selection) Seen() map[string]bool {
	seen := map[string]bool{}
	for _, name := range s.seen.Keys {
		seen[Fold(name)] = true
	}
	return seen
}

// SetsAside reports the asset that is read only as a reference.
func (s *Selection) SetsAside(names ...string) bool {
	return s.aside != "" && slices.ContainsFunc(names, func(name string) bool { return Fold(name) == s.aside }) && !s.keeps(names...)
}

// keeps reports whether an asset that has these names belongs in the market.
func (s *Selection) keeps(names ...string) bool {
	if len(s.Include)+len(s.exclude) == 0 {
		return true
	}
	s.guard.Lock()
	defer s.guard.Unlock()
	in, out := len(s.Include) == 0, false
	for _, name := range names {
		s.seen.Number(name)
		in, out = in || s.included[Fold(name)], out || s.excluded[Fold(name)]
	}
	return in && !out
}

// Excludes reports a name that is dropped outright.
func (s *Selection) Excludes(name string) bool { return s.excluded[Fold(name)] && !s.keeps(name) }

// Check reports a name that matched no asset, since that is most likely a slip.
func (s *Selection) Check(excludeAbsent bool) error {
	known := s.Seen()
	for i, name := range slices.Concat(s.Include, s.exclude) {
		if field := "Assets"; !known[Fold(name)] {
			if i >= len(s.Include) && excludeAbsent {
				break
			} else if i >= len(s.Include) {
				field = "Exclude"
			}
			return option.Invalid(field, "{"+field+"}: the data has no asset %s; it has %s",
				text.Quote(name), text.List(slices.Sorted(slices.Values(s.seen.Keys))))
		}
	}
	return nil
}

// Lists reports a name that is among the assets to keep, which puts its column beyond doubt.
func (s *Selection) Lists(name string) bool { return len(s.Include) > 0 && s.included[Fold(name)] }
