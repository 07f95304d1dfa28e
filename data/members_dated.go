package data

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/sidelist"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// A revision is what a file says of the members at one date: who joins and leaves or, in a snapshot, all that are in.
type revision struct {
	bound
	in, out []string
}

// The words for an addition and a removal, which also mark a member and another asset in a table by asset.
var (
	joinWords  = strings.Fields("add added addition in include included inclusion join joined enter entry + 1 1.0 +1 true yes")
	leaveWords = strings.Fields(
		"remove removed removal delete deleted deletion drop dropped out exclude excluded exclusion leave left exit - -1 0 0.0 false no")
)

// readDated reads rows that each have a date, and on it name additions and removals, or else members.
func (f *membersFile) readDated(date *layout.Column) ([]namedStay, error) {
	bounds, err := f.readDates(date)
	if err != nil {
		return nil, err
	}
	readRow, areChanges, err := f.rowReader(date)
	if err != nil {
		return nil, err
	}
	byDate := map[dates.Instant]*revision{}
	for _, row := range f.Rows {
		b, isDated := bounds[row.Cell(date.Index).Text]
		if !isDated {
			return nil, sidelist.EmptyCell(&row, date)
		}
		byDate[b.at] = cmp.Or(byDate[b.at], &revision{bound: b})
		if err := readRow(&row, byDate[b.at]); err != nil {
			return nil, err
		}
	}
	revisions := slices.SortedFunc(maps.Values(byDate), func(a, b *revision) int { return dates.CompareInstants(a.at, b.at) })
	stays, lacksStart := f.staysOf(revisions, areChanges)
	named := 0
	for _, r := range revisions {
		named += len(r.in)
	}
	switch {
	case areChanges:
		return f.withOthers(stays, lacksStart || len(revisions) == 0 || revisions[0].close > 0)
	case f.Key != nil && f.Key.Index == 0 && len(revisions) > 1 && len(stays) == named:
		return nil, errors.New(`names each asset at one date, which may be when it joins; ` +
			`head the dates "from" if so, or put them first if they date snapshots`)
	}
	return stays, nil
}

// rowReader returns a function that adds a row to the revision of its date, and whether the rows are changes rather
// than snapshots.
func (f *membersFile) rowReader(date *layout.Column) (_ func(*layout.Row, *revision) error, areChanges bool, _ error) {
	added, removed := f.symbolsAmong(f.Headed(fromField)), f.symbolsAmong(f.Headed(toField))
	action, flag := f.saysInOrOut(f.Headed(actionField)...), f.saysInOrOut(f.Headed(flagField)...)
	if f.Columns == nil {
		action = f.saysInOrOut(&layout.Column{Index: 2})
	}
	switch {
	case added != nil && removed != nil:
		return func(row *layout.Row, r *revision) error {
			r.in, r.out = append(r.in, f.namesIn(row.Cell(added.Index))...), append(r.out, f.namesIn(row.Cell(removed.Index))...)
			return nil
		}, true, nil
	case f.Key == nil:
		return func(row *layout.Row, r *revision) (err error) {
			for _, c := range f.Columns {
				if c != date && row.Cell(c.Index).Class > layout.MissingCell && err == nil {
					err = f.sort(row, c, []string{sidelist.Unguarded(c.Name)}, r)
				}
			}
			if err != nil {
				return option.Errorf("%w, or give {AssetColumn} with the column that names the members", err)
			}
			return nil
		}, false, nil
	case action != nil || flag != nil:
		return func(row *layout.Row, r *revision) error {
			return f.sort(row, cmp.Or(action, flag), f.namesIn(row.Cell(f.Key.Index)), r)
		}, action != nil, nil
	}
	if i := slices.IndexFunc(f.Columns, f.mayMarkMembers); i >= 0 {
		return nil, false, option.Errorf("cannot tell whether the column %s marks the members; head it \"member\" if so, or else remove it",
			text.Quote(f.Columns[i].Name))
	}
	return func(row *layout.Row, r *revision) error {
		r.in = append(r.in, f.namesIn(row.Cell(f.Key.Index))...)
		for i := f.Key.Index + 1; i < len(row.Cells) && f.Key.Index >= len(f.Columns)-1; i++ { // a list without quotation marks
			r.in = append(r.in, f.namesIn(row.Cells[i])...)
		}
		return nil
	}, false, nil
}

// mayMarkMembers reports a column that says in on some rows, and out on all the others.
func (f *membersFile) mayMarkMembers(c *layout.Column) bool {
	var in, out int
	for _, row := range f.Rows {
		switch word := layout.Fold(row.Cell(c.Index).Text); {
		case slices.Contains(joinWords, word):
			in++
		case slices.Contains(leaveWords, word):
			out++
		default:
			return false
		}
	}
	return in > 0 && out > 0
}

