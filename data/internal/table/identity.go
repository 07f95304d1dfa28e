package table

import (
	"cmp"
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/internal/text"
)

// A piece is one table's column of an asset.
type piece struct {
	*Table
	column int
}

// LinkNames admits the names that [Identify] could make one with those that the options list, and
// returns the ones that the tables were read without.
func LinkNames(tables []*Table, wanted *layout.Selection) []string {
	identifiers := identifiersOf(tables)
	return append(wanted.Link(spelling), wanted.Link(func(name string) string { return identifiers[name] })...)
}

func identifiersOf(tables []*Table) map[string]string {
	identifiers := map[string]string{}
	for _, t := range tables {
		maps.Copy(identifiers, t.identifiers)
	}
	return identifiers
}

// Identify gives each asset one name in all the tables and in the selection. It returns the sets of
// names that it made one.
func Identify(tables []*Table, wanted *layout.Selection) (joined []string) {
	tables = slices.DeleteFunc(slices.Clone(tables), func(t *Table) bool { return len(t.Instants) == 0 || len(t.Assets) == 0 })
	slices.SortStableFunc(tables, func(a, b *Table) int { return dates.CompareInstants(a.Instants[0], b.Instants[0]) })
	nameByFiles(tables)
	nameByCodes(tables)
	stems, spellings := map[string]string{}, map[string]string{}
	for _, t := range tables {
		if len(t.Assets) == 1 && t.Dated && t.Assets[0] == source.AssetOfFile(t.Path) {
			stems[t.Assets[0]] = t.stem()
		}
	}
	joined = mergeNames(tables, wanted, stems, func(key string, _ []piece) string { return key })
	for _, t := range tables {
		for _, name := range t.Assets {
			if _, seen := spellings[name]; !seen {
				spellings[name] = spelling(name)
			}
		}
	}
	return slices.Concat(joined, mergeNames(tables, wanted, spellings, commonest), mergeNames(tables, wanted, identifiersOf(tables), latest))
}

// spelling returns what the spellings of a name share. Programs that take a code for a number drop its
// leading zeros, or add a decimal, and people leave a stop after a name.
func spelling(name string) string {
	if code := strings.TrimSuffix(name, ".0"); strings.Trim(code, "0123456789") == "" {
		return strings.TrimLeft(code, "0")
	}
	return strings.TrimRight(layout.Fold(name), ".,;")
}

