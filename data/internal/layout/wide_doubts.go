package layout

import (
	"slices"
	"strings"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/internal/text"
)

// checkAssets refuses a wide table some of whose columns may be something else than an asset each. A
// column that the user has named is beyond doubt.
func (l *Layout) checkAssets() error {
	if len(l.Series) < 2 || l.takesAll() || len(l.Wanted.Include) > 0 || l.Options.IsSideFile {
		return nil
	}
	names, courses := make([]string, len(l.Series)), make([]course, len(l.Series))
	for i, s := range l.Series {
		names[i], courses[i] = s.Asset, l.courseOf(s.Value)
	}
	if len(names) < 20 && len(namesWhere(names, func(i int) bool { return dates.MonthNamed(Fold(names[i])) > 0 })) > 6 {
		return Doubtf("Column", "has a column for each month; save it with a row per month, or give {Column} all if each column is an asset")
	}
	if !slices.ContainsFunc(courses, func(c course) bool { return !c.follows(courses[0], 1) }) &&
		slices.ContainsFunc(names, func(name string) bool { return !looksLikeTicker(name) && l.hasFieldWord(name) }) {
		return Doubtf("Column", "%s move as one, like the fields of one asset; give {Column} with one of them, or {Column} all if each is an asset", text.List(names))
	}
	if derived := derivedColumns(names, courses); derived != nil {
		return mayBeNoAssets(derived, "may describe another column, and be no asset")
	}
	if err := l.checkOneKind(names, courses); err != nil {
		return err
	}
	return l.checkBeside(names)
}

func namesWhere(names []string, test func(i int) bool) (found []string) {
	for i, name := range names {
		if test(i) {
			found = append(found, name)
		}
	}
	return found
}

func mayBeNoAssets(names []string, why string) error {
	const orAll = ", or {Column} all if each column is an asset"
	if list := strings.Join(names, ","); text.Name(list) == list && strings.Count(list, ",") < len(names) {
		return Doubtf("Column", "%s %s; give {Exclude} %s"+orAll, text.List(names), why, text.Quote(list))
	}
	return Doubtf("Column", "%s %s; give {Assets} with the columns to keep"+orAll, text.List(names), why)
}

func (l *Layout) hasFieldWord(name string) bool {
	return l.isField(name) || slices.ContainsFunc(strings.Fields(terms(name)), l.isField)
}

// derivedColumns finds the names that add one and the same word to most of the others, as AAA_RSI and
// BBB_RSI do, unless each moves like a price of its own, as US Small does beside US.
func derivedColumns(names []string, courses []course) []string {
	position := make(map[string]int, len(names))
	for i, name := range names {
		position[name] = i
	}
	words, uses, unlike, bases := make([]string, len(names)), map[string]int{}, map[string]bool{}, len(names)
	for i, name := range names {
		for stem, word := range splits(name) {
			if base, found := position[stem]; found {
				own, other := courses[i], courses[base]
				unlike[word] = unlike[word] || own.follows(other, 1) || own.follows(other, -1) ||
					min(len(own.moves), len(other.moves)) > 3 && (own.pace() > 3*other.pace() || 3*own.pace() < other.pace())
				words[i], uses[word], bases = word, uses[word]+1, bases-1
				break
			}
		}
	}
	return namesWhere(names, func(i int) bool { return unlike[words[i]] && uses[words[i]] > 1 && 2*uses[words[i]] > bases })
}

// checkOneKind refuses prices beside columns that no price is like, such as volumes or returns.
func (l *Layout) checkOneKind(names []string, courses []course) error {
	// Below this a steady column may be a rate of interest among returns, or the relatives of cash.
	least := map[Kind]float64{Auto: 20, Relatives: 2, Returns: 0.5, LogReturns: 0.5, Percent: 20}[l.Options.Kind]
	isCalm := func(i int) bool {
		return courses[i].pace() > 0 && courses[i].pace() < 0.05 && slices.Min(courses[i].values) > 0
	}
	prices := namesWhere(names, func(i int) bool { return isCalm(i) && slices.Min(courses[i].values) > least })
	returns := namesWhere(names, func(i int) bool { return courses[i].changesSignOften() })
	if prices != nil && returns != nil && l.Options.Kind >= Returns {
		return mayBeNoAssets(prices, "may hold prices, beside returns such as "+text.Name(returns[0]))
	} else if prices != nil && returns != nil {
		return mayBeNoAssets(returns, "may hold returns, beside prices such as "+text.Name(prices[0]))
	}
	calm := namesWhere(names, func(i int) bool { return isCalm(i) && !courses[i].isWhole() })
	jumping := namesWhere(names, func(i int) bool { return courses[i].jumps() && !courses[i].changesSignOften() })
	const rare = 25 // a few among many are penny stocks
	if l.Options.Kind < Relatives && calm != nil && returns == nil && rare*len(jumping) >= len(names) {
		return mayBeNoAssets(jumping, "may hold volumes or counts, beside prices such as "+text.Name(calm[0]))
	}
	return nil
}

// checkBeside refuses numbers without a heading that a blank column parts from the table.
func (l *Layout) checkBeside(names []string) error {
	gap := slices.IndexFunc(l.Columns, func(c Column) bool { return c.leftOut == isBlank && c.Index > l.Series[0].Value.Index })
	beside := namesWhere(names, func(i int) bool { return l.Series[i].Value.Name == "" && l.Series[i].Value.Index > gap })
	if gap < 0 || beside == nil || l.Series[0].Value.Name == "" {
		return nil
	}
	return mayBeNoAssets(beside, "may be a note beside the table, having no heading")
}
