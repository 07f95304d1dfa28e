package data

import (
	"strconv"
	"time"

	"example.com/backtest/data/internal/table"
)

// A Market is the history of some assets over closes 0..T. Period t runs from close t-1 to close t.
//
// [Load] makes a market compact if it has over 2^25 periods times assets, of which a third or more lie
// outside the assets' lives. Relatives and Prices are then nil, and the methods give their values.
type Market struct {
	// Name is that of a data set in a comparison, or else empty.
	Name string
	// Assets names the columns.
	Assets []string
	// Times holds the T+1 closes, or is nil without dates. A file of returns leaves Times[0] zero.
	Times []time.Time
	// FirstClose is the input's number for close 0. It is above 0 only where [Options.From] cut an input without
	// dates. Files and messages use the input's numbers.
	FirstClose int
	// Relatives holds T rows, one per period, of each asset's price over its previous price. All are
	// finite and not negative. A relative is 1 where the period ends without a price or with a new
	// listing; after a halt it is the whole move since the last price. The period that ends in a
	// delisting has the delisting return, if there is one.
	Relatives []float64
	// Absences lists the runs of closes without a price, ordered by From and then Asset.
	Absences []Absence
	// Prices holds T+1 rows, with the last price carried through an absence and 0 before the first.
	// It is nil unless the input held prices and the caller asked to keep them.
	Prices []float64
	// Volumes holds the money traded in each asset at each close, or is nil. CASH has none.
	Volumes []Series
	// Signals holds the scores that strategies may ask for by name.
	Signals []Signal
	// Groups holds the name of each asset's group, such as its sector, or "" for none. It is nil without groups.
	Groups []string
	// PeriodsPerYear annualises returns.
	PeriodsPerYear float64
	// ByCalendar reports that PeriodsPerYear was inferred from Times and not given. Times then also says how long each
	// period took. See [Market.Year].
	ByCalendar bool
	// RiskFree holds the risk-free return of each period, or is nil without such a series.
	RiskFree []float64

	compact *compact
	// shiftedMidnights records that dates.RestoreMidnights corrected the dates. The dates of a weights file then
	// need the same correction.
	shiftedMidnights bool
	// latestClock is as in table.Table.
	latestClock *int64
	// filePeriods is the number of periods that an input without dates had before From and To cut it, or else 0.
	filePeriods int
	// quotes serves [Market.QuotedPrice].
	quotes []Series
	// hasCash records that the last asset is that of [Market.WithCash].
	hasCash bool
	// names serves [Market.Find].
	names *nameIndex
}

// A Series holds a number for each close of a run of closes: Values, from the close First on. Its method At returns
// the number at a close, or NaN if that is not known.
type Series = table.Series

// An Absence is a run of closes at which one asset cannot be traded. The asset is halted at closes
// From..Gone-1, unlisted at closes Gone..Until-1, and has a price again at close Until, which is T+1
// if it never does. So a late listing has From = Gone = 0, and a halt has Gone = Until.
type Absence struct {
	Asset             int
	From, Gone, Until int
}

// knownTimes returns Times without a close 0 that has no date.
func (m *Market) knownTimes() []time.Time {
	if len(m.Times) > 0 && m.Times[0].IsZero() {
		return m.Times[1:]
	}
	return m.Times
}

// CloseName names a close in a sentence, by its date or else its number.
func (m *Market) CloseName(at int) string {
	if m.Times != nil && !m.Times[at].IsZero() {
		return "the close of " + m.Times[at].Format(m.TimeLayout())
	}
	return "close " + strconv.Itoa(m.FirstClose+at)
}
