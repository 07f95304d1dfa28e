package layout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"example.com/backtest/data/internal/limits"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/internal/text"
)

// wide takes every column of numbers for an asset.
func (l *Layout) wide() (bool, error) {
	l.Name = Wide
	var remarks, figures []string
	var names lists.Interner[string]
	var owners []*Column
	free := l.free()
	for i, c := range free {
		name := cmp.Or(c.Name, "asset"+strconv.Itoa(i+1))
		if len(free) == 1 && c.Name == "" {
			name = l.fileAsset
		}
		switch {
		case c.Name == "" && l.HeaderRow >= 0 && c.IsEmpty():
			c.Role = RemarkRole
			continue
		case len(free) > 1 && !l.Wanted.Admits(name):
			continue
		case c.count[DateCell] > 0 && c.IsText() && l.Date != nil:
			if i+1 < len(free) && i > 0 && !slices.Equal(l.texts(c), l.texts(l.Date)) {
				return false, l.secondDates(c)
			}
			continue
		case c.IsText() && len(free) > 1 && len(l.Sample) > 2 && (l.Date != nil || c.Index > 0):
			c.Role, remarks = RemarkRole, append(remarks, name)
			continue
		case len(free) > 1 && !l.Wanted.included[Fold(name)] && namesNoPrice(name):
			figures = append(figures, name)
			continue
		}
		if number := int(names.Number(name)); number < len(owners) {
			return false, fmt.Errorf("%s: column %d has this name too; rename or remove one", c.Place(l.Above[l.HeaderRow].Line), owners[number].Index+1)
		}
		owners = append(owners, c)
		l.use(Wide, series{Asset: name, Value: c})
	}
	if len(remarks) > 0 {
		l.Notes = append(l.Notes, "left out columns of text: "+text.List(remarks))
	}
	if len(figures) > 0 {
		l.Notes = append(l.Notes, "left out columns that are not prices, unless --assets names them: "+text.List(figures))
	}
	if len(l.Series) == 0 && len(l.Wanted.Include)+len(l.Wanted.exclude) == 0 {
		return false, errors.New("has no column of prices or returns; check that the rows have separators")
	}
	return true, limits.CheckSize(0, len(l.Series))
}

func (l *Layout) secondDates(c *Column) error {
	return fmt.Errorf("%s: a second column of dates; put all assets on one, or give each a file", c.Place(l.Sample[0].Line))
}
