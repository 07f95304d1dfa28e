package layout

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// A Formula gives the money traded in a row: a constant, multiplied by some columns and divided by others.
type Formula struct {
	Text        string
	Scale       float64
	Times, Over []*Column
	// IsAssumed means that the formula is volume times close by default, and not on the word of the user or the
	// vendor. It is then checked against the rows.
	IsAssumed bool
	// Check is a second column that may hold the money traded, or nil.
	Check *Column
}

// parseFormula reads a product such as "vol*close*100" or "Volume*Close/Last/100". #6 is the sixth column.
func parseFormula(typed string, columns []*Column) (*Formula, error) {
	f := &Formula{Text: typed, Scale: 1}
	for product := range strings.SplitSeq(typed, "*") {
		terms := strings.Split(product, "/")
		if len(terms) > 1 && findHeading(columns, terms[0]+"/"+terms[1]) != nil {
			terms = slices.Replace(terms, 0, 2, terms[0]+"/"+terms[1])
		}
		for i, term := range terms {
			if err := f.include(strings.TrimSpace(term), i > 0, columns); err != nil {
				return nil, err
			}
		}
	}
	if len(f.Times) == 0 || !(f.Scale > 0 && f.Scale <= math.MaxFloat64) {
		return nil, option.Invalid("Traded", "{Traded}: %s must multiply a column by positive numbers or other columns", text.Quote(typed))
	}
	return f, nil
}

func (f *Formula) include(term string, divides bool, columns []*Column) error {
	number, err := strconv.ParseFloat(term, 64)
	switch {
	case err == nil && divides:
		f.Scale /= number
		return nil
	case err == nil:
		f.Scale *= number
		return nil
	}
	c, err := NamedColumn("Traded", columns, strings.TrimPrefix(term, "#"))
	if divides {
		f.Over = append(f.Over, c)
	} else {
		f.Times = append(f.Times, c)
	}
	return err
}

// formulaFor returns the formula for one asset's fields: the user's, the vendor's, a column of money, or else
// volume times the close. It is nil without any volume, and an error if the headings leave the unit open.
func (l *Layout) formulaFor(s *Series) (*Formula, error) {
	fields := s.fields
	if l.Options.Traded != "" {
		return parseFormula(l.Options.Traded, fields)
	}
	for _, exact := range l.Vendor.traded {
		if f, err := parseFormula(exact, fields); err == nil {
			return f, nil
		}
	}
	money, volume, amount := firstOf(fields, MoneyTradedField), firstOf(fields, VolumeField), firstOf(fields, AmountField)
	price := firstOf(fields, CloseField, PriceField, UnadjustedCloseField, SignedPriceField)
	if l.Name == Wide && l.Options.Kind <= Prices {
		price = s.Value
	}
	if money != nil && !statesUnit(money.Name) {
		return &Formula{Text: money.Name, Scale: 1, Times: []*Column{money}}, nil
	}
	first := cmp.Or(volume, money, amount)
	switch {
	case first == nil:
		return nil, nil
	case volume == nil:
		return nil, option.Errorf(
			"the unit of %s is not known; give {Traded} %s if it is the money traded, or times a number to make it so",
			text.Quote(first.Name), text.Quote(first.Name))
	case price == nil:
		return nil, option.Errorf("no unadjusted close prices the volumes in %s; give {Traded} with a product of columns and numbers",
			text.Quote(volume.Name))
	}
	f := &Formula{Text: volume.Name + "*" + price.Name, Scale: 1, Times: []*Column{volume, price}, IsAssumed: true, Check: amount}
	// Chinese volumes count lots. A column "vol" may be a volatility, unless it stands beside a high or an open.
	isUnclear := Letters(volume.Name) == "成交量" && amount == nil || Letters(volume.Name) == "vol" && firstOf(fields, OtherField) == nil
	if isUnclear || l.Vendor.countsLots || statesUnit(volume.Name) {
		return nil, f.Doubt(fmt.Sprintf("%s may not count single shares", text.Quote(volume.Name)))
	}
	return f, nil
}

// statesUnit reports a heading such as "Volume (000)".
func statesUnit(name string) bool {
	return strings.ContainsAny(strings.TrimLeft(name, "0123456789"), "(%0123456789")
}

// Doubt returns the refusal of an assumed formula, for a reason.
func (f *Formula) Doubt(reason string) error {
	money := cmp.Or(f.Check, f.Times[0])
	return option.Errorf(
		"cannot tell the money traded: %s; give {Traded} %s or {Traded} %s, with any factor that the unit needs, such as *100 for lots",
		reason, text.Quote(f.Text), text.Quote(money.Name))
}

// firstOf returns the first column of the first of the fields that has one, or nil.
func firstOf(columns []*Column, fields ...Field) *Column {
	for _, field := range fields {
		if i := slices.IndexFunc(columns, func(c *Column) bool { return c.Field == field }); i >= 0 {
			return columns[i]
		}
	}
	return nil
}
