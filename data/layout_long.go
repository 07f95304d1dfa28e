package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// long recognises a row per date and asset.
func (l *layout) long() (bool, error) {
	id := l.assetColumn()
	if id == nil {
		return false, nil
	}
	others := slices.DeleteFunc(l.free(), func(c *column) bool { return c == id })
	numeric := slices.DeleteFunc(slices.Clone(others), func(c *column) bool { return c.count[numberCell] == 0 })
	if len(others) == 0 {
		return false, nil
	}
	isPermanent := id.field.role == assetField && id.field.rank <= companyRank
	chosen, err := l.chooseValue(others)
	if err != nil {
		return false, err
	}
	l.guessedAsset = id.field.role != assetField || id.field.rank == labelRank
	repeats := l.repeats(l.date)
	hasFields := chosen.value != nil && (l.options.Column != "" || areFields(numeric))
	if id.isText() && l.guessedAsset && !repeats && !hasFields && len(numeric) > 1 ||
		!id.isText() && !isPermanent && !repeats && !hasFields {
		return false, nil
	}
	if l.date == nil {
		if l.guessedAsset || !l.varies(id) {
			return false, nil
		}
		return false, fmt.Errorf("column %s names the assets, but no column dates the rows; add one", quote(id.label()))
	}
	if chosen.value == nil && len(numeric) == 1 {
		chosen.value = numeric[0]
	}
	if chosen.value == nil {
		return false, whichColumn(others)
	}
	if chosen.asset = l.fileAsset; chosen.value.field.role != valueField {
		chosen.asset = cmp.Or(chosen.value.name, l.fileAsset)
	}
	id.role, l.asset = assetRole, id
	l.use(longLayout, chosen)
	for _, c := range others {
		if isPermanent && c.field == (field{assetField, symbolRank}) && c.count[numberCell] == 0 && l.label == nil {
			c.role, l.label = labelRole, c
		} else if id.field == (field{assetField, companyRank}) && fold(c.name) == "iid" {
			c.role = issueRole
		}
	}
	return true, nil
}

// assetColumn returns the likeliest column of asset names, or nil.
func (l *layout) assetColumn() (best *column) {
	bestRank := math.MaxInt
	for _, c := range l.free() {
		rank := math.MaxInt
		named, words := c.field.role == assetField, c.isText() && c.count[wordCell] > 0
		switch {
		case l.wanted.excludes(c.name):
		case named && (c.count[wordCell] > 0 || c.field.rank == permanentRank || c.field.rank != nounRank && l.isWhole(c.index)):
			rank = c.field.rank
		case words && (c.field.role == unknownField || c.field.role == counterField) && l.varies(c):
			rank = labelRank + 1
		case words && (c.field.role == unknownField || c.field.role == counterField):
			rank = labelRank + 2
		}
		if rank < bestRank {
			best, bestRank = c, rank
		}
	}
	return best
}

func (s *shape) texts(c *column) []string {
	var texts []string
	for _, row := range s.sample {
		texts = append(texts, row.cell(c.index).text)
	}
	return texts
}

func (s *shape) varies(c *column) bool { return len(slices.Compact(s.texts(c))) > 1 }

func (p *plan) repeats(c *column) bool {
	if c == nil || slices.ContainsFunc(p.columns, func(c column) bool { return c.role == clockRole || c.role == monthRole }) {
		return false
	}
	return firstRepeat(p.texts(c)) > 0
}
