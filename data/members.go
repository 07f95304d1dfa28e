package data

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/sidelist"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// Members says when the assets of a market belong to a universe.
type Members struct {
	Stays []Stay
	// Absent names the members that the market lacks, if the path carries ":absent=skip". They are otherwise an error.
	Absent []string
}

// A Stay is a time in a universe: the asset of a column joins at the close From, and leaves at the later close To,
// which is T+1 if it does not.
type Stay struct{ Asset, From, To int }

// A namedStay is a [Stay] as a file gives it.
type namedStay struct {
	name     string
	from, to int
}

var (
	fromField = sidelist.Field{
		Name: "from", Class: layout.DateCell, Words: strings.Fields("start begin since add added additions joined entry in mbrstartdt"),
	}
	toField = sidelist.Field{
		Name: "to", Class: layout.DateCell,
		Words: strings.Fields("end ending until thru through remove removed removals deleted deletions left exit out mbrenddt"),
	}
	actionField = sidelist.Field{Name: "action", Words: strings.Fields("change event type status")}
	flagField   = sidelist.Field{Name: "member", Words: strings.Fields("in flag active included constituent")}
)

// ReadMembers reads a file of asset,from,to rows, of dated snapshots, or of dated additions and removals. A date means
// the close at which [ReadWeights] would trade; for a market without dates, it is the number of a close. leftOut reports
// the names that the market lacks by the user's choice. The options are as for [ReadWeights].
func ReadMembers(path string, m *Market, leftOut func(name string) bool, o Options) (*Members, error) {
	keys := slices.Concat(listKeys, []string{"date-column", "absent", "others"})
	convert := func(l *sidelist.List, own *Options) (*Members, error) {
		stays, err := (&membersFile{List: l, market: m, options: own}).read()
		if err != nil {
			return nil, err
		}
		members, absent := new(Members), map[string]bool{}
		for _, stay := range stays {
			if stay.from >= stay.to || stay.from > m.Periods() { // it is outside the data's time
				continue
			}
			if asset, found := m.Find(stay.name); found {
				members.Stays = append(members.Stays, Stay{asset, stay.from, stay.to})
			} else if !leftOut(stay.name) {
				absent[stay.name] = true
			}
		}
		members.Absent = slices.Sorted(maps.Keys(absent))
		if members.Absent != nil && !own.skipsAbsent {
			return nil, option.Errorf("the data lack %s: %s; a test without them may flatter every strategy, "+
				"so add their prices, or give {Absent} skip to go on",
				text.Count(len(absent), "member"), text.Short(strings.Join(members.Absent, ", "), 10_000))
		}
		return members, nil
	}
	return readList(path, keys, &o, []sidelist.Field{assetField, fromField, toField, actionField}, convert)
}

type membersFile struct {
	*sidelist.List
	market  *Market
	options *Options
}

func (f *membersFile) read() ([]namedStay, error) {
	date, err := f.dateColumn()
	if err != nil {
		return nil, err
	} else if date != nil {
		return f.readDated(date)
	}
	columns, err := f.Find(fromField, toField)
	if err != nil {
		return nil, err
	}
	bounds, err := f.readDates(columns...)
	if err != nil {
		return nil, err
	}
	stays := make([]namedStay, len(f.Rows))
	for i, row := range f.Rows {
		from, joins := bounds[row.Cell(columns[0].Index).Text]
		to, leaves := bounds[row.Cell(columns[1].Index).Text]
		if !leaves {
			to.close = f.market.Periods() + 1
		} else if joins && (to.close < from.close || to.at.NextDay().Millis() <= from.at.Millis()) {
			return nil, f.Cell(&row, columns[1]).Errorf("is before the asset joins, at %s; correct one of them",
				row.Cell(columns[0].Index).Text)
		}
		stays[i] = namedStay{f.Name(&row), from.close, to.close}
	}
	return stays, nil
}

