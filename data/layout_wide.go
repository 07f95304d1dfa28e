package data

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// wide takes every column of numbers for an asset.
func (l *layout) wide() (bool, error) {
	l.name = wideLayout
	var remarks, figures []string
	var names interner[string]
	var owners []*column
	free := l.free()
	for i, c := range free {
		name := cmp.Or(c.name, "asset"+strconv.Itoa(i+1))
		if len(free) == 1 && c.name == "" {
			name = l.fileAsset
		}
		switch {
		case c.name == "" && l.headerRow >= 0 && c.isEmpty():
			c.role = remarkRole
			continue
		case len(free) > 1 && !l.wanted.admits(name):
			continue
		case c.count[dateCell] > 0 && c.isText() && l.date != nil:
			if i+1 < len(free) && i > 0 && !slices.Equal(l.texts(c), l.texts(l.date)) {
				return false, l.secondDates(c)
			}
			continue
		case c.isText() && len(free) > 1 && len(l.sample) > 2 && (l.date != nil || c.index > 0):
			c.role, remarks = remarkRole, append(remarks, name)
			continue
		case len(free) > 1 && !l.wanted.included[fold(name)] && namesNoPrice(name):
			figures = append(figures, name)
			continue
		}
		if number := int(names.number(name)); number < len(owners) {
			return false, fmt.Errorf("%s: column %d has this name too; rename or remove one", c.place(l.above[l.headerRow].line), owners[number].index+1)
		}
		owners = append(owners, c)
		l.use(wideLayout, series{asset: name, value: c})
	}
	if len(remarks) > 0 {
		l.notes = append(l.notes, "left out columns of text: "+listed(remarks))
	}
	if len(figures) > 0 {
		l.notes = append(l.notes, "left out columns that are not prices, unless --assets names them: "+listed(figures))
	}
	if len(l.series) == 0 && len(l.wanted.include)+len(l.wanted.exclude) == 0 {
		return false, errors.New("has no column of prices or returns; check that the rows have separators")
	}
	return true, checkSize(0, len(l.series))
}

func (l *layout) secondDates(c *column) error {
	return fmt.Errorf("%s: a second column of dates; put all assets on one, or give each a file", c.place(l.sample[0].line))
}
