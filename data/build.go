package data

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/table"
	"example.com/backtest/internal/pages"
	"example.com/backtest/internal/sparse"
	"example.com/backtest/internal/text"
	"example.com/backtest/internal/vec"
	"example.com/backtest/option"
)

// defaultDelistAfter applies only to an asset that never has a price again.
const defaultDelistAfter = 10

// longestHalt is the most days for which an asset that never has a price again is held after its last price.
const longestHalt = 20

// A builder makes a market by the rules on listings, gaps, delistings and zeros.
// It overwrites the grid with relatives.
type builder struct {
	table.Grid
	Times       []time.Time
	Kind        Kind
	delistAfter int
	keepPrices  bool
	// events are in order of rows. Each is dropped once its row has been read.
	events []event
	// source and place name the input and a cell of it in errors. Both may be left out.
	source string
	place  func(row int, asset string) string

	market  Market
	columns []int32   // the assets that the latest row stores
	closes  int       // the number of closes made so far
	closeOf []int32   // the close that each row became, or -1
	states  []state   // per asset
	last    []float64 // per asset, the latest price
	// isAbsent says per asset that it had no price at the latest close. It is kept apart from states for speed, since
	// it is read for every value.
	isAbsent []bool
	absent   int      // how many assets are absent
	empty    []string // assets dropped for having no value
	skipped  int      // rows without any value
	revived  []move   // zero relatives with values after them
	jumps    []move   // relatives that look like splits
	// firstClose and filePeriods become the market's FirstClose and filePeriods.
	firstClose, filePeriods int
}

func newBuilder(v Values, delistAfter int) *builder {
	return &builder{Grid: table.Grid{Assets: v.Assets, Cells: v.Cells}, Times: v.Times, Kind: v.Kind, delistAfter: delistAfter}
}

// A move is one asset's relative in the period that ends at a close.
type move struct {
	asset, close int
	relative     float64
}

// state is what the rows so far say about one asset.
type state struct {
	listed   bool // has had a price
	since    int  // the first close of the absence
	sold     bool // with a delisting return
	soldAt   int  // close
	ruined   bool
	ruinedAt int // close
	zeroRow  int // of the zero price
	lastRow  int // of the last positive relative, once it has been needed
}

func (b *builder) build() (*Market, error) {
	if b.delistAfter < 0 {
		return nil, option.Invalid("DelistAfter", "{DelistAfter}: %d is not a number of closes; give 1 or more", b.delistAfter)
	}
	if err := b.returnsToRelatives(); err != nil {
		return nil, err
	}
	b.valueEvents()
	if err := b.dropEmptyAssets(); err != nil {
		return nil, err
	}
	if b.keepPrices {
		if err := capacity.CheckMemory(8 * len(b.Cells)); err != nil {
			return nil, b.marketError(err)
		}
	}
	b.begin()
	b.orderEvents()
	for i := range b.Rows() {
		if err := b.addRow(i); err != nil {
			return nil, err
		}
		b.endRow(i)
	}
	b.MoveBeside(b.closeOf)
	return b.finish()
}

var errNoValues = errors.New("no asset has any value")

func (b *builder) marketError(err error) error {
	if b.source == "" {
		return err
	}
	return fmt.Errorf("%s: %w", b.source, err)
}

func (b *builder) cellError(row, asset int, format string, args ...any) error {
	place := fmt.Sprintf("row %d, asset %s", row+1, text.Quote(b.Assets[asset]))
	if b.place != nil {
		place = b.place(row, b.Assets[asset])
	}
	return fmt.Errorf("%s: %w", place, option.Errorf(format, args...))
}

func (b *builder) begin() {
	n := len(b.Assets)
	b.states = make([]state, n)
	b.last = make([]float64, n)
	b.isAbsent = slices.Repeat([]bool{true}, n)
	b.absent = n
	if b.Times != nil {
		b.market.Times = make([]time.Time, 0, len(b.Times)+1)
	}
	b.columns, b.closeOf = lists.Count[int32](n), slices.Repeat([]int32{-1}, b.Rows())
	if b.Kind == Prices && b.keepPrices {
		b.market.Prices = pages.Make[float64](len(b.Cells))[:0]
	}
	if b.Sparse != nil {
		b.market.compact = &compact{relatives: &sparse.Matrix{Blank: 1}, lastPrices: b.last}
		if b.market.Prices != nil {
			b.market.compact.prices = &sparse.Matrix{}
		}
	}
}

// room returns where to write the relatives made from row i. A dense grid is overwritten from the top, so skipped rows
// leave no gap. Row i itself is used in a sparse grid, whose rows differ in width, and for close 0, which has no
// relatives.
func (b *builder) room(i int) []float64 {
	if b.Sparse != nil || b.closes == 0 {
		return b.Stored(i)
	}
	return b.Stored(b.closes - 1)
}

