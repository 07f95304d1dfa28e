package table

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/records"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// takeIdentifiers moves the identifiers out of the records, which hold them as labels.
func (t *Table) takeIdentifiers(l *layout.Layout, r *records.Records) {
	if l.Identifier == nil {
		return
	}
	t.identifiers = map[string]string{}
	for asset, id := range r.Labels {
		if len(id) > 3 && strings.ContainsAny(id, "123456789") { // and so no placeholder
			t.identifiers[r.Names[asset]] = id
		}
	}
	clear(r.Labels)
}

// findOneAsset drops the key of a long table that holds one asset after all, since no date has two
// names: the key is then a remark, or a ticker that changed.
func (t *Table) findOneAsset(l *layout.Layout, r *records.Records) error {
	if r.Asset == nil || r.Asset.IsPermanent() || l.Options.AssetColumn != "" || l.InFileOrder() ||
		len(r.Names) == 1 && (!l.GuessedAsset || r.Asset.Field.Role == layout.AssetField) || sharesDates(r) {
		return nil
	}
	if l.GuessedAsset {
		t.Notes, t.isNamed = append(t.Notes, "left out "+text.Name(l.Asset.Label())+": no date has two of its values"), false
	} else if renamed, err := t.followRenames(l, r); !renamed {
		return err
	}
	l.DropKey(t.Path)
	t.Layout, r.Names, r.Stamps, r.Dates = l.Name, nil, r.OwnStamps(), nil
	return nil
}

func sharesDates(r *records.Records) bool {
	owners := slices.Repeat([]int32{-1}, len(r.Stamps))
	for i, date := range r.Dates {
		if owners[date] >= 0 && owners[date] != r.Assets[i] {
			return true
		}
		owners[date] = r.Assets[i]
	}
	return false
}

// followRenames reports whether the names follow one another as those of one asset, which then has the
// last. It takes a file named after one of them, or a price that carries on at each change.
func (t *Table) followRenames(l *layout.Layout, r *records.Records) (bool, error) {
	instants, err := r.Instants()
	if err != nil {
		return false, err
	}
	value := func(record int) float64 { return *r.Cell(record, l.Series[0].Value) }
	order := slices.DeleteFunc(lists.Sequence(len(instants)), func(i int) bool { return math.IsNaN(value(i)) })
	slices.SortStableFunc(order, func(a, b int) int { return dates.CompareInstants(instants[a], instants[b]) })
	var names, folded []string
	carriesOn := cmp.Or(l.Options.Kind, l.Kind) == layout.Prices
	for k, record := range order {
		if name := r.Names[r.Assets[record]]; k == 0 || layout.Fold(name) != folded[len(folded)-1] {
			names, folded = append(names, name), append(folded, layout.Fold(name))
			carriesOn = carriesOn && (k == 0 || math.Abs(math.Log(value(record)/value(order[k-1]))) < math.Log(1.25))
		}
	}
	file := layout.Fold(source.AssetOfFile(t.Path))
	switch {
	case len(names) < 2 || lists.FirstRepeat(folded) > 0 || slices.Contains(names, ""):
		return false, nil
	case t.identifiers[names[0]] != "" && t.identifiers[names[0]] == t.identifiers[names[len(names)-1]]:
	case l.Options.Volumes != layout.NoVolumes: // the prices have settled it
	case !carriesOn && !slices.Contains(folded, file):
		return false, option.Errorf("%s never share a date; give {AssetColumn} %s if they are assets, or {AssetColumn} none if they are names of one",
			text.List(names), text.Quote(l.Asset.Label()))
	}
	l.Series[0].Asset = names[len(names)-1]
	t.Notes = append(t.Notes, "read as one asset that was renamed, unless --asset-column is given: "+text.List(names))
	return true, nil
}
