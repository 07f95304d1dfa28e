package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"time"

	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/table"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// takeVolumes gives the market the money traded that stood beside its values, unless that is in doubt.
func (l *loader) takeVolumes(m *Market, besides []table.Beside) error {
	err := l.checkTraded(besides)
	if err != nil && l.VolumesOptional && !l.hasBatches {
		l.reading.note("the volumes are not used: " + option.WithFlags(err))
		return nil
	}
	volumes := make([]Series, len(besides))
	for asset, beside := range besides {
		volumes[asset] = beside.Traded
	}
	if hasAny(volumes) {
		m.Volumes, l.reading.Traded = volumes, describeTraded(volumes, besides)
	}
	return err
}

func hasAny(volumes []Series) bool {
	return slices.ContainsFunc(volumes, func(s Series) bool { return s.Values != nil })
}

// checkTraded returns the first doubt about the money traded, such as that it is not all in one currency.
func (l *loader) checkTraded(besides []table.Beside) error {
	currency := ""
	for _, beside := range besides {
		if beside.Doubt != nil {
			return beside.Doubt
		}
		currency = cmp.Or(currency, beside.Currency)
		if beside.Currency != "" && beside.Currency != currency {
			return option.Errorf("%s: the money traded is in several currencies, such as %s and %s; "+
				"convert the prices, choose {Assets} in one, or give {Traded} %s to take them as they are",
				l.reading.Source, text.Name(currency), text.Name(beside.Currency), text.Quote(beside.Rule))
		}
	}
	return nil
}

// describeTraded gives the formulas, and the median of the amounts, or of an evenly spaced sample if they are many.
func describeTraded(volumes []Series, besides []table.Beside) string {
	const sample = 200_000
	count := 0
	for _, s := range volumes {
		count += lists.CountPresent(s.Values)
	}
	var amounts []float64
	skip := 0
	for _, s := range volumes {
		for _, amount := range s.Values {
			switch {
			case math.IsNaN(amount):
			case skip > 0:
				skip--
			default:
				amounts, skip = append(amounts, amount), count/sample
			}
		}
	}
	slices.Sort(amounts)
	var rules lists.Interner[string]
	for _, beside := range besides {
		if beside.Rule != "" {
			rules.Number(beside.Rule)
		}
	}
	rule := cmp.Or(text.List(rules.Keys), "as the file gives it")
	return option.WithFlags(
		option.Errorf("Money traded: %s, with a median of %.3g for an asset and period; {AUM} is in the unit of the prices",
			rule, amounts[len(amounts)/2]))
}

// LoadVolumes reads the money traded, in any layout that [Load] reads, and lines it up with the market
// by date and name. The values are that money, unless they are headed as prices or returns, with volumes beside them.
// Volumes finer than the market are summed over its periods. The options are the market's own, as for [LoadReference].
func LoadVolumes(ctx context.Context, path string, m *Market, o Options) ([]Series, *Reading, error) {
	var r *Reading
	own := o.forSideFile()
	own.KeepPrices = true
	own.KeepVolumes = true
	own.Missing = withoutZero(own.Missing)
	own.Dividends = IncludedDividends
	own.readsPartsAlone = true
	volumes, err := readSideFile(path, tableKeys, own, func(path string, own Options) ([]Series, error) {
		l, err := newLoader([]string{path}, own)
		if err != nil {
			return nil, err
		}
		if err := l.read(ctx, []string{path}); err != nil {
			return nil, err
		}
		r = &l.reading
		r.Layout = l.tables[0].Layout
		r.Column = l.tables[0].Column
		r.ofVolumes = true
		return l.lineUpVolumes(m)
	})
	if err != nil {
		return nil, nil, err
	}
	return volumes, r, nil
}

// inLargeUnits matches a heading such as "Turnover (000)".
var inLargeUnits = regexp.MustCompile(`(?i)000|thousand|[mb]illion|\b[mb]n\b`)

