package data

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The names of the layouts.
const (
	wideLayout    = "wide table"
	longLayout    = "long table"
	groupedLayout = "table of fields by asset"
	singleLayout  = "table of one asset"
)

// A layout says where a table keeps each asset's values.
type layout struct {
	*plan
	name string
	// series has an entry per asset. A long table has one entry, named for the case that it holds one asset.
	series    []series
	delisting *column
	label     *column
	// guessedAsset means that the asset column of a long table may be a mere remark.
	guessedAsset bool
	// kind is what the names of the columns, or the title, say that the values are.
	kind  Kind
	notes []string

	options   *Options
	wanted    *selection
	fileAsset string // the name of the asset, if the file holds just one
}

// A series is one asset's column, and the column that stands in if that one is mostly empty.
type series struct {
	asset           string
	value, fallback *column
}

// findLayout tries the layouts from the most to the least particular.
func findLayout(p *plan, o *Options, wanted *selection, fileAsset string) (*layout, error) {
	l := &layout{plan: p, options: o, wanted: wanted, fileAsset: fileAsset}
	if err := l.checkOrientation(); err != nil {
		return nil, err
	}
	has := func(f field) bool { return slices.ContainsFunc(p.columns, func(c column) bool { return c.field == f }) }
	p.isCRSP = has(field{assetField, permanentRank}) ||
		has(field{valueField, returnRank}) && (has(field{valueField, crspPriceRank}) || has(field{role: delistingField}))
	for _, try := range []func() (bool, error){l.long, l.grouped, l.single, l.wide} {
		if found, err := try(); err != nil {
			return nil, err
		} else if found {
			break
		}
	}
	p.seal()
	if slices.ContainsFunc(p.above, func(r headRow) bool { return strings.Contains(r.String(), "-99.99") }) {
		l.kind = Percent // Kenneth French's files say so by their code for a missing value
	}
	return l, nil
}

func (l *layout) checkOrientation() error {
	for _, row := range l.above {
		if l.dateColumn < 0 && row.count[dateCell] > 1 && 2*row.count[dateCell] >= max(len(row.cells), l.width) {
			return fmt.Errorf("line %d has the dates across the top; transpose the table to a row per date", row.line)
		}
	}
	return nil
}

// long recognises a row per date and asset.
func (l *layout) long() (bool, error) {
	id := l.assetColumn()
	if id == nil {
		return false, nil
	}
	others := slices.DeleteFunc(l.free(), func(c *column) bool { return c == id })
	numeric := slices.DeleteFunc(slices.Clone(others), func(c *column) bool { return c.count[numberCell] == 0 })
	isPermanent := id.field == field{assetField, permanentRank}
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
		return false, whichColumn(numeric)
	}
	if chosen.asset = l.fileAsset; chosen.value.field.role != valueField {
		chosen.asset = cmp.Or(chosen.value.name, l.fileAsset)
	}
	id.role, l.asset = assetRole, id
	l.use(longLayout, chosen)
	for _, c := range others {
		if isPermanent && c.field == (field{assetField, symbolRank}) && c.count[numberCell] == 0 && l.label == nil {
			c.role, l.label = labelRole, c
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
	if c == nil || slices.ContainsFunc(p.columns, func(c column) bool { return c.role == clockRole }) {
		return false
	}
	_, second := firstRepeat(p.texts(c))
	return second > 0
}

// areFields reports columns that describe one asset, as opposed to assets with names such as LOW.
func areFields(columns []*column) bool {
	known, values, upper := 0, 0, true
	for _, c := range columns {
		if c.field.role >= valueField && (c.field != field{valueField, vagueRank} || len(columns) == 1) {
			known++
			upper = upper && looksLikeTicker(c.name)
		}
		if c.field.role == valueField && c.field.rank <= closeRank {
			values++
		}
	}
	return values > 0 && (known > 1 || len(columns) < 8) || known > 1 && !upper && 4*known >= len(columns) ||
		known > 0 && known == len(columns) && (known > 2 || !upper)
}

// chooseValue picks the value among the fields of one asset. It has no column if none is plainly it.
func (l *layout) chooseValue(columns []*column) (series, error) {
	if name := l.options.Column; name != "" {
		return series{value: findColumn(columns, name)}, l.checkNamedColumn(columns)
	}
	preferReturns := l.isCRSP
	if kind := l.options.Kind; kind != Auto {
		preferReturns = kind >= Returns
	}
	order := func(c *column) int {
		if rank := c.field.rank; preferReturns && rank >= returnRank && rank < vagueRank {
			return rank - vagueRank
		}
		return c.field.rank
	}
	values := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool {
		return c.field.role != valueField || c.isText() && !preferReturns
	})
	slices.SortStableFunc(values, func(a, b *column) int { return order(a) - order(b) })
	switch {
	case len(values) == 0:
		return series{}, nil
	case len(values) > 1 && values[0].field == values[1].field:
		return series{}, whichColumn(values)
	case len(values) > 1 && values[0].field.rank == adjustedRank && values[1].field.rank <= priceRank:
		return series{value: values[0], fallback: values[1]}, nil
	}
	return series{value: values[0]}, nil
}