// mergeNames gives one name to the assets whose names have one key, unless two differ on some date.
func mergeNames(tables []*Table, wanted *layout.Selection, keys map[string]string, choose func(key string, pieces []piece) string) (joined []string) {
	names := make(map[string][]string, len(keys))
	for name, key := range keys {
		names[key] = append(names[key], name)
	}
	if len(names) == len(keys) {
		return nil
	}
	groups := map[string][]piece{}
	for _, t := range tables {
		for column, name := range t.Assets {
			if key, has := keys[name]; has && len(names[key]) > 1 && t.Codes == nil {
				groups[key] = append(groups[key], piece{t, column})
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		if pieces := groups[key]; len(pieces) > 1 && !anyPair(pieces, differ) {
			name := choose(key, pieces)
			for _, p := range pieces {
				wanted.Rename(p.Assets[p.column], name)
				p.Assets[p.column] = name
			}
			slices.Sort(names[key])
			joined = append(joined, text.Name(name)+" of "+text.List(names[key]))
		}
	}
	return joined
}

// anyPair tests the pairs of pieces whose tables overlap in time. The pieces are in order of their first dates.
func anyPair(pieces []piece, test func(a, b piece) bool) bool {
	for i, a := range pieces {
		for _, b := range pieces[i+1:] {
			if b.Instants[0].Millis() > a.Instants[len(a.Instants)-1].Millis() {
				break
			}
			if test(a, b) {
				return true
			}
		}
	}
	return false
}

// compare counts the dates on which two pieces both have a value, up to the first on which they differ.
func compare(a, b piece) (shared int, differs bool) {
	for row, at := range b.Instants {
		if own, found := slices.BinarySearchFunc(a.Instants, at, dates.CompareInstants); found {
			if x, y := a.At(own, a.column), b.At(row, b.column); x == y {
				shared++
			} else if !math.IsNaN(x) && !math.IsNaN(y) {
				return shared, true
			}
		}
	}
	return shared, false
}

func differ(a, b piece) bool {
	_, differs := compare(a, b)
	return differs
}

// extent returns how many values a piece has, and the time of the last.
func (p piece) extent() (values int, last int64) {
	last = math.MinInt64
	for row, at := range p.Instants {
		if !math.IsNaN(p.At(row, p.column)) {
			values, last = values+1, at.Millis()
		}
	}
	return values, last
}

func commonest(_ string, pieces []piece) (name string) {
	counts := map[string]int{}
	for _, p := range pieces {
		values, _ := p.extent()
		counts[p.Assets[p.column]] += values
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return counts[a] - counts[b] })
}

func latest(_ string, pieces []piece) (name string) {
	end := int64(math.MinInt64)
	for _, p := range pieces {
		if _, last := p.extent(); last >= end {
			name, end = p.Assets[p.column], last
		}
	}
	return name
}

// nameByFiles names assets after their files where files of one asset each would share a name over
// the same dates, as when all have the header "date,rate".
func nameByFiles(tables []*Table) {
	namesakes := map[string][]piece{}
	for _, t := range tables {
		if len(t.Assets) == 1 && !t.isNamed {
			namesakes[t.Assets[0]] = append(namesakes[t.Assets[0]], piece{t, 0})
		}
	}
	for _, group := range namesakes {
		if anyPair(group, func(a, b piece) bool {
			shared, differs := compare(a, b)
			touches := b.Instants[0].Millis() == a.Instants[len(a.Instants)-1].Millis()
			// Assets that were rebased start alike, but no two agree for long.
			return !touches && (differs || shared < 2)
		}) {
			for _, p := range group {
				p.Assets[0] = source.AssetOfFile(p.Path)
			}
		}
	}
}

// nameByCodes names the assets that have permanent codes by their latest labels in all the tables.
func nameByCodes(tables []*Table) {
	tables = slices.DeleteFunc(slices.Clone(tables), func(t *Table) bool { return t.Codes == nil })
	if len(tables) < 2 {
		return
	}
	var codes lists.Interner[string]
	var labels []string
	for _, t := range tables {
		for column, code := range t.Codes {
			number := int(codes.Number(code))
			if number == len(labels) {
				labels = append(labels, "")
			}
			if name := t.Assets[column]; name != code {
				labels[number] = strings.TrimSuffix(name, "-"+code)
			}
		}
	}
	names := shownNames(codes.Keys, labels)
	for _, t := range tables {
		for column, code := range t.Codes {
			t.Assets[column] = names[codes.Number(code)]
		}
	}
}

const partOfYear = `(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}|[qh][1-4]|\d\d?)`

// datedName matches what comes before a date, its year, and what comes after. A year that runs on from
// letters, as in the contract ESH2024, is part of the name.
var datedName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(.*?)[-_. ]+)??(?:` + partOfYear + `[-_. ]?){0,2}((?:19|20)\d\d)(?:[-_. ]?(?:to|` + partOfYear + `))*([-_. ].*)?$`)
})

// numberedName matches what ends the name of a second download, or of a part.
var numberedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b ?\(\d\d?\)$|[-_. ]part[-_. ]?\d+$`) })

// stem returns the name of a file's one asset without its number, and without the date in it if the file
// has rows of that time, as BTCUSDT-1d of BTCUSDT-1d-2024-12. The folder stands in for an empty name.
func (t *Table) stem() string {
	name := t.Assets[0]
	if !strings.ContainsAny(name, "0123456789") {
		return t.withoutMonth(name)
	}
	name = cmp.Or(numberedName().ReplaceAllString(name, ""), name)
	parts := datedName().FindStringSubmatch(name)
	if parts == nil {
		return t.withoutMonth(name)
	}
	if year, _ := strconv.Atoi(parts[2]); year < t.Instants[0].Time().Year() || year > t.Instants[len(t.Instants)-1].Time().Year() {
		return name
	}
	folder, _ := filepath.Abs(filepath.Dir(t.Path))
	return cmp.Or(strings.Trim(parts[1]+parts[3], "-_. "), filepath.Base(folder))
}

// withoutMonth takes off the end of a name that spells the month of the middle row, with a short year or none.
func (t *Table) withoutMonth(name string) string {
	for _, layout := range []string{"January", "Jan", "Jan06", "Jan-06", "06-01", "06_01", "0601", "01-06"} {
		month := t.Instants[len(t.Instants)/2].Time().Format(layout)
		if end := len(name) - len(month); end > 1 && strings.ContainsAny(name[end-1:end], "-_. ") && strings.EqualFold(name[end:], month) {
			return name[:end-1]
		}
	}
	return name
}
