package table

import (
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
func (f *file) takeIdentifiers() {
	t, r := f.Table, f.r
	if f.l.Identifier == nil {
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
func (f *file) findOneAsset() error {
	l, r := f.l, f.r
	isSure := r.Asset == nil || r.Asset.Field.IsPermanent() || l.Options.AssetColumn != "" || l.InFileOrder()
	if isSure || r.Asset.Field.IsAsset() && (len(r.Names) == 1 || source.IsPart(f.Path)) || len(r.Names) == 1 && !l.GuessedAsset ||
		sharesDates(r) {
		return nil
	}
	switch {
	case r.Asset.Field == layout.CurrencyField && l.Kind == layout.Prices && len(r.Names) > 1:
		return changeOfCurrency(r.Asset, r.Line(slices.Index(r.Assets, 1)), r.Names[0], r.Names[1])
	case l.GuessedAsset:
		f.Notes, f.isNamed = append(f.Notes, "left out "+text.Name(l.Asset.Label())+": no date has two of its values"), false
	default:
		if renamed, err := f.followRenames(); !renamed {
			return err
		}
	}
	l.DropKey()
	r.Stamps = r.OwnStamps()
	f.Layout = l.Name
	r.Names = nil
	r.Dates = nil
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
// last. It takes a file that is named after one of them, or an identifier that they share.
func (f *file) followRenames() (bool, error) {
	l, r := f.l, f.r
	instants, err := r.ReadDates(r.OwnStamps(), l.Options.DateOrder, func(i int) int { return i })
	if err != nil {
		return false, err
	}
	order := lists.Sequence(len(instants))
	slices.SortStableFunc(order, func(a, b int) int { return dates.CompareInstants(instants[a], instants[b]) })
	var names []string
	for _, record := range order {
		names = append(names, r.Names[r.Assets[record]])
	}
	names = slices.CompactFunc(names, strings.EqualFold)
	first, last := names[0], names[len(names)-1]
	isFileName := func(name string) bool { return strings.EqualFold(name, source.AssetOfFile(f.Path)) }
	switch {
	case len(names) < 2 || lists.FirstRepeat(names) > 0 || slices.Contains(names, ""):
		return false, nil
	case !slices.ContainsFunc(names, isFileName) && (f.identifiers[first] == "" || f.identifiers[first] != f.identifiers[last]):
		return false, option.Errorf(
			"%s never share a date; give {AssetColumn} %s if they are assets, or {AssetColumn} none if they are names of one",
			text.List(names), text.Quote(l.Asset.Label()))
	}
	l.Series[0].Asset = last
	f.Notes = append(f.Notes, "read as one asset that was renamed, unless --asset-column is given: "+text.List(names))
	return true, nil
}