// findColumn finds the column that --column means: by its name, then loosely, then by its number.
func findColumn(columns []*column, name string) *column {
	for _, matches := range []func(*column) bool{
		func(c *column) bool { return c.name == name },
		func(c *column) bool { return strings.EqualFold(c.name, name) },
		func(c *column) bool { return letters(name) != "" && letters(c.name) == letters(name) },
		func(c *column) bool { return strconv.Itoa(c.index+1) == name },
	} {
		if i := slices.IndexFunc(columns, matches); i >= 0 {
			return columns[i]
		}
	}
	return nil
}

func (l *layout) checkNamedColumn(columns []*column) error {
	if findColumn(columns, l.options.Column) != nil {
		return nil
	}
	return optionErrorf("--column", "%s is not a column of values; choose from %s", quote(l.options.Column), listed(labels(columns)))
}

func whichColumn(columns []*column) error {
	return fmt.Errorf("cannot tell which column holds the values; give --column with one of %s", listed(labels(columns)))
}

// use adds an asset's columns to the plan.
func (l *layout) use(name string, s series) {
	l.name, l.series = name, append(l.series, s)
	l.take(s.value)
	l.take(s.fallback)
	if name == wideLayout || s.value.field.role != valueField {
		return
	}
	switch rank := s.value.field.rank; {
	case rank <= crspPriceRank:
		l.kind = Prices
	case rank == logReturnRank:
		l.kind = LogReturns
	case rank < logReturnRank && l.isCRSP:
		l.kind = Returns
		for _, c := range l.free() {
			if c.field.role == delistingField && name != groupedLayout {
				l.delisting = l.take(c)
			}
		}
	}
}

// grouped recognises several fields for each of several assets, as yfinance writes them.
func (l *layout) grouped() (bool, error) {
	columns := slices.DeleteFunc(l.free(), func(c *column) bool { return c.isText() && len(l.sample) > 2 })
	assets, fields := l.twoHeaders(columns)
	if assets == nil {
		assets, fields = joinedHeaders(columns)
	}
	if assets == nil {
		return false, nil
	}
	var names interner[string]
	var groups [][]*column
	for i, c := range columns {
		if assets[i] == "" {
			continue
		}
		c.name, c.field = fields[i], fieldOf(fields[i])
		group := int(names.number(assets[i]))
		if group == len(groups) {
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], c)
	}
	l.name = groupedLayout
	for i, group := range groups {
		if !l.wanted.admits(names.keys[i]) {
			continue
		}
		chosen, err := l.chooseValue(group)
		if err == nil && chosen.value == nil {
			if chosen.value = group[0]; len(group) > 1 {
				err = whichColumn(group)
			}
		}
		if err != nil {
			return false, err
		}
		chosen.asset = names.keys[i]
		l.use(l.name, chosen)
	}
	return true, nil
}

// twoHeaders returns each column's asset and field from two adjacent rows, in either order.
// A spreadsheet writes a name only over the first column that it spans.
func (l *layout) twoHeaders(columns []*column) (assets, fields []string) {
	spanned := func(row *headRow) (names []string, known int) {
		name := ""
		for _, c := range columns {
			name = cmp.Or(row.cell(c.index).text, name)
			if names = append(names, name); fieldOf(name).role >= valueField || strings.EqualFold(name, cmp.Or(l.options.Column, "close")) {
				known++
			}
		}
		return names, known
	}
	for i := len(l.above) - 1; i > 0 && i > len(l.above)-5 && len(columns) > 0; i-- {
		assetRow, fieldRow := &l.above[i], &l.above[i-1]
		if len(assetRow.cells) != len(fieldRow.cells) || assetRow.line > fieldRow.line+2 {
			continue
		}
		assets, lowerKnown := spanned(assetRow)
		fields, known := spanned(fieldRow)
		if lowerKnown > known {
			assetRow, assets, fields, known = fieldRow, fields, assets, lowerKnown
		}
		_, repeat := firstRepeat(fields)
		labelled := fieldOf(assetRow.cell(0).text).role == assetField
		if 3*known >= len(columns) && assets[0] != "" && (labelled || repeat > 0 && len(slices.Compact(slices.Clone(assets))) > 1) {
			return assets, fields
		}
	}
	return nil, nil
}

// joinedHeaders returns each column's asset and field, if the names join the two.
func joinedHeaders(columns []*column) (assets, fields []string) {
	prices, loose := 0, 0
	for _, c := range columns {
		asset, name, ok := splitName(c.name)
		if !ok || c.field.role >= valueField {
			asset = ""
			if loose++; 4*loose > len(columns) {
				return nil, nil
			}
		} else if f := fieldOf(name); f.role == valueField && f.rank <= priceRank {
			prices++
		}
		assets, fields = append(assets, asset), append(fields, name)
	}
	_, repeat := firstRepeat(assets)
	if prices == 0 || repeat == 0 || prices == len(columns)-loose && loose > 0 {
		return nil, nil // a field each is just a wide table
	}
	return assets, fields
}

