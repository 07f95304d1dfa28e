package data

import (
	"errors"
	"slices"

	"example.com/backtest/data/internal/layout"
)

// withHints reads a side file without the options that describe the data, and again with each one
// that settles what the file left open.
func withHints(o Options, read func(Options) error) error {
	own := Options{Stdin: o.Stdin, SkipHash: o.SkipHash, Formats: o.Formats, Missing: o.Missing, Sheet: o.Sheet, Decimal: o.Decimal, isSideFile: true}
	err := read(own)
	for own.borrow(&o, layout.InDoubt(err)) {
		if again := read(own); !errors.Is(again, layout.ErrEmpty) { // as a pipe is the second time
			err = again
		}
	}
	return err
}

// borrow copies one field of other options, and reports whether that changed it.
func (o *Options) borrow(from *Options, field string) (changed bool) {
	switch field {
	case "Kind":
		return change(&o.Kind, from.Kind)
	case "Column":
		return change(&o.Column, from.Column)
	case "DateColumn":
		return change(&o.DateColumn, from.DateColumn)
	case "AssetColumn":
		return change(&o.AssetColumn, from.AssetColumn)
	case "DateFormat":
		return change(&o.DateOrder, from.DateOrder)
	case "Encoding":
		return change(&o.Encoding, from.Encoding)
	case "Where":
		changed, o.Where = len(o.Where) != len(from.Where), from.Where
	}
	return changed
}

func change[T comparable](field *T, value T) (changed bool) {
	changed, *field = *field != value, value
	return changed
}

// withoutZero drops 0 from the codes for no value, for a file of rates or volumes, where it is one.
func withoutZero(missing []string) []string {
	return slices.DeleteFunc(slices.Clone(missing), func(code string) bool { return slices.Contains(layout.NumbersAmong([]string{code}), 0) })
}