// saysInOrOut returns the first of the columns that holds one of joinWords or leaveWords, or nil.
func (f *membersFile) saysInOrOut(columns ...*layout.Column) *layout.Column {
	for _, c := range columns {
		for _, row := range f.Rows {
			if word := layout.Fold(row.Cell(c.Index).Text); slices.Contains(joinWords, word) || slices.Contains(leaveWords, word) {
				return c
			}
		}
	}
	return nil
}

// sort adds names to those that join or to those that leave, according to the word in a cell.
func (f *membersFile) sort(row *layout.Row, c *layout.Column, names []string, r *revision) error {
	switch cell := f.Cell(row, c); {
	case slices.Contains(joinWords, layout.Fold(cell.Text)):
		r.in = append(r.in, names...)
	case slices.Contains(leaveWords, layout.Fold(cell.Text)):
		r.out = append(r.out, names...)
	default:
		return cell.Errorf("says neither in nor out; write add or remove, or 1 or 0")
	}
	return nil
}

// symbolsAmong prefers a column such as "Added Ticker" to one such as "Added Security".
func (f *membersFile) symbolsAmong(columns []*layout.Column) *layout.Column {
	if len(columns) == 0 {
		return nil
	}
	return columns[max(slices.IndexFunc(columns, func(c *layout.Column) bool { return layout.HasWord(c.Name, "ticker", "symbol") }), 0)]
}

// namesIn takes a cell such as "A,B" or "['A', 'B']" apart, unless it is the name of an asset.
func (f *membersFile) namesIn(c layout.Cell) (names []string) {
	isAsset := func(name string) bool {
		_, found := f.market.Find(name)
		return found
	}
	if isAsset(c.Text) {
		return []string{c.Text}
	} else if c.Class <= layout.MissingCell {
		return nil
	}
	parts := strings.FieldsFunc(c.Text, func(r rune) bool { return strings.ContainsRune(",;|[]{}", r) })
	if len(parts) == 1 && slices.ContainsFunc(strings.Fields(c.Text)[1:], isAsset) {
		parts = strings.Fields(c.Text)
	}
	for _, part := range parts {
		if name := strings.Trim(part, ` '"`); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// staysOf turns revisions into stays. A snapshot removes all that it does not name. Among changes, an asset that is first
// named as a removal was a member from the start, which shows that the file lacks the first members.
func (f *membersFile) staysOf(revisions []*revision, areChanges bool) (stays []namedStay, lacksStart bool) {
	end, latest := f.market.Periods()+1, map[string]int{} // each asset's latest stay
	isOpen := map[string]bool{}
	join := func(name string, at int) {
		if key := layout.Fold(name); !isOpen[key] {
			isOpen[key], latest[key] = true, len(stays)
			stays = append(stays, namedStay{name, at, end})
		}
	}
	for _, r := range revisions {
		gone := map[string]bool{}
		if !areChanges {
			gone = maps.Clone(isOpen)
		}
		for _, name := range r.out {
			if _, isNamed := latest[layout.Fold(name)]; areChanges && !isNamed && !slices.Contains(r.in, name) {
				join(name, 0)
				lacksStart = true
			}
			gone[layout.Fold(name)] = isOpen[layout.Fold(name)]
		}
		for _, name := range r.in {
			join(name, r.close)
			delete(gone, layout.Fold(name))
		}
		for key, wasOpen := range gone {
			if wasOpen {
				stays[latest[key]].to = r.close
				delete(isOpen, key)
			}
		}
	}
	return stays, lacksStart
}

// withOthers adds the assets that a file of changes never names, if the user says that they are members. The user must
// say so or not if the file lacks the first members.
func (f *membersFile) withOthers(stays []namedStay, lacksStart bool) ([]namedStay, error) {
	others := slices.Clone(f.market.Assets)
	for _, stay := range stays {
		if asset, found := f.market.Find(stay.name); found {
			others[asset] = ""
		}
	}
	others = slices.DeleteFunc(others, func(name string) bool { return name == "" })
	if lacksStart && len(others) > 0 && f.options.others == "" {
		return nil, option.Errorf("has changes without the first members, and never names %s; "+
			"give {Others} in if those are members throughout, or {Others} out", text.List(others))
	}
	for i := 0; i < len(others) && f.options.others == "in"; i++ {
		stays = append(stays, namedStay{others[i], 0, f.market.Periods() + 1})
	}
	return stays, nil
}