// addRow makes the next close of row i.
func (b *builder) addRow(i int) error {
	if b.Sparse != nil || b.absent > 0 {
		return b.addIrregularRow(i)
	}
	row := b.Row(i)
	sum, least, most := vec.Range(row)
	if least > 0 && sum <= math.MaxFloat64 && b.Kind != Prices {
		if b.closes-1 != i {
			copy(b.Row(b.closes-1), row)
		}
		b.endClose(i, least, most)
		return nil
	}
	if least > 0 && sum <= math.MaxFloat64 && b.Kind == Prices {
		relatives := b.Row(b.closes - 1)
		vec.Quotient(relatives, row, b.last, 0)
		_, least, most = vec.Range(relatives)
		if least > 0 && most <= math.MaxFloat64 {
			copy(b.last, row)
			b.endClose(i, least, most)
			return nil
		}
	}
	return b.addIrregularRow(i)
}

// addIrregularRow is addRow for a row in which some asset lists, is absent, or has a wrong value.
func (b *builder) addIrregularRow(i int) error {
	row := b.Stored(i)
	if !b.hasPrice(i) {
		b.skipped++
		for place, value := range row {
			if s := &b.states[b.AssetAt(i, place)]; value == 0 && !s.ruined {
				s.ruined, s.zeroRow = true, i
			}
		}
		return nil
	}
	if b.closes == 0 && b.Kind != Prices {
		b.openBefore(i)
	}
	if b.Sparse != nil {
		b.enterBand(b.Sparse.Rows[i].Band)
	}
	relatives := b.room(i)[:len(row)]
	columns := b.columns[:len(row)]
	absent := b.isAbsent
	last := b.last
	isPrice := b.Kind == Prices
	for place, value := range row {
		asset, relative := columns[place], value
		if isPrice {
			relative /= last[asset]
		}
		switch {
		case relative > 0 && relative <= math.MaxFloat64 && !absent[asset]:
			if isPrice {
				last[asset] = value
			}
		case math.IsNaN(value):
			relative = 1
			b.miss(int(asset))
		default:
			var err error
			if relative, err = b.quoted(i, int(asset), value); err != nil {
				return err
			}
		}
		relatives[place] = relative
	}
	_, least, most := vec.Range(relatives)
	b.endClose(i, least, most)
	return nil
}

// enterBand notes that the assets which are no longer stored have no price.
func (b *builder) enterBand(band *sparse.Band) {
	if &band.Columns[0] == &b.columns[0] {
		return
	}
	for _, asset := range b.columns {
		if band.Places[asset] < 0 {
			b.miss(int(asset))
		}
	}
	b.columns = band.Columns
}

func (b *builder) hasPrice(i int) bool {
	for place, value := range b.Stored(i) {
		s := &b.states[b.AssetAt(i, place)]
		if !math.IsNaN(value) && (value != 0 || !s.ruined && (s.listed || b.Kind != Prices)) {
			return true
		}
	}
	return false
}

// openBefore makes close 0 of a table of returns, whose first row with values is row i. The assets
// in that row have a price at close 0, and an empty row before it gives the date.
func (b *builder) openBefore(i int) {
	for asset, value := range b.Row(i) {
		if !math.IsNaN(value) && !b.listsAt(i, asset) {
			b.states[asset], b.isAbsent[asset] = state{listed: true}, false
			b.absent--
		}
	}
	if b.absent == len(b.Assets) {
		return // they all list in that row, which is then close 0
	}
	if b.Times != nil {
		b.market.Times = append(b.market.Times, time.Time{})
	}
	if i > 0 {
		b.skipped--
		b.closeOf[i-1] = 0
		if b.Times != nil {
			b.market.Times[0] = b.Times[i-1]
		}
	}
	b.closes = 1
}

func (b *builder) miss(asset int) {
	if !b.isAbsent[asset] {
		b.isAbsent[asset], b.states[asset].since = true, b.closes
		b.absent++
	}
}

