// Package option writes errors that name options: as fields for a Go program, and as flags for the command.
//
// In a format, an option stands in braces under its field's name, as in "give {DateFormat} dmy". The field
// DateFormat is the flag --date-format.
package option

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// An Error is an error whose text names options.
type Error struct {
	// Field names the option that is wrong. It is empty if the fault is elsewhere, and options only mend it.
	Field string

	byFields, byFlags error
}

var (
	mention = regexp.MustCompile(`\{([A-Z]\w*)\}`)
	wordEnd = regexp.MustCompile(`([a-z])([A-Z])`)
)

// Errorf is [fmt.Errorf] for a format that names options.
func Errorf(format string, args ...any) error { return newError("", format, args) }

// Invalid is [Errorf] for an option that is wrong. The text says so itself, as in "{Delay} is %d".
func Invalid(field, format string, args ...any) error { return newError(field, format, args) }

func newError(field, format string, args []any) *Error {
	flagged := mention.ReplaceAllStringFunc(format, func(braced string) string { return "--" + Flag(strings.Trim(braced, "{}")) })
	return &Error{field, fmt.Errorf(mention.ReplaceAllString(format, "$1"), args...), fmt.Errorf(flagged, args...)}
}

func (e *Error) Error() string { return e.byFields.Error() }
func (e *Error) Unwrap() error { return e.byFields }

// Flag returns the name of a field's flag, without the dashes before it.
func Flag(field string) string { return strings.ToLower(wordEnd.ReplaceAllString(field, "$1-$2")) }

// WithFlags returns an error's text with flags in the place of fields.
func WithFlags(err error) string {
	text := err.Error()
	for e, found := errors.AsType[*Error](err); found; e, found = errors.AsType[*Error](e.byFields) {
		text = strings.Replace(text, e.byFields.Error(), e.byFlags.Error(), 1)
	}
	return text
}

// IsInvalid reports whether an error is, or wraps, one from [Invalid].
func IsInvalid(err error) bool {
	e, found := errors.AsType[*Error](err)
	return found && (e.Field != "" || IsInvalid(e.byFields))
}
