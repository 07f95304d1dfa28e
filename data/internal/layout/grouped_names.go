package layout

import (
	"iter"
	"slices"
	"strings"

	"example.com/backtest/data/internal/lists"
)

// joinedHeaders returns each column's asset and field, if the names join the two, and some asset has
// more than a price. The asset is empty for a column that belongs to none.
func (l *Layout) joinedHeaders(columns []*Column) (assets, fields []string) {
	if slices.ContainsFunc(columns, func(c *Column) bool {
		return c.Field.isPlainValue() && !looksLikeTicker(c.Name) && !strings.Contains(c.Name, "('")
	}) {
		return nil, nil // a bare Close is one asset's
	}
	priced := map[string]bool{}
	assets, fields = make([]string, len(columns)), make([]string, len(columns))
	for i, c := range columns {
		if i == 1000 && len(priced) == 0 { // spares a wide table the rest
			break
		}
		for asset, field := range splits(c.Name) {
			if l.isField(field) && len(Letters(field)) >= len(Letters(fields[i])) {
				assets[i], fields[i] = asset, field
			}
		}
		if f := FieldOf(fields[i]); f.IsPrice() || l.isChosen(fields[i]) {
			priced[assets[i]] = true
		}
	}
	if len(priced) == 0 {
		return bracketedHeaders(columns)
	}
	// An unknown field is one that several of the assets have.
	uses := map[string]int{}
	for i, c := range columns {
		for asset, field := range splits(c.Name) {
			if priced[asset] && !priced[assets[i]] {
				assets[i], fields[i] = asset, field
			}
		}
		uses[fields[i]]++
	}
	loose, extra, volumes := 0, -len(priced), 0
	for i, field := range fields {
		if !priced[assets[i]] || !l.isField(field) && uses[field] < 2 && !namesNoPrice(field) {
			assets[i], loose = "", loose+1
			continue
		}
		extra++
		if namesNoPrice(field) {
			volumes++
		}
	}
	if extra == 0 || loose > 0 && extra == volumes {
		return nil, nil // a wide table, which leaves volumes out
	}
	return assets, fields
}

// splits yields the ways to take a name apart into an asset and a field: AAPL.Close, Close_AAPL,
// AAPL (Close) or ('Close', 'AAPL').
func splits(name string) iter.Seq2[string, string] {
	if inner, isTuple := strings.CutPrefix(name, "('"); isTuple {
		name = strings.Replace(strings.TrimSuffix(inner, "')"), "', '", "|", 1)
	}
	return func(yield func(asset, field string) bool) {
		for i := range min(len(name), 200) {
			if strings.IndexByte("._ |:-(", name[i]) < 0 {
				continue
			}
			before, after := strings.Trim(name[:i], " _-"), strings.Trim(name[i+1:], " _-")
			if name[i] == '(' {
				after = strings.TrimSuffix(after, ")")
			}
			if before != "" && after != "" && after[0] != '(' && (!yield(before, after) || !yield(after, before)) {
				return
			}
		}
	}
}

// bracketedHeaders knows unknown fields such as AAA(P) and AAA - MARKET VALUE, if all assets have the same.
func bracketedHeaders(columns []*Column) (assets, fields []string) {
	var distinctAssets, distinctFields lists.Interner[string]
	for _, c := range columns {
		asset, field, found := strings.Cut(c.Name, " - ")
		if inner, isBracketed := strings.CutSuffix(c.Name, ")"); isBracketed && !found {
			asset, field, found = strings.Cut(inner, "(")
		}
		asset = strings.TrimSpace(asset)
		if !found || asset == "" {
			return nil, nil
		}
		assets, fields = append(assets, asset), append(fields, field)
		distinctAssets.Number(asset)
		distinctFields.Number(field)
	}
	if n, k := len(distinctAssets.Keys), len(distinctFields.Keys); n < 2 || k < 2 || n*k != len(columns) {
		return nil, nil
	}
	return assets, fields
}
