package data

import (
	"fmt"
	"slices"
	"strings"
)

// A Kind says what the numbers of a table are.
type Kind int

// The kinds, each with how it writes a rise from 100 to 102.
const (
	Auto       Kind = iota // inferred from the table
	Prices                 // 100, 102
	Relatives              // 1.02
	Returns                // 0.02
	Percent                // 2
	LogReturns             // 0.0198
)

var kindNames = []string{"auto", "prices", "relatives", "returns", "percent", "log-returns"}

// String returns the spelling that [ParseKind] reads.
func (k Kind) String() string { return kindNames[k] }

// ParseKind reads a value of --kind.
func ParseKind(name string) (Kind, error) { return parseChoice[Kind]("--kind", name, kindNames) }

// parseChoice returns the position of name among names, of which the first is the default.
func parseChoice[T ~int](flag, name string, names []string) (T, error) {
	i := slices.Index(names, strings.ToLower(name))
	if i < 0 && name != "" {
		return 0, optionErrorf(flag, "%s is not one of %s", quote(name), strings.Join(names, ", "))
	}
	return T(max(i, 0)), nil
}

// An OptionError reports a wrong option, as opposed to a wrong file.
type OptionError struct {
	Flag, Problem string
}

func (e *OptionError) Error() string { return e.Flag + ": " + e.Problem }

func optionErrorf(flag, format string, args ...any) error {
	return &OptionError{flag, fmt.Sprintf(format, args...)}
}
