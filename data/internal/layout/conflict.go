package layout

import (
	"cmp"

	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// Conflict words the refusal of two rows for one date. If another column tells two such rows of the sample apart, it
// gives the options that use that column.
func (l *Layout) Conflict(what string) error {
	seen := map[[2]string]*Row{}
	for i, row := range l.Sample {
		key := [2]string{row.Cell(l.Date.Index).Text, row.Cell(cmp.Or(l.Asset, l.Date).Index).Text}
		seen[key] = cmp.Or(seen[key], &l.Sample[i])
		for j, c := range l.all() {
			earlier := seen[key].Cell(j).Text
			if earlier == row.Cell(j).Text || c.leftOut == choosesRows || c.Role == IndexRole || c.Role == ClockRole {
				continue
			}
			switch {
			case c.count[DateCell] > 0:
				return option.Errorf("%s; give {DateColumn} %s if that dates the rows, or remove one of them", what, text.Quote(c.Label()))
			case !c.IsText() && (!l.isWhole(j) || c.Field.isMeasure() || len(l.Columns) <= 2):
			case l.Asset == nil || isIdentifier(c.Name) && l.Options.AssetColumn == "":
				return option.Errorf("%s; give {AssetColumn} %s if that names the assets, or remove one of the rows",
					what, text.Quote(c.Label()))
			default:
				return option.Errorf("%s; choose rows as with {Where} %s, or remove one of them", what, text.Quote(c.Label()+"="+earlier))
			}
		}
	}
	return option.Errorf(
		"%s; remove one of the rows, choose rows with {Where} COLUMN=VALUE, or give {AssetColumn} if a column names the assets", what)
}
