// Package matlab lets [data.Load] read MATLAB files of version 5, which is what MATLAB saves by
// default, and SciPy too.
package matlab

import (
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/limits"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/internal/text"
)

// Format goes in [data.Options.Formats].
var Format = format.Format{Name: format.MatlabFile, Open: open}

// A table is a matrix with a row per period and a column per asset, and the lists that label it.
type table struct {
	matrix          *variable
	dates, names    *variable // or nil
	periods, assets int
	// The strides through the matrix, which may be stored with a row per asset.
	periodStep, assetStep int
}

func open(file io.ReaderAt, size int64, choice format.Choice) (*format.Sheet, error) {
	variables, err := readVariables(io.NewSectionReader(file, 0, size))
	if err != nil {
		return nil, err
	}
	matrix, err := chooseMatrix(variables, choice)
	if err != nil {
		return nil, err
	}
	t := &table{matrix: matrix, periods: matrix.rows, assets: matrix.columns, periodStep: 1, assetStep: matrix.rows}
	turned := &table{matrix: matrix, periods: matrix.columns, assets: matrix.rows, periodStep: matrix.rows, assetStep: 1}
	if turned.label(variables) > t.label(variables) || matrix.rows == 1 {
		t = turned
	}
	if err := limits.CheckSize(t.periods-1, t.assets); err != nil {
		return nil, format.Refuse("%w", err)
	}
	var unread []string
	for i := range variables {
		if v := &variables[i]; v != matrix && v != t.dates && v != t.names {
			unread = append(unread, v.name)
		}
	}
	sheet := &format.Sheet{Next: t.rows(), Close: func() error { return nil }, Rows: t.periods + 1}
	if unread != nil {
		sheet.Note = "read the variable " + text.Name(matrix.name) + ", and not " + text.List(unread)
	}
	return sheet, nil
}

// chooseMatrix takes the only matrix of numbers or, without any, the only vector that is not of dates.
func chooseMatrix(variables []variable, choice format.Choice) (*variable, error) {
	var names []string
	var matrices, vectors []int
	for i, v := range variables {
		switch names = append(names, v.name); {
		case v.numbers.count() < 2:
		case min(v.rows, v.columns) > 1:
			matrices = append(matrices, i)
		case !v.holdsDates():
			vectors = append(vectors, i)
		}
	}
	if matrices == nil {
		matrices = vectors
	}
	const advice = "; save a full, real matrix of two dimensions with a row per period, or a table with writetable"
	if matrices == nil {
		return nil, format.Refuse("has no matrix of numbers" + advice)
	}
	chosen, err := choice.Among(names, matrices, "variable")
	if err != nil {
		return nil, err
	}
	v := &variables[chosen]
	if v.numbers.count() < 2 {
		return nil, format.Refuse("the variable %s is no matrix of numbers"+advice, text.Quote(v.name))
	}
	return v, nil
}

// label finds the lists that date the periods and name the assets, and counts those found.
func (t *table) label(variables []variable) (found int) {
	only := func(fits func(*variable) bool, words ...string) *variable {
		var all, named []*variable
		for i := range variables {
			if v := &variables[i]; v != t.matrix && fits(v) {
				if all = append(all, v); v.isNamed(words...) {
					named = append(named, v)
				}
			}
		}
		for _, list := range [][]*variable{all, named} {
			if len(list) == 1 {
				found++
				return list[0]
			}
		}
		return nil
	}
	t.dates = only(func(v *variable) bool { return v.length() == t.periods && v.holdsDates() }, dateWords...)
	t.names = only(func(v *variable) bool {
		_, namesAllButDates := dateHeadings[t.assets-len(v.texts)]
		fits := len(v.texts) == t.assets || namesAllButDates && len(v.texts) > 0 && t.dates == nil && t.periodStep == 1 && t.matrix.numbers.at(0) >= 1700
		return fits && !v.holdsDates() && lists.FirstRepeat(v.texts) == 0 && (len(v.texts) > 1 || v.isNamed(nameWords...))
	}, nameWords...)
	return found
}

var (
	dateWords = []string{"date", "time", "day", "month"}
	// dateHeadings head the first columns of a matrix whose list of names leaves so many out.
	dateHeadings = map[int][]string{1: {"date"}, 2: {"year", "month"}, 3: {"year", "month", "day"}}
	nameWords    = []string{"ticker", "sym", "asset", "stock"}
)

func (v *variable) isNamed(words ...string) bool {
	name := strings.ToLower(v.name[strings.LastIndexByte(v.name, '.')+1:])
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

// length counts the entries of a list, and is 0 for a matrix.
func (v *variable) length() int {
	if v.texts != nil || min(v.rows, v.columns) != 1 {
		return len(v.texts)
	}
	return v.numbers.count()
}

// MATLAB's serial date numbers of 1 January 1700 and 2200.
const firstSerial, lastSerial = 620_914, 803_535

// holdsDates reports a list that starts with a date: text, or a number in a list that is named for dates.
func (v *variable) holdsDates() bool {
	if v.texts != nil {
		return layout.Classify([]format.Cell{{Text: []byte(v.texts[0])}}, 0).Count[layout.DateCell] > 0
	} else if v.length() == 0 {
		return false
	}
	first := v.numbers.at(0)
	_, isDigits := dates.NumericStamp(first, dates.CalendarDigits)
	return (v.isNamed(dateWords...) || v.name == "t") && (first >= firstSerial && first < lastSerial || isDigits && first >= 1700)
}

// appendDate appends entry i of a list of dates.
func (v *variable) appendDate(to []byte, i int) []byte {
	if v.texts != nil {
		return append(to, v.texts[i]...)
	}
	number := v.numbers.at(i)
	if number >= firstSerial && number < lastSerial {
		return dates.DayOf(number, dates.MatlabDays).AppendFormat(to, time.DateTime)
	}
	return strconv.AppendFloat(to, number, 'f', -1, 64)
}

// rows returns a function that gives each period, after a header if lists label the matrix. Without one, the loader
// finds any dates in its first columns, as in a text without headings.
func (t *table) rows() func() ([]format.Cell, error) {
	var header []string
	if t.dates != nil {
		header = []string{"date"}
	}
	first, period := len(header), -1
	if t.names != nil {
		header = slices.Concat(header, dateHeadings[t.assets-len(t.names.texts)], t.names.texts)
	}
	for asset := 0; len(header) > 0 && len(header) < first+t.assets; asset++ {
		header = append(header, "asset"+strconv.Itoa(asset+1))
	}
	row := make([]format.Cell, first+t.assets)
	for i, name := range header {
		row[i].Text, period = []byte(name), -2
	}
	return func() ([]format.Cell, error) {
		switch period++; {
		case period < 0:
			return row, nil
		case period >= t.periods:
			return nil, io.EOF
		case t.dates != nil:
			row[0].Text = t.dates.appendDate(row[0].Text[:0], period)
		}
		for asset := range t.assets {
			row[first+asset] = format.Cell{Number: t.matrix.numbers.at(period*t.periodStep + asset*t.assetStep), IsNumber: true}
		}
		return row, nil
	}
}
