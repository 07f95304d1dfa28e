// Package option writes errors that name options: as fields for a Go program, as flags for the command, and as
// options of one file.
//
// In a format, an option stands in braces under its field's name, as in "give {DateFormat} dmy". The field
// DateFormat is the flag --date-format.
package option

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// An Error is an error whose text names options.
type Error struct {
	// Field names the option that is wrong. It is empty if the fault is elsewhere, such as in a file, and the
	// text names options only as a remedy.
	Field string

	format   string
	args     []any
	byFields error
}

var (
	// mention matches an option, and the space or the word of prose that follows it.
	mention = regexp.MustCompile(`\{([A-Z]\w*)\}( (?:with|if|or|and|is|to|for)\b| |:|)`)
	wordEnd = regexp.MustCompile(`([a-z])([A-Z])`)
)

// Errorf is [fmt.Errorf] for a format that names options.
func Errorf(format string, args ...any) error { return Invalid("", format, args...) }

// Invalid is [Errorf] for an option that is wrong. The text says so itself, as in "{Delay} is %d".
func Invalid(field, format string, args ...any) error {
	return &Error{field, format, args, fmt.Errorf(mention.ReplaceAllString(format, "$1$2"), args...)}
}

func (e *Error) Error() string { return e.byFields.Error() }
func (e *Error) Unwrap() error { return e.byFields }

// Renamed returns an error about one option as the same error about another, which takes the same values.
func Renamed(err error, field, other string) error {
	e, ok := errors.AsType[*Error](err)
	if !ok || e.Field != field {
		return err
	}
	return Invalid(other, strings.ReplaceAll(e.format, "{"+field+"}", "{"+other+"}"), e.args...)
}

// Flag returns the name of a field's flag, without the dashes before it.
func Flag(field string) string { return strings.ToLower(wordEnd.ReplaceAllString(field, "$1-$2")) }

// WithFlags returns an error's text with flags in the place of fields.
func WithFlags(err error) string {
	return respell(err, func(field, after string) string { return "--" + Flag(field) + after })
}

// ForFile rewords an error so that it gives some options as those of one file, as in "give ff.csv:kind=percent".
// The options go by the names of their flags.
func ForFile(err error, file string, keys []string) error {
	return reworded{err, respell(err, func(field, after string) string {
		key := Flag(field)
		switch {
		case !slices.Contains(keys, key):
			return "--" + key + after
		case after == ":": // a fault in its value follows
			return "the option " + key + after
		case after == " ": // the value follows
			return file + ":" + key + "="
		}
		return file + ":" + key + "=..." + after
	})}
}

type reworded struct {
	error
	text string
}

func (r reworded) Error() string { return r.text }
func (r reworded) Unwrap() error { return r.error }

// respell returns an error's text with each option, and what follows it, spelled anew.
func respell(err error, spell func(field, after string) string) string {
	text := err.Error()
	for _, e := range chain(err) {
		format := mention.ReplaceAllStringFunc(e.format, func(found string) string {
			parts := mention.FindStringSubmatch(found)
			return strings.ReplaceAll(spell(parts[1], parts[2]), "%", "%%")
		})
		text = strings.Replace(text, e.Error(), fmt.Errorf(format, e.args...).Error(), 1)
	}
	return text
}

// chain returns the errors of this package that err is or wraps, from the outermost.
func chain(err error) (all []*Error) {
	for e, found := errors.AsType[*Error](err); found; e, found = errors.AsType[*Error](e.byFields) {
		all = append(all, e)
	}
	return all
}

// Advised returns the field of the first option that an error advises, or else "".
func Advised(err error) string {
	for _, e := range slices.Backward(chain(err)) {
		parts := mention.FindStringSubmatch(e.format)
		if parts != nil && e.Field == "" {
			return parts[1]
		}
	}
	return ""
}

// IsInvalid reports whether an error is, or wraps, one from [Invalid].
func IsInvalid(err error) bool {
	return slices.ContainsFunc(chain(err), func(e *Error) bool { return e.Field != "" })
}