// quoted returns the relative of an asset whose cell holds a value.
func (b *builder) quoted(row, asset int, value float64) (float64, error) {
	s := &b.states[asset]
	switch {
	case value < 0 && b.Kind == Prices:
		return 0, b.cellError(row, asset,
			"the price %v is negative; give {Missing} %[1]v if it means no price, or {Kind} if these are returns", value)
	case value < 0:
		return 0, b.cellError(row, asset,
			"the price relative %v is negative; give {Missing} %[1]v if it means no value, or {Kind} if these are returns", value)
	case value > math.MaxFloat64:
		return 0, b.cellError(row, asset, "the value is infinite; correct or empty the cell")
	case value > 0 && s.ruined:
		return 0, b.cellError(s.zeroRow, asset,
			"a price of 0 is a total loss, but a positive price follows it; give {Missing} 0 if it means no price")
	case s.ruined:
		return 1, nil
	}
	held := s.listed && !s.sold && (!b.isAbsent[asset] || b.delistAfter == 0 || b.closes-s.since < b.delistAfter)
	if value == 0 && (b.Kind == Prices || b.lastPositiveRow(asset) < row) {
		b.miss(asset)
		s.ruined = true
		s.ruinedAt = b.closes
		s.zeroRow = row
		if !held {
			return 1, nil
		}
		b.last[asset] = 0
		return 0, nil
	}
	if b.isAbsent[asset] {
		b.endAbsence(asset, b.closes, b.delistAfter)
	}
	relative := value
	if b.Kind == Prices {
		relative, b.last[asset] = value/b.last[asset], value
	}
	switch {
	case !held:
		return 1, nil
	case value == 0:
		b.revived = append(b.revived, move{asset, b.closes, 0})
		return 0, nil
	case relative == 0 || relative > math.MaxFloat64:
		return 0, b.cellError(row, asset, "the move to %v from the price before is too large to compute; correct the cell", value)
	}
	return relative, nil
}

// lastPositiveRow returns the last row in which an asset has a positive value, or -1. It looks only at the rows that
// have not been overwritten yet.
func (b *builder) lastPositiveRow(asset int) int {
	s := &b.states[asset]
	for i := b.Rows() - 1; s.lastRow == 0 && i > 0; i-- {
		if b.At(i, asset) > 0 && i >= b.closes {
			s.lastRow = i
		}
	}
	s.lastRow = cmp.Or(s.lastRow, -1)
	return s.lastRow
}

// endAbsence records that an asset has a price again at the close until.
func (b *builder) endAbsence(asset, until, delistAfter int) {
	s := &b.states[asset]
	gone := until
	switch {
	case !s.listed:
		gone = 0
	case s.sold:
		gone = s.soldAt
	case s.ruined && (b.delistAfter == 0 || s.ruinedAt-s.since < b.delistAfter):
		gone = s.ruinedAt
	case delistAfter > 0 && until-s.since >= delistAfter:
		gone = s.since + delistAfter - 1
	}
	if until > s.since {
		b.market.Absences = append(b.market.Absences, Absence{asset, s.since, gone, until})
	}
	s.listed = true
	b.isAbsent[asset] = false
	s.sold = false
	b.absent--
}

// endClose completes the close of row i, whose relatives lie between least and most.
func (b *builder) endClose(i int, least, most float64) {
	if b.Times != nil {
		b.market.Times = append(b.market.Times, b.Times[i])
	}
	start := len(b.market.Prices)
	if b.market.Prices != nil {
		for _, asset := range b.columns {
			b.market.Prices = append(b.market.Prices, b.last[asset])
		}
	}
	if c := b.market.compact; c != nil {
		row := b.Sparse.Rows[i]
		if b.closes > 0 {
			c.relatives.Rows = append(c.relatives.Rows, row)
		}
		if c.prices != nil {
			c.prices.Rows = append(c.prices.Rows, sparse.Row{Band: row.Band, Values: b.market.Prices[start:]})
		}
	}
	if b.Kind == Prices && (least <= leastOrdinaryRelative || most >= mostOrdinaryRelative) && len(b.jumps) < maxJumps {
		b.noteJumps(i)
	}
	b.closeOf[i] = int32(b.closes)
	b.closes++
}

func (b *builder) finish() (*Market, error) {
	if b.closes < 2 {
		return nil, b.marketError(errors.New("only one row has prices, and a period needs two"))
	}
	if err := capacity.CheckSize(b.closes-1, len(b.Assets)); err != nil {
		return nil, b.marketError(err)
	}
	m := &b.market
	m.Assets = b.Assets
	if m.compact == nil {
		m.Relatives = b.Cells[:(b.closes-1)*len(b.Assets)]
	} else {
		m.Prices = nil // the compact form now owns the prices
		m.expandIfSmall()
	}
	var times []time.Time
	if b.absent > 0 {
		times = m.closeTimes()
	}
	for asset, s := range b.states {
		if b.isAbsent[asset] {
			b.endAbsence(asset, b.closes, cmp.Or(b.delistAfter, finalWait(times, s.since)))
		}
	}
	slices.SortFunc(m.Absences, func(x, y Absence) int { return cmp.Or(x.From-y.From, x.Asset-y.Asset) })
	m.PeriodsPerYear, m.ByCalendar = dates.PeriodsPerYear(m.knownTimes()), m.Times != nil
	m.names = new(nameIndex)
	return new(*m), nil // a copy, so that the builder can be freed
}
