package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// checkAssets refuses a wide table some of whose columns may be something else than an asset each. A
// column that the user has named is beyond doubt.
func (l *Layout) checkAssets() error {
	if len(l.Series) < 2 || l.takesAll() || len(l.Wanted.Include) > 0 {
		return nil
	}
	names, movements := make([]string, len(l.Series)), make([]movement, len(l.Series))
	for i, s := range l.Series {
		names[i], movements[i] = s.Asset, l.movementOf(s.Value)
	}
	if len(names) < 20 && len(namesWhere(names, func(i int) bool { return dates.MonthNamed(Fold(names[i])) > 0 })) > 6 {
		return option.Errorf("has months for columns; save it with a row per month, or give {Column} all if each column is an asset")
	}
	if !slices.ContainsFunc(movements, func(m movement) bool { return !m.follows(movements[0], 1, 0.25) }) && slices.ContainsFunc(names, namesField) {
		return option.Errorf("%s move as one, like the fields of one asset; give {Column} with one of them, or {Column} all if each is an asset", text.List(names))
	}
	if derived := derivedColumns(names, movements); 4*len(derived) >= len(names) {
		return mayBeNoAssets(derived, "may describe another column, and be no asset")
	}
	if others := namesWhere(names, func(i int) bool { return l.hasLikeDates(l.Series[i].Value) }); others != nil {
		return mayBeNoAssets(others, "may hold dates")
	}
	if err := l.checkOneKind(names, movements); err != nil {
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
		return option.Errorf("%s %s; give {Exclude} %s"+orAll, text.List(names), why, text.Quote(list))
	}
	return option.Errorf("%s %s; give {Assets} with the columns to keep"+orAll, text.List(names), why)
}

// namesField reports a name such as DlyPrc or PX_BID. One such as SPY Close says whose price it is.
func namesField(name string) bool {
	isOther := func(word string) bool { return FieldOf(word).Role > ValueField }
	return !looksLikeTicker(name) && (FieldOf(name).Role >= ValueField || slices.ContainsFunc(strings.Fields(terms(name)), isOther))
}

// derivedColumns finds the columns that are named after another and may be computed from it.
func derivedColumns(names []string, movements []movement) []string {
	position, subjects := make(map[string]int, len(names)), map[string]int{}
	for i, name := range slices.Backward(names) {
		position[name], subjects[subjectOf(name)] = i, i
	}
	// A name adds a word to another's, as A RSI does to A, or else starts as an earlier one does.
	bases, added, uses := make([]int, len(names)), make([]string, len(names)), map[string]int{}
	for i, name := range names {
		if bases[i] = subjects[subjectOf(name)]; len(name)-len(subjectOf(name)) < 4 { // a label, as in Fund B
			bases[i] = i
		}
		for stem, word := range splits(name) {
			if at, found := position[stem]; found {
				bases[i], added[i] = at, word
			}
		}
		uses[added[i]]++
	}
	derived, fields := make([]bool, len(names)), map[string]bool{}
	for i, name := range names {
		own, base := movements[i], movements[bases[i]]
		if bases[i] == i || len(own.values) == 0 || len(base.values) == 0 {
			continue
		}
		isYield, isRatio := own.follows(base, -1, 0.25), own.follows(base, 1, 0.1) && (added[i] != "" || len(own.moves) > 7)
		isField := added[i] != "" && uses[added[i]] > 1 && 2*uses[added[i]] > uses[""] && !own.couldBePriceLike(base)
		isLevel := math.Abs(own.values[0]-base.values[0]) < 0.3*math.Abs(base.values[0]) // as a sister index or a future is
		if derived[i] = isYield || (isRatio || isField) && (!isLevel || saysAdjusted(name)) && !base.changesSignOften(); derived[i] {
			fields[added[i]] = added[i] != ""
		}
	}
	return namesWhere(names, func(i int) bool { return derived[i] || fields[added[i]] })
}

// subjectOf returns the first word of a name or, in a script without spaces, its first two characters.
func subjectOf(name string) string {
	word, _, isPhrase := strings.Cut(terms(name), " ")
	if letters := []rune(word); !isPhrase && len(letters) > 2 && unicode.Is(unicode.Lo, letters[0]) {
		return string(letters[:2])
	}
	return word
}

// checkOneKind refuses prices beside columns that no price is like, such as volumes or returns.
func (l *Layout) checkOneKind(names []string, movements []movement) error {
	// Below this a steady column may be a rate of interest among returns, or the relatives of cash.
	least := map[Kind]float64{Auto: 20, Relatives: 2, Returns: 0.5, LogReturns: 0.5, Percent: 20}[l.Options.Kind]
	isCalm := func(i int) bool {
		return movements[i].medianMove > 0 && movements[i].medianMove < 0.05 && slices.Min(movements[i].values) > 0
	}
	prices := namesWhere(names, func(i int) bool { return isCalm(i) && slices.Min(movements[i].values) > least })
	returns := namesWhere(names, func(i int) bool { return movements[i].changesSignOften() })
	if prices != nil && returns != nil && l.Options.Kind >= Returns {
		return mayBeNoAssets(prices, "may hold prices, beside returns such as "+text.Name(returns[0]))
	}
	unlike := namesWhere(names, func(i int) bool { return movements[i].jumps() || movements[i].changesSignOften() })
	if returns == nil { // a volume is calm at times, but whole
		prices = namesWhere(names, func(i int) bool { return isCalm(i) && !movements[i].isWhole() && l.Options.Kind < Relatives })
	}
	const rare = 25 // a few among many are penny stocks
	if prices != nil && (returns != nil || rare*len(unlike) >= len(names)) {
		return mayBeNoAssets(unlike, "may hold volumes, returns or the like, beside prices such as "+text.Name(prices[0]))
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
