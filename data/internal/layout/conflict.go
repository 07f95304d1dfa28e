package layout

import (
	"slices"

	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// Conflict words the refusal of two rows for one date, with the option most likely to tell them apart.
func (l *Layout) Conflict(what string) error {
	c, value := l.distinguishing()
	switch {
	case c != nil && c.count[DateCell] > 0:
		return option.Errorf("%s; give {DateColumn} %s if that dates the rows, or remove one of them", what, text.Quote(c.Label()))
	case c != nil && (l.Asset == nil || isIdentifier(c.Name)) && l.Options.AssetColumn == "":
		return option.Errorf("%s; give {AssetColumn} %s if that names the assets, or remove one of the rows", what, text.Quote(c.Label()))
	case c != nil:
		return option.Errorf("%s; choose rows as with {Where} %s, or remove one of them", what, text.Quote(c.Label()+"="+value))
	case l.Asset == nil:
		return option.Errorf("%s; remove one of the rows, or give {AssetColumn} if a column names the assets", what)
	}
	return option.Errorf("%s; remove one of the rows, or choose rows with {Where} COLUMN=VALUE", what)
}

// distinguishing returns the first column that is no measurement and tells apart two rows of the sample
// that have one date and asset, and its commonest text.
func (l *Layout) distinguishing() (*Column, string) {
	seen := map[[2]string]*Row{}
	for i := range l.Sample {
		row := &l.Sample[i]
		key := [2]string{row.Cell(l.Date.Index).Text}
		if l.Asset != nil {
			key[1] = row.Cell(l.Asset.Index).Text
		}
		if seen[key] == nil {
			seen[key] = row
		}
		for j := range l.Columns {
			c, earlier := &l.Columns[j], seen[key].Cell(j).Text
			couldBeKey := c.IsText() || l.isWhole(j) && !c.Field.isMeasure() && len(l.Columns) > 2
			if couldBeKey && c.leftOut != choosesRows && c.Role != IndexRole && c.Role != ClockRole && earlier != row.Cell(j).Text {
				return c, commonest(l.texts(c))
			}
		}
	}
	return nil, ""
}

// commonest returns the first of the texts that come most often.
func commonest(texts []string) string {
	counts := map[string]int{}
	for _, text := range texts {
		counts[text]++
	}
	return slices.MaxFunc(texts, func(a, b string) int { return counts[a] - counts[b] })
}
