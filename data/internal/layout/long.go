package layout

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/backtest/data/internal/lists"
	"example.com/backtest/internal/text"
)

// long recognises a row per date and asset.
func (l *Layout) long() (bool, error) {
	id := l.assetColumn()
	if id == nil {
		return false, nil
	}
	others := slices.DeleteFunc(l.free(), func(c *Column) bool { return c == id })
	numeric := slices.DeleteFunc(slices.Clone(others), func(c *Column) bool { return c.count[NumberCell] == 0 })
	if len(others) == 0 {
		return false, nil
	}
	isPermanent := id.Field.Role == AssetField && id.Field.Rank <= companyRank
	chosen, err := l.chooseValue(others)
	if err != nil {
		return false, err
	}
	l.GuessedAsset = id.Field.Role != AssetField || id.Field.Rank == LabelRank
	repeats := l.repeats(l.Date)
	hasFields := chosen.Value != nil && (l.Options.Column != "" || areFields(numeric))
	if id.IsText() && l.GuessedAsset && !repeats && !hasFields && len(numeric) > 1 ||
		!id.IsText() && !isPermanent && !repeats && !hasFields {
		return false, nil
	}
	if l.Date == nil {
		if l.GuessedAsset || !l.varies(id) {
			return false, nil
		}
		return false, fmt.Errorf("column %s names the assets, but no column dates the rows; add one", text.Quote(id.Label()))
	}
	if chosen.Value == nil && len(numeric) == 1 {
		chosen.Value = numeric[0]
	}
	if chosen.Value == nil {
		return false, whichColumn(others)
	}
	if chosen.Asset = l.fileAsset; chosen.Value.Field.Role != ValueField {
		chosen.Asset = cmp.Or(chosen.Value.Name, l.fileAsset)
	}
	id.Role, l.Asset = AssetRole, id
	l.use(Long, chosen)
	for _, c := range others {
		if isPermanent && c.Field == (Field{AssetField, symbolRank}) && c.count[NumberCell] == 0 && l.Label == nil {
			c.Role, l.Label = LabelRole, c
		} else if id.Field == (Field{AssetField, companyRank}) && Fold(c.Name) == "iid" {
			c.Role = IssueRole
		}
	}
	return true, nil
}

// assetColumn returns the likeliest column of asset names, or nil.
func (l *Layout) assetColumn() (best *Column) {
	bestRank := math.MaxInt
	for _, c := range l.free() {
		rank := math.MaxInt
		named, words := c.Field.Role == AssetField, c.IsText() && c.count[WordCell] > 0
		switch {
		case l.Wanted.Excludes(c.Name):
		case named && (c.count[WordCell] > 0 || c.Field.Rank == permanentRank || c.Field.Rank != nounRank && l.isWhole(c.Index)):
			rank = c.Field.Rank
		case words && (c.Field.Role == UnknownField || c.Field.Role == CounterField) && l.varies(c):
			rank = LabelRank + 1
		case words && (c.Field.Role == UnknownField || c.Field.Role == CounterField):
			rank = LabelRank + 2
		}
		if rank < bestRank {
			best, bestRank = c, rank
		}
	}
	return best
}

func (s *Shape) texts(c *Column) []string {
	var texts []string
	for _, row := range s.Sample {
		texts = append(texts, row.Cell(c.Index).Text)
	}
	return texts
}

func (s *Shape) varies(c *Column) bool { return len(slices.Compact(s.texts(c))) > 1 }

func (p *Plan) repeats(c *Column) bool {
	if c == nil || slices.ContainsFunc(p.Columns, func(c Column) bool { return c.Role == ClockRole || c.Role == MonthRole }) {
		return false
	}
	return lists.FirstRepeat(p.texts(c)) > 0
}
