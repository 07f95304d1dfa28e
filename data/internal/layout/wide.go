package layout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"example.com/backtest/data/internal/limits"
	"example.com/backtest/option"
)

// wide takes every column of numbers for an asset.
func (l *Layout) wide() (bool, error) {
	l.Name = Wide
	free := l.free()
	if l.takesAll() {
		assets, fields := l.twoHeaders(free)
		for i := range assets {
			free[i].Name = assets[i] + " " + fields[i]
		}
	} else if len(free) > 1 {
		if err := l.leaveOutFigures(free); err != nil {
			return false, err
		}
	}
	owners := map[string]*Column{}
	for i, c := range free {
		name := cmp.Or(c.Name, "asset"+strconv.Itoa(i+1))
		if len(free) == 1 && c.Name == "" {
			name = l.fileAsset
		}
		switch {
		case c.Name == "" && l.HeaderRow >= 0 && c.IsEmpty():
			c.Role, c.leftOut = RemarkRole, isBlank
		case len(free) > 1 && !l.Wanted.Admits(name):
			c.leftOut = notChosen
		case c.leftOut != "":
		case c.count[DateCell] > 0 && c.IsText() && (l.Date != nil || l.Options.DateColumn != ""):
			if l.Options.DateColumn == "" && (i+1 < len(free) && i > 0 || stem(c.Name) == stem(l.Date.Name)) && !slices.Equal(l.texts(c), l.texts(l.Date)) {
				return false, l.secondDates(c)
			}
		case c.IsText() && len(free) > 1 && (len(l.Sample) > 2 && (l.Date != nil || c.Index > 0) || l.Options.DateColumn != ""):
			c.Role, c.leftOut = RemarkRole, holdsText
		case owners[name] != nil:
			return false, fmt.Errorf("%s: column %d has this name too; rename or remove one", c.Place(l.Above[l.HeaderRow].Line), owners[name].Index+1)
		default:
			owners[name] = c
			l.use(Wide, series{Asset: name, Value: c})
		}
	}
	if len(l.Series) == 0 && len(l.Wanted.Include)+len(l.Wanted.exclude) == 0 {
		return false, errors.New("has no column of prices or returns; check that the rows have separators")
	}
	return true, cmp.Or(limits.CheckSize(0, len(l.Series)), l.checkAssets())
}

func (l *Layout) secondDates(c *Column) error {
	return option.Errorf("%s: a second column of dates; give {DateColumn} %d if the first dates every column, or give each asset a file", c.Place(l.Sample[0].Line), l.Date.Index+1)
}