// lineUpVolumes returns a series for each of the market's assets.
func (l *loader) lineUpVolumes(m *Market) ([]Series, error) {
	t, err := table.Join(l.tables)
	if err != nil {
		return nil, err
	}
	moneyAt, formulas := t.At, []table.Beside(nil)
	switch first := l.tables[0]; {
	case t.Beside != nil && (first.NamesValue || l.Traded != ""):
		moneyAt, formulas = func(row, asset int) float64 { return t.Beside[asset].Traded.At(row) }, t.Beside
		t.SettleTraded()
		if err := l.checkTraded(t.Beside); err != nil {
			return nil, err
		}
	case first.NamesValue:
		return nil, errors.New("has prices or returns, and no volumes beside them; give a table of the money traded")
	case l.Traded != "":
		return nil, errors.New("has a column for each asset, so the option traded cannot apply; give the money traded in the unit of the prices")
	case inLargeUnits.MatchString(first.Column):
		return nil, option.Errorf("the unit of %s is not known; give {Traded} %s, with the factor that the unit needs",
			text.Quote(first.Column), text.Quote(first.Column+"*1000"))
	}
	closes, err := m.volumeCloses(t)
	if err != nil {
		return nil, err
	}
	volumes := make([]Series, len(m.Assets))
	for asset, span := range t.Spans() {
		column, found := m.Find(t.Assets[asset])
		for row := span.First; row < span.End && found; row++ {
			at, money := closes[row], moneyAt(row, asset)
			if at < 0 || math.IsNaN(money) {
				continue
			} else if money < 0 || money > math.MaxFloat64 {
				return nil, fmt.Errorf("%s at %s: %v is not an amount of money traded; correct or empty the cell",
					text.Quote(t.Assets[asset]), m.CloseName(at), money)
			}
			if earlier := volumes[column].At(at); earlier > 0 {
				money += earlier
			}
			volumes[column].Set(at, money)
		}
	}
	if !hasAny(volumes) {
		return nil, fmt.Errorf("has no money traded in any of the data's assets (%s) at its closes; check the names and dates",
			text.List(m.Assets))
	}
	l.reading.Traded = describeTraded(volumes, formulas)
	return volumes, nil
}

// volumeCloses returns the close that each row of a table counts for, or -1.
func (m *Market) volumeCloses(t *table.Table) ([]int, error) {
	closes, last := make([]int, t.Rows()), m.Periods()
	if m.Times == nil || !t.Dated {
		periods := cmp.Or(m.filePeriods, last)
		if len(closes) != periods && len(closes) != periods+1 {
			return nil, fmt.Errorf(
				"has %s of volumes and the data %s, and only dates could line them up; date both, or give both the same rows",
				text.PlainCount(len(closes), "row"), text.PlainCount(periods, "period"))
		}
		for row := range closes {
			closes[row] = row + periods + 1 - len(closes) - m.FirstClose
			if closes[row] < 0 || closes[row] > last {
				closes[row] = -1
			}
		}
		return closes, nil
	}
	times, own := m.closeTimes(), dates.TimesOf(t.Instants)
	gap, ownGap := dates.MedianGap(times), 0.0
	if len(own) > 2 {
		ownGap = dates.MedianGap(own)
	}
	if ownGap > 1.5*gap && (gap < 0.8 || ownGap > longWeekend) {
		return nil, errors.New("has longer periods than the data; give the volume of each close")
	}
	isFiner := ownGap > 0 && gap > 1.5*ownGap && (ownGap < 0.8 || gap > longWeekend)
	intraday := m.TimeLayout() != time.DateOnly
	start := times[0].Add(-time.Duration(gap * float64(24*time.Hour)))
	for row, at := range own {
		if !isFiner && gap > longWeekend {
			at = dates.Redated([]time.Time{at}, times)[0]
		}
		compare := time.Time.Compare
		if !intraday {
			compare = func(a, b time.Time) int { return cmp.Compare(dates.DayNumber(a), dates.DayNumber(b)) }
		}
		next, exact := slices.BinarySearchFunc(times, at, compare)
		closes[row] = -1
		if exact || isFiner && next <= last && compare(at, start) > 0 {
			closes[row] = next
		}
	}
	return closes, nil
}