// dateColumn returns the column that dates snapshots or changes, or nil if the rows are stays.
func (f *membersFile) dateColumn() (*layout.Column, error) {
	if f.options.DateColumn != "" {
		return layout.NamedColumn("DateColumn", f.Columns, f.options.DateColumn)
	}
	if f.Columns == nil && len(f.Rows) > 0 && f.Rows[0].Cell(0).Class == layout.DateCell {
		f.Key.Index = 1
		return &layout.Column{Name: "date"}, nil
	}
	var dated []*layout.Column
	bounds := slices.Concat(f.Headed(fromField), f.Headed(toField))
	for _, c := range f.Columns {
		isBound := slices.Contains(bounds, c)
		switch {
		case isBound && f.market.Times != nil && f.saysInOrOut(c) != nil:
		case isBound && !f.Holds(c, layout.WordCell) && f.Key != nil, isBound && f.Holds(c, layout.DateCell):
			return nil, nil
		case layout.HasWord(c.Name, "date", "period", "month", "year"),
			layout.FieldOf(c.Name) == layout.DayField, c.Name == "" && f.Holds(c, layout.DateCell):
			dated = append(dated, c)
		}
	}
	date, err := f.whichDate(dated)
	if date == f.Key {
		f.Key = nil
	}
	return date, err
}

// whichDate chooses among the columns that are headed as dates. An index announces a change before it takes effect.
func (f *membersFile) whichDate(columns []*layout.Column) (*layout.Column, error) {
	filled := slices.DeleteFunc(slices.Clone(columns), func(c *layout.Column) bool { return !f.Holds(c, layout.DateCell) })
	if len(filled) < 2 {
		return cmp.Or(append(filled, columns...)...), nil
	}
	if i := slices.IndexFunc(filled, func(c *layout.Column) bool { return layout.HasWord(c.Name, "effective") }); i >= 0 {
		return filled[i], nil
	}
	return nil, option.Errorf("cannot tell which dates the members change on; give {DateColumn} with one of %s",
		text.List(layout.Labels(filled)))
}

// A bound is the date at which an asset joins or leaves, and its close.
type bound struct {
	at    dates.Instant
	close int
}

// readDates returns the dates in some columns, by their text. A cell that leaves the date open has none.
func (f *membersFile) readDates(columns ...*layout.Column) (map[string]bound, error) {
	m, numeric := f.market, dates.CalendarDigits
	if m.Times == nil {
		numeric = dates.PeriodNumbers
	}
	bounds := map[string]bound{}
	var places []layout.CellPlace
	var stamps []dates.Stamp
	for _, row := range f.Rows {
		for _, c := range columns {
			cell := f.Cell(&row, c)
			_, isRead := bounds[cell.Text]
			if isRead || row.Cell(c.Index).Class <= layout.MissingCell ||
				slices.Contains([]string{"nat", "present", "current"}, layout.Fold(cell.Text)) {
				continue
			}
			stamp, ok := dates.ParseStamp([]byte(cell.Text), numeric)
			if !ok && len(cell.Text) == len("45306") {
				stamp, ok = dates.ParseStamp([]byte(cell.Text), dates.SerialDays)
			}
			if m.Times == nil && (!ok || stamp.Form != dates.PeriodCount) {
				return nil, cell.Errorf("is not the number of a close, and the data has no dates; give a whole number from 0")
			} else if !ok {
				return nil, cell.Errorf("%w", dates.ErrNotDate)
			}
			bounds[cell.Text] = bound{}
			places = append(places, cell)
			stamps = append(stamps, stamp)
		}
	}
	_, order, problem := dates.ReadCalendar(stamps, f.options.DateOrder, false)
	if problem != nil {
		return nil, places[problem.At].Errorf("%w", problem.Problem)
	}
	closeOf, closes := m.datedCloses(), m.closeTimes()
	for i, stamp := range stamps {
		// Each date is read by itself. The rows are not in order of time, so one row says nothing of the next one's
		// century.
		at, _, problem := dates.ReadCalendar(stamps[i:i+1], order, false)
		if problem != nil {
			return nil, places[i].Errorf("%w", problem.Problem)
		}
		b := bound{at: at[0], close: min(max(int(at[0].Millis())-m.FirstClose, 0), m.Periods()+1)}
		if m.Times != nil {
			b.close = closeOf(periodEnds(at, closes)[0], stamp.Form&dates.FormMask != dates.TimeOfDay)
		}
		bounds[places[i].Text] = b
	}
	return bounds, nil
}
