package layout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// wide takes every column of numbers for an asset.
func (l *Layout) wide() (bool, error) {
	l.Name = Wide
	free := l.free()
	var figures map[*Column][]*Column
	var doubtful []string
	if l.takesAll() {
		assets, fields := l.twoHeaders(free)
		for i := range assets {
			free[i].Name = assets[i] + " " + fields[i]
		}
	} else if len(free) > 1 && !l.Options.IsTyped {
		figures, doubtful = l.leaveOutFigures(free)
	}
	if doubtful != nil {
		return false, mayBeNoAssets(doubtful, "may be no price")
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
		case len(free) > 1 && !l.Wanted.Admits(name) && c.Role == SkipRole:
			c.leftOut = notChosen
		case c.leftOut != "":
		case c.count[DateCell] > 0 && c.IsText() && (l.Date != nil || l.Options.DateColumn != ""):
			isInner := i+1 < len(free) && i > 0
			if l.Options.DateColumn == "" && (isInner || stem(c.Name) == stem(l.Date.Name)) && !slices.Equal(l.texts(c), l.texts(l.Date)) {
				return false, l.secondDates(c)
			}
		case c.IsText() && len(free) > 1 && (len(l.Sample) > 2 && (l.Date != nil || c.Index > 0) || l.Options.DateColumn != ""):
			c.Role, c.leftOut = RemarkRole, holdsText
		case owners[name] != nil:
			return false, fmt.Errorf("%s: column %d has this name too; rename or remove one",
				c.Place(l.Above[l.HeaderRow].Line), owners[name].Index+1)
		default:
			owners[name], c.asset = c, name
			s := Series{Asset: name, Value: c}
			if figures[c] != nil {
				s.fields = append([]*Column{c}, figures[c]...)
			}
			l.use(s)
		}
	}
	if len(l.Series) == 0 && len(l.Wanted.Include)+len(l.Wanted.exclude) == 0 {
		return false, errors.New("has no column of prices or returns; check that the rows have separators")
	}
	if err := capacity.CheckSize(0, len(l.Series)); err != nil {
		return false, option.Errorf("%w; choose fewer assets with {Assets}", err)
	}
	return true, l.checkHeadings()
}

func (l *Layout) secondDates(c *Column) error {
	return option.Errorf("%s: a second column of dates; give {DateColumn} %d if the first dates every column, or give each asset a file",
		c.Place(l.Sample[0].Line), l.Date.Index+1)
}

// checkHeadings refuses months for assets, and numbers without a heading beside others that have one.
func (l *Layout) checkHeadings() error {
	if len(l.Series) < 2 || l.takesAll() || len(l.Wanted.Include) > 0 || l.Series[0].Value.Name == "" {
		return nil
	}
	var months, unnamed []string
	for _, s := range l.Series {
		if s.Value.Name == "" {
			unnamed = append(unnamed, s.Asset)
		} else if len(l.Series) < 20 && dates.MonthNamed(Fold(s.Asset)) > 0 {
			months = append(months, s.Asset)
		}
	}
	if len(months) > 6 {
		return option.Errorf("has months for columns; save it with a row per month, or give {Column} all if each column is an asset")
	} else if unnamed != nil {
		return mayBeNoAssets(unnamed, "may be a note beside the table, having no heading")
	}
	return nil
}

func mayBeNoAssets(names []string, why string) error {
	const orAll = ", or {Column} all if each column is an asset"
	list := strings.Join(names, ",")
	if text.Name(list) == list && strings.Count(list, ",") < len(names) {
		return option.Errorf("%s %s; give {Exclude} %s"+orAll, text.List(names), why, text.Quote(list))
	}
	return option.Errorf("%s %s; give {Assets} with the columns to keep"+orAll, text.List(names), why)
}