// single recognises the fields of one asset.
func (l *layout) single() (bool, error) {
	columns := slices.DeleteFunc(l.free(), func(c *column) bool { return c.isEmpty() && c.name == "" })
	l.nameInitials(columns)
	numeric := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return c.isText() })
	hasFields := areFields(numeric) && !slices.ContainsFunc(numeric, func(c *column) bool { return l.wanted.included[fold(c.name)] })
	if l.options.Column == "" && !hasFields {
		if len(l.wanted.include) == 0 && l.areBars(numeric) {
			return false, fmt.Errorf("looks like open, high, low and close of one asset; give --column with the close, one of %s", listed(labels(numeric)))
		}
		return false, nil
	}
	chosen, err := l.chooseValue(columns)
	if err == nil && chosen.value == nil {
		if err = whichColumn(numeric); len(numeric) == 1 {
			chosen.value, err = numeric[0], nil
		}
	}
	if err != nil {
		return false, err
	}
	if first := columns[0]; l.date == nil && first.count[numberCell] == 0 && !first.isEmpty() && l.varies(first) {
		// Without their dates the rows might be newest first.
		return false, cellPlace{l.sample[0].line, first, l.sample[0].cell(first.index).text}.errorf("%v", errNotDate)
	}
	if chosen.asset = l.fileAsset; !hasFields && chosen.value.field.role == unknownField {
		chosen.asset = cmp.Or(chosen.value.name, l.fileAsset)
	}
	l.use(singleLayout, chosen)
	return true, nil
}

// nameInitials knows the fields o, h, l and c, which are tickers too unless all four are there.
func (l *layout) nameInitials(columns []*column) {
	var found []*column
	for _, initial := range []string{"o", "h", "l", "c"} {
		if i := slices.IndexFunc(columns, func(c *column) bool { return c.name == initial }); i >= 0 {
			found = append(found, columns[i])
		}
	}
	if len(found) == 4 && len(columns) < 12 {
		for _, c := range found {
			c.field = field{role: otherField}
		}
		found[3].field = field{valueField, closeRank}
	}
}

// areBars reports that four of the first columns behave as open, high, low and close, in any order:
// one is always the highest, one the lowest, and the close of a row is near the open of the next.
func (l *layout) areBars(columns []*column) bool {
	if len(l.sample) < 3 || len(columns) > 20 || l.date == nil {
		return false
	}
	for first := 0; first+4 <= len(columns) && first < 4; first++ {
		var four [][]float64
		for _, c := range columns[first : first+4] {
			if values := l.numbers(c.index); values != nil {
				four = append(four, values)
			}
		}
		if len(four) == 4 && barsFit(four, l.headerRow < 0) {
			return true
		}
	}
	return false
}

func barsFit(four [][]float64, headerless bool) bool {
	sum := func(values []float64) (total float64) {
		for _, value := range values {
			total += value
		}
		return total
	}
	slices.SortStableFunc(four, func(a, b []float64) int { return cmp.Compare(sum(a), sum(b)) })
	low, a, b, high := four[0], four[1], four[2], four[3]
	var body, forward, backward float64
	rises, falls, touches := 0, 0, 0
	for i := range low {
		if low[i] > min(a[i], b[i]) || high[i] < max(a[i], b[i]) || high[i] > 2*low[i] {
			return false
		}
		if i == 0 {
			continue
		}
		body += math.Abs(a[i] - b[i])
		forward, backward = forward+math.Abs(a[i]-b[i-1]), backward+math.Abs(b[i]-a[i-1])
		if a[i] > b[i] {
			rises++
		} else if a[i] < b[i] {
			falls++
		}
		if high[i] != high[i-1] && (high[i] == max(a[i], b[i]) || low[i] == min(a[i], b[i])) {
			touches++
		}
	}
	continuous := min(forward, backward) < 0.8*body
	if headerless {
		return continuous || touches > 1 || min(rises, falls) > 2
	}
	return len(low) >= 10 && min(rises, falls) > 1 && (continuous || min(rises, falls) > 7)
}

// wide takes every column of numbers for an asset.
func (l *layout) wide() (bool, error) {
	l.name = wideLayout
	var remarks []string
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
				return false, fmt.Errorf("%s: a second column of dates; put all assets on one, or give each a file", c.place(l.sample[0].line))
			}
			continue
		case c.isText() && len(free) > 1 && len(l.sample) > 2 && (l.date != nil || c.index > 0):
			c.role, remarks = remarkRole, append(remarks, name)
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
	if len(l.series) == 0 && len(l.wanted.include)+len(l.wanted.exclude) == 0 {
		return false, errors.New("has no column of prices or returns; check that the rows have separators")
	}
	return true, checkSize(0, len(l.series))
}
