package table

import (
	"slices"
	"strings"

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
// names: the key is then a remark, or a ticker that changed in a file that is named after it.
func (f *file) findOneAsset() error {
	l, r := f.l, f.r
	isSure := r.Asset == nil || r.Asset.Field.IsPermanent() || l.Options.AssetColumn != "" || l.InFileOrder()
	if isSure || r.Asset.Field.IsAsset() && (len(r.Names) == 1 || source.IsPart(f.Path)) || len(r.Names) == 1 && !l.GuessedAsset ||
		sharesDates(r) {
		return nil
	}
	own := slices.IndexFunc(r.Names, func(name string) bool { return strings.EqualFold(name, source.AssetOfFile(f.Path)) })
	areOthers := func(name string) bool {
		return !strings.EqualFold(name, r.Names[0]) && (f.identifiers[name] == "" || f.identifiers[name] != f.identifiers[r.Names[0]])
	}
	switch {
	case r.Asset.Field == layout.CurrencyField && l.Kind == layout.Prices && len(r.Names) > 1:
		return changeOfCurrency(r.Asset, r.Line(slices.Index(r.Assets, 1)), r.Names[0], r.Names[1])
	case l.GuessedAsset:
		f.Notes, f.isNamed = append(f.Notes, "left out "+text.Name(l.Asset.Label())+": no date has two of its values"), false
	case slices.Contains(r.Names, "") || !slices.ContainsFunc(r.Names, areOthers): // [Identify] makes them one
		return nil
	case own < 0:
		return option.Errorf(
			"%s never share a date; give {AssetColumn} %s if they are assets, or {AssetColumn} none if they are names of one",
			text.List(r.Names), text.Quote(l.Asset.Label()))
	default:
		l.Series[0].Asset = r.Names[own]
		f.Notes = append(f.Notes, "read as one asset that was renamed, unless --asset-column is given: "+text.List(r.Names))
	}
	l.DropKey()
	r.Stamps = lists.Pick(r.Stamps, r.Dates)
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
