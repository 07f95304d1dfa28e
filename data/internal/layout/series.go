package layout

import (
	"cmp"
	"slices"
	"strings"
)

// A Series is one asset's columns or, in a long table, every asset's. All but Value may be nil.
type Series struct {
	Asset  string
	Number int // among the series
	// Fallback stands in if Value has under half as many values.
	Value, Fallback *Column
	// Quoted is the price as it was quoted, if the value may be another.
	Quoted *Column
	// These adjust a price. Splits and TotalReturn hold factors, and Unit the number of shares that the price is for.
	Dividends, Splits, TotalReturn, Unit, Currency *Column
	// Delisting holds a return or a flag, and DelistingCode the reason.
	Delisting, DelistingCode *Column
	// Traded gives the money traded, unless TradedDoubt says why the volumes do not.
	Traded      *Formula
	TradedDoubt error

	fields []*Column // all of the asset's
}

// chooseValue picks the value among the fields of one asset. It has no column if none is plainly it.
func (l *Layout) chooseValue(columns []*Column) (Series, error) {
	s := Series{fields: columns}
	if name := l.Options.Column; name != "" && !l.takesAll() {
		var err error
		s.Value, err = NamedColumn("Column", columns, name)
		return s, err
	}
	prefersReturns := cmp.Or(l.Options.Kind, l.Vendor.Returns) >= Returns
	order := func(c *Column) Field {
		if prefersReturns && c.Field.isReturn() || c.Field == PercentReturnField && l.Options.Kind == Auto {
			return c.Field - VagueValueField
		}
		return c.Field
	}
	values := slices.DeleteFunc(slices.Clone(columns), func(c *Column) bool { return !c.Field.IsValue() || c.IsText() && !prefersReturns })
	slices.SortStableFunc(values, func(a, b *Column) int { return int(order(a) - order(b)) })
	switch {
	case len(values) == 0:
		return s, nil
	case len(values) > 1 && values[0].Field == values[1].Field:
		return s, whichColumn(values)
	case len(values) > 1 && values[0].Field == AdjustedCloseField && values[1].Field.IsPrice():
		s.Fallback = values[1]
	}
	if rivals := rivalsOf(values[0], columns); len(rivals) > 0 {
		return s, whichColumn(append(values[:1], rivals...))
	}
	s.Value = values[0]
	return s, nil
}

// rivalsOf returns the unknown fields that could equally be the value: one that repeats the value's heading or, if the
// value is an unadjusted price, one whose heading says "adjusted".
func rivalsOf(value *Column, columns []*Column) []*Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *Column) bool {
		if c.Field != UnknownField || c.IsText() {
			return true
		}
		has := func(part string) bool { return strings.Contains(Letters(c.Name), part) }
		isRepeat := strings.HasPrefix(c.Name, value.Name+".") && stem(c.Name) == value.Name
		isAdjusted := slices.ContainsFunc(adjustedMarks, has) &&
			!slices.ContainsFunc([]string{"unadj", "nonadj", "notadj", "不复权", "fac", "flag", "因子"}, has)
		return !isRepeat && (!isAdjusted || !value.Field.isRawPrice())
	})
}

// use adds an asset's columns to the plan.
func (l *Layout) use(s Series) {
	l.Take(s.Value, ForValue)
	l.Take(s.Fallback, ForValue)
	field := s.Value.Field
	if l.Name == Wide {
		field = UnknownField
	}
	switch {
	case field.IsPrice():
		l.Kind = Prices
	case field == PercentReturnField:
		l.Kind = Percent
	case field == LogReturnField:
		l.Kind = LogReturns
	case field.isReturn():
		l.Kind = l.Vendor.Returns
	}
	if len(s.fields) > 1 || l.Options.Traded != "" && l.Options.KeepVolumes && l.Name != Wide {
		l.takeSupport(&s, field)
	}
	s.Number = len(l.Series)
	l.Series = append(l.Series, s)
}

// takeSupport adds the columns that the value depends on, and those that the options ask for beside it.
func (l *Layout) takeSupport(s *Series, value Field) {
	take := func(fields ...Field) *Column { return l.Take(firstOf(s.fields, fields...), ForAdjusting) }
	if currency := firstOf(s.fields, CurrencyField); currency != nil && currency.IsText() && (value.IsPrice() || l.Options.KeepVolumes) {
		s.Currency = take(CurrencyField)
	}
	if value.isRawPrice() {
		s.Splits, s.TotalReturn, s.Unit = take(SplitFactorField), take(TotalReturnFactorField), take(QuoteUnitField)
	}
	isRaw := value.isRawPrice() || !value.IsValue() && l.Options.Kind <= Prices
	// Whoever chooses the close over an adjusted one means to go without dividends.
	mayLackDividends := !l.Vendor.AdjustsForDividends && firstOf(s.fields, AdjustedCloseField) == nil
	if isRaw && s.TotalReturn == nil && (l.Options.Dividends == AddDividends || l.Options.Dividends == AutoDividends && mayLackDividends) {
		s.Dividends = take(DividendField)
	}
	switch {
	case value == PriceReturnField:
		s.Delisting = take(DelistingFlagField, DelistingPriceReturnField, DelistingReturnField)
	case value == ReturnField:
		s.Delisting = take(DelistingFlagField, DelistingReturnField, DelistingPriceReturnField)
	case value.IsPrice():
		s.Delisting = take(DelistingReturnField, DelistingPriceReturnField, DelistingFlagField)
	}
	if value.IsPrice() || value == ReturnField || value == PriceReturnField {
		s.DelistingCode = take(DelistingCodeField)
	}
	if l.Options.KeepPrices && value.IsPrice() {
		s.Quoted = firstOf(s.fields, UnadjustedCloseField, CloseField, PriceField, SignedPriceField)
		if value.isRawPrice() && s.Quoted.Field != UnadjustedCloseField {
			s.Quoted = s.Value
		}
	}
	if l.Options.KeepPrices && s.Dividends != nil {
		s.Quoted = cmp.Or(s.Quoted, s.Value)
	}
	if s.Quoted == s.Value && cmp.Or(s.Dividends, s.Splits, s.TotalReturn) == nil {
		s.Quoted = nil
	}
	l.Take(s.Quoted, ForQuotes)
	if l.Options.KeepVolumes {
		s.Traded, s.TradedDoubt = l.formulaFor(s)
	}
	if f := s.Traded; f != nil {
		for _, c := range slices.Concat(f.Times, f.Over, []*Column{f.Check}) {
			l.Take(c, ForTrading)
		}
	}
}
